"""Reading and changing values in JSON, YAML and TOML files."""

import json
from collections.abc import Callable, Iterable
from typing import Any

from toolcrib.core.context import Context
from toolcrib.core.results import Result
from toolcrib.core.tool import Effect, tool
from toolcrib.errors import ToolError
from toolcrib.formats.structured.keys import (
    REMOVED,
    Change,
    merge_changes,
    missing,
    resolve,
    written,
)
from toolcrib.formats.structured.syntax import parsed, syntax_name, syntax_of
from toolcrib.guard.reading import Entry
from toolcrib.guard.secrets import MASK
from toolcrib.text.decoding import decode
from toolcrib.text.tokens import shorten
from toolcrib.text.wording import listed
from toolcrib.tools.files.text_file import LINE_END, TextFile
from toolcrib.values import parse_json

MAX_CHANGES = 500
MAX_ADDED_CHARACTERS = 200_000


@tool(
    Effect.READS,
    keywords="json yaml toml config setting value key field look up jq",
    examples=[("Which port is set in app.yaml?", {"path": "app.yaml", "key": "server.port"})],
    verbatim=True,
)
def data_get(context: Context, path: str, key: str = "") -> Result:
    """Get a value from a JSON, YAML or TOML file.

    Args:
        path: The file.
        key: Such as servers[0].port. By default, everything.
    """
    file = context.files.locate(path)
    found, value, rest = resolve(read_document(context, file), key)
    if rest:
        raise missing(found, value, rest[0])
    text = value if isinstance(value, str) and value else json.dumps(value, ensure_ascii=False)
    return Result(text, {"path": file.name, "key": written(found), "value": value})


def read_document(context: Context, file: Entry) -> Any:
    """The file's value, with its secrets masked."""
    syntax_of(file)  # Refuses a file that is too large, before it is read.
    with context.files.open(file) as stream:
        text = decode(stream.read())
    document = parsed(file, text)
    if context.files.masked(file, text) == text:
        return document

    def masked(value: Any) -> Any:
        if isinstance(value, dict):
            return {name: masked(item) for name, item in value.items()}
        if isinstance(value, list):
            return [masked(item) for item in value]
        if context.files.is_credential(file):
            return MASK
        return context.files.masked(file, value) if isinstance(value, str) else value

    return masked(document)


@tool(
    Effect.CHANGES,
    keywords="json yaml toml config setting change update value key field bump remove",
    examples=[
        (
            "Set the server's port to 8080 in app.yaml",
            {"path": "app.yaml", "key": "server.port", "value": "8080"},
        )
    ],
)
def data_set(context: Context, path: str, key: str, value: str, *, remove: bool = False) -> Result:
    """Set a value in a JSON, YAML or TOML file, keeping comments and layout.

    Args:
        path: The file.
        key: Such as servers[0].port. Missing keys are added; one past a list's end appends.
        value: Text, or JSON such as 8080, true or [1, 2]. What was text stays text.
        remove: Remove the key instead. The value is ignored.
    """

    def changes(document: Any) -> list[Change]:
        found, old, rest = resolve(document, key)
        if not rest:
            return [Change(found, REMOVED if remove else _typed(value, old))]
        new = _typed(value, None)
        for step in reversed(rest[1:]):
            new = [new] if step == "0" else {step: new}
        if isinstance(old, dict) and not remove:
            return [Change((*found, rest[0]), new)]
        if isinstance(old, list) and rest[0] in (str(len(old)), "-") and not remove:
            return [Change((*found, len(old)), new)]
        if old is None and not remove:
            return [Change(found, {rest[0]: new})]
        raise missing(found, old, rest[0])

    return _edit(context, path, changes)


@tool(
    Effect.CHANGES,
    keywords="json yaml toml config merge patch several settings keys update delete",
    examples=[
        (
            "In app.json turn debug off and drop the proxy",
            {"path": "app.json", "patch": {"debug": False, "proxy": None}},
        )
    ],
)
def data_patch(context: Context, path: str, patch: dict[str, Any]) -> Result:
    """Merge an object into a JSON, YAML or TOML file. A null removes its key.

    Args:
        path: The file.
        patch: A JSON merge patch. Objects merge; lists and other values replace.
    """
    return _edit(context, path, lambda document: merge_changes(document, patch))


def _typed(text: str, old: Any) -> Any:
    try:
        value = parse_json(text)
    except ValueError:
        is_truth = isinstance(old, bool) and text.lower() in ("true", "false")
        return text.lower() == "true" if is_truth else text
    if isinstance(value, float) and not abs(value) < float("inf"):
        return text
    # Version 1.10 must not become the number 1.1.
    return text if isinstance(old, str) and isinstance(value, int | float) else value


def _edit(context: Context, path: str, plan: Callable[[Any], Iterable[Change]]) -> Result:
    entry = context.changes.existing(path, follow_link=True)
    syntax = syntax_of(entry)
    file = TextFile.read(context, entry, whole=True)
    context.changes.require_unmasked(entry, file.text)
    context.files.conversation.read_private_data = True  # Errors name the file's keys.
    original = text = LINE_END.sub("\n", file.text.removeprefix(file.mark))
    document = parsed(entry, text)
    is_empty = document is None and syntax_name(entry.path) != "json"
    changes = list(plan({} if is_empty else document))
    if len(changes) > MAX_CHANGES:
        raise ToolError(f"One call changes at most {MAX_CHANGES} keys. Split the patch.")
    added = json.dumps([(it.key, it.value) for it in changes], ensure_ascii=False, default=str)
    if len(added) > MAX_ADDED_CHARACTERS:
        raise ToolError(
            f"One call adds at most {MAX_ADDED_CHARACTERS:,} characters. Use file_edit."
        )
    for change in changes:
        if not change.key:
            raise ToolError("That would replace the whole file. Name a key, or use file_write.")
        text = syntax.edit(text, change)
    if text == original:
        return Result(f"{entry.name} has that already.", {"path": entry.name, "changed": []})
    parsed(entry, text)
    told = [_told(change) for change in changes]
    file.check_addition(added)
    context.changes.write(entry, file.encode(_as_saved(file, text)), replacing=file.data)
    data = {"path": entry.name, "changed": [written(change.key) for change in changes]}
    return Result(f"Edited {entry.name}: {listed(told)}.", data)


def _as_saved(file: TextFile, text: str) -> str:
    """`text` with the file's mark and line ends. The lines around the change keep their own."""
    saved = file.text.removeprefix(file.mark)
    old, ends, new = LINE_END.split(saved), LINE_END.findall(saved), text.split("\n")
    shared = min(len(old), len(new)) - 1
    start = next((at for at in range(shared) if old[at] != new[at]), shared)
    tail = next((at for at in range(shared - start) if old[~at] != new[~at]), shared - start)
    between = [ends[0] if ends else "\n"] * (len(new) - 1 - start - tail)
    ends = [*ends[:start], *between, *ends[len(ends) - tail :], ""]
    return file.mark + "".join(line + end for line, end in zip(new, ends, strict=True))


def _told(change: Change) -> str:
    if change.value is REMOVED:
        return f"{written(change.key)} is removed"
    value = json.dumps(change.value, ensure_ascii=False)
    return f"{written(change.key)} is now {shorten(value, 40)}"
