"""Creating, replacing and adding to files."""

from base64 import b64decode
from dataclasses import replace

from toolcrib.core.context import Context
from toolcrib.core.results import Result
from toolcrib.core.tool import Effect, tool
from toolcrib.errors import ToolError
from toolcrib.guard.reading import Entry
from toolcrib.text.decoding import BYTE_ORDER_MARK
from toolcrib.text.excerpts import count_lines
from toolcrib.text.wording import byte_size, counted
from toolcrib.tools.files.text_file import TextFile


@tool(
    Effect.CHANGES,
    keywords="create new save store make add append put note overwrite",
    examples=[
        ("Make a file hi.txt saying Good morning", {"path": "hi.txt", "content": "Good morning"}),
        (
            "Add call Sam to todo.md",
            {"path": "todo.md", "content": "call Sam", "append": True},
        ),
    ],
)
def file_write(
    context: Context,
    path: str,
    content: str,
    append: bool = False,
    *,
    base64: bool = False,
    encoding: str = "",
    overwrite: bool = True,
) -> Result:
    """Create or replace a file. To add to one, append must be true.

    Missing folders are made. An existing file keeps its encoding, line ends and permissions.

    Args:
        path: The file.
        content: The text.
        append: Add the text after what is there, starting on a new line.
        base64: content is base64, and its bytes are written as they are.
        encoding: The encoding to write in. By default the file's own, or UTF-8.
        overwrite: Replace an existing file; true by default.
    """
    file = context.changes.target(path)
    if file.path.is_dir() or path.endswith(("/", "\\")):
        raise ToolError(f"{path} is a folder. Name a file inside it.")
    if file.path.exists() and not (overwrite or append):
        raise ToolError(f"{file.name} already exists, and overwrite is false.")
    if base64:
        return _write_bytes(context, file, content, append)
    lines = counted(count_lines([content]), "line")
    if not file.path.exists():
        new = TextFile.new(file, encoding)
        if encoding:
            new.check_addition(content)
        context.changes.write(file, (new.mark + content).encode(new.encoding))
        return Result(f"Created {file.name} ({lines}).", {"path": file.name, "created": True})
    old = TextFile.read(context, file, whole=False, encoding=encoding if append else "")
    if encoding and not append:
        new = TextFile.new(file, encoding)
        old = replace(new, text=new.mark + old.text.removeprefix(old.mark))
    old.check_addition(content)
    if append:
        context.changes.append(
            file, old.encode(old.with_line_ends(_gap(context, old, content) + content))
        )
        text = f"Added {lines} to the end of {file.name}."
    else:
        replacement = old.mark + old.with_line_ends(content.removeprefix(BYTE_ORDER_MARK))
        context.changes.write(file, old.encode(replacement))
        text = f"Replaced all of {file.name} ({byte_size(file.path.stat().st_size)}) with {lines}."
    return Result(text, {"path": file.name, "created": False})


def _write_bytes(context: Context, file: Entry, content: str, append: bool) -> Result:
    encoded = "".join(content.split())
    if encoded.startswith("data:"):
        encoded = encoded.partition(";base64,")[2] or encoded
    try:
        data = b64decode(encoded + "=" * (-len(encoded) % 4), b"-_", validate=True)
    except ValueError as error:
        raise ToolError(f"content is not valid base64: {error}.") from None
    exists = file.path.exists()
    if append and exists:
        context.changes.append(file, data)
    else:
        context.changes.write(file, data)
    text = f"{'Added' if append else 'Wrote'} {byte_size(len(data))} to {file.name}."
    return Result(text, {"path": file.name, "created": not exists, "bytes": len(data)})


def _gap(context: Context, old: TextFile, content: str) -> str:
    """A line end, where the file's last line has none and `content` would run on from it."""
    if old.text == old.mark or not content or content.startswith(("\n", "\r")):
        return ""
    with context.files.open(old.entry) as stream:
        stream.seek(max(old.entry.path.stat().st_size - 4, 0))
        return "" if stream.read().endswith((old.encode("\n"), old.encode("\r"))) else "\n"
