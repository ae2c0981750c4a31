"""Chooses the reader for a file, and words its errors."""

from importlib import import_module
from pathlib import Path
from typing import Any, Protocol, cast

from toolcrib.errors import ToolError
from toolcrib.formats.structured.keys import Change
from toolcrib.guard.reading import Entry
from toolcrib.text.wording import byte_size
from toolcrib.values import MAX_NESTING, check_nesting

MAX_BYTES = {"json": 100_000_000, "yaml": 5_000_000, "toml": 5_000_000}
_BY_SUFFIX = {".yaml": "yaml", ".yml": "yaml", ".toml": "toml", ".cff": "yaml"}


class Syntax(Protocol):
    def parse(self, text: str) -> Any: ...
    def edit(self, text: str, change: Change) -> str: ...


def syntax_name(path: Path) -> str:
    """JSON goes by many names, such as .eslintrc and .ipynb, so it is the default."""
    return _BY_SUFFIX.get(path.suffix.lower(), "json")


def syntax_of(file: Entry) -> Syntax:
    name = syntax_name(file.path)
    if file.path.stat().st_size > MAX_BYTES[name]:
        limit = byte_size(MAX_BYTES[name])
        raise ToolError(f"{file.name} is over {limit}, the most that is read as {name.upper()}.")
    return cast(Syntax, import_module(f"{__package__}.{name}_text"))


def parsed(file: Entry, text: str) -> Any:
    """The file's value, made of dicts, lists, text, numbers, booleans and None."""
    try:
        value = syntax_of(file).parse(text)
        check_nesting(value)
    except RecursionError:
        reason = f"it is nested more than {MAX_NESTING} levels deep"
    except ValueError as error:
        reason = str(error) + _pasting_slip(text)
    else:
        return value
    raise ToolError(f"{file.name} is not valid {syntax_name(file.path).upper()}: {reason}.")


def _pasting_slip(text: str) -> str:
    if text.lstrip().startswith("```"):
        return ". It starts with a Markdown fence (```), which must go"
    return ". It has no-break spaces (U+00A0), which are not spaces here" if "\xa0" in text else ""
