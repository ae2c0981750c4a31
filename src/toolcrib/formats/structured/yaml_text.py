"""YAML, through ruamel.yaml. Lines that an edit does not reach are put back as they were."""

import difflib
import io
import re
import warnings
from collections.abc import Iterator
from contextlib import suppress
from itertools import count
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.comments import TaggedScalar
from ruamel.yaml.error import YAMLError
from ruamel.yaml.scalarbool import ScalarBoolean
from ruamel.yaml.scalarint import ScalarInt
from ruamel.yaml.scalarstring import DoubleQuotedScalarString

from toolcrib.errors import ToolError
from toolcrib.formats.structured.keys import REMOVED, Change, Key, written

MAX_VALUES = 2_000_000
# YAML 1.1, which many programs still follow, reads these as truth values or as base 60.
_OLD_LITERAL = re.compile(r"(?i:y|n|yes|no|on|off)|\d+(:[0-5]?\d)+")
# Outside double quotes these are taken for line ends, and come back as spaces.
_OLD_LINE_END = re.compile("[\x85\u2028\u2029]")


def parse(text: str) -> Any:
    """Several documents in one file read as a list."""
    return _plain(_top(_load(YAML(), text)), count())


def edit(text: str, change: Change) -> str:
    yaml = _like(text)
    documents = _load(yaml, text)
    if _top(documents) is None:
        return text + ("\n" if text[-1:].strip() else "") + _dump(yaml, [_first_value(change)])
    unchanged = _dump(yaml, documents)
    documents = _load(yaml, text)  # Dumping uses up some of the comments.
    parent = top = _top(documents)
    for depth, step in enumerate(change.key[:-1], 1):
        parent = parent[_own_key(parent, step)]
        _refuse_alias(top, parent, change.key[:depth])
    name = _own_key(parent, change.key[-1])
    if change.value is REMOVED:
        del parent[name]
    elif isinstance(parent, list) and name == len(parent):
        parent.append(safely_quoted(change.value))
    else:
        parent[name] = safely_quoted(change.value)
    changed = _dump(yaml, documents)
    restored = _with_original_lines(text, unchanged, changed)
    with suppress(ValueError):
        if parse(restored) == parse(changed):
            return restored
    return changed


def _load(yaml: YAML, text: str) -> list[Any]:
    try:
        with warnings.catch_warnings(action="ignore"):
            return list(yaml.load_all(text))
    except YAMLError as error:
        # The full message quotes the file, which may hold secrets.
        mark, problem = getattr(error, "problem_mark", None), getattr(error, "problem", None)
        problem = str(problem or type(error).__name__).partition(" with value")[0]
        raise ValueError(f"{problem} at line {mark.line + 1}" if mark else problem) from None
    except (AttributeError, LookupError, TypeError, AssertionError, OverflowError):
        # These are ruamel.yaml's answers to the likes of `!!bool 3`.
        raise ValueError("a value does not fit its tag, escape or place") from None


def _top(documents: list[Any]) -> Any:
    if len(documents) > 1 and documents[-1] is None:
        return _top(documents[:-1])
    return documents if len(documents) > 1 else next(iter(documents), None)


def _plain(value: Any, seen: Iterator[int]) -> Any:
    if next(seen) > MAX_VALUES:
        raise ValueError(f"with its aliases expanded it has over {MAX_VALUES:,} values")
    if isinstance(value, dict):
        return {str(name): _plain(item, seen) for name, item in value.items()}
    if isinstance(value, list):
        return [_plain(item, seen) for item in value]
    if isinstance(value, TaggedScalar):
        return f"{value.tag} {value.value}"
    if isinstance(value, bool | ScalarBoolean):
        return bool(value)
    if isinstance(value, int):
        # 00501 is a code. As a number it would be 501 or, to older programs, 321.
        width = getattr(value, "_width", None) if type(value) is ScalarInt else None
        return str(int(value)).zfill(width) if width and width > 1 else int(value)
    if isinstance(value, float):
        return float(value)
    return None if value is None else str(value)


def _own_key(parent: Any, step: str | int) -> Any:
    names = parent if isinstance(parent, dict) else ()
    return next((name for name in names if str(name) == step), step)


def _refuse_alias(top: Any, value: Any, key: Key) -> None:
    def places(node: Any, at: Key) -> Iterator[Key]:
        if node is value:
            yield at
        elif isinstance(node, dict):
            for name, item in node.items():
                yield from places(item, (*at, str(name)))
        elif isinstance(node, list):
            for index, item in enumerate(node):
                yield from places(item, (*at, index))

    if (first := next(places(top, ()))) != key:
        raise ToolError(
            f"{written(key)} is an alias of {written(first)}, so both would change. "
            f"Change {written(first)}, or set all of {written(key)}."
        )


def _first_value(change: Change) -> Any:
    return {change.key[0]: safely_quoted(change.value)}


def dumped(value: Any) -> str:
    stream = io.StringIO()
    YAML().dump(safely_quoted(value), stream)
    return stream.getvalue()


def safely_quoted(value: Any) -> Any:
    if isinstance(value, dict):
        return {safely_quoted(name): safely_quoted(item) for name, item in value.items()}
    if isinstance(value, list):
        return [safely_quoted(item) for item in value]
    is_unsafe = isinstance(value, str) and (
        _OLD_LITERAL.fullmatch(value) or _OLD_LINE_END.search(value)
    )
    return DoubleQuotedScalarString(value) if is_unsafe else value


def _like(text: str) -> YAML:
    """A writer that indents as the file does."""
    yaml = YAML()
    yaml.preserve_quotes = True
    yaml.width = 1_000_000
    yaml.explicit_start = bool(re.match(r"(#.*\n|\n)*---", text))
    opening = r"(?m)^( *)[^\s#-].*:(?: +[#&].*)?\n(?: *(?:#.*)?\n)*\1"
    nested, listed = re.search(opening + r"( +)[^\s-]", text), re.search(opening + "( *)- ", text)
    offset = len(listed[2]) if listed else 0
    yaml.indent(mapping=len(nested[2]) if nested else 2, sequence=offset + 2, offset=offset)
    return yaml


def _dump(yaml: YAML, documents: list[Any]) -> str:
    stream = io.StringIO()
    yaml.dump_all(documents, stream)
    return stream.getvalue()


def _with_original_lines(original: str, unchanged: str, changed: str) -> str:
    """Apply to `original` the difference between the two dumps."""
    lines, before, after = (text.split("\n") for text in (original, unchanged, changed))
    dumped, saved = (["".join(line.split()) for line in each] for each in (before, lines))
    places: dict[int, int] = {}
    for _, start, end, at, until in difflib.SequenceMatcher(None, dumped, saved).get_opcodes():
        if end - start == until - at:
            places.update(zip(range(start, end + 1), range(at, until + 1), strict=True))
    edits = difflib.SequenceMatcher(None, before, after).get_opcodes()
    for kind, start, end, new_start, new_end in reversed(edits):
        if kind == "equal":
            continue
        if start not in places or end not in places:
            return changed
        lines[places[start] : places[end]] = after[new_start:new_end]
    return "\n".join(lines)
