"""Creating, replacing and adding to text files."""

from toolcrib.core.context import Context
from toolcrib.core.results import Result
from toolcrib.core.tool import Effect, tool
from toolcrib.errors import ToolError
from toolcrib.text.decoding import BYTE_ORDER_MARK
from toolcrib.text.excerpts import count_lines
from toolcrib.text.wording import byte_size, counted
from toolcrib.tools.files.text_file import TextFile, require_text_name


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
def file_write(context: Context, path: str, content: str, append: bool = False) -> Result:
    """Create or replace a text file, or append to it.

    Missing folders are made. An existing file keeps its encoding, line ends and permissions.

    Args:
        path: The file.
        content: The text.
        append: Add the text after what is there, starting on a new line.
    """
    file = context.changes.target(path)
    if file.path.is_dir() or path.endswith(("/", "\\")):
        raise ToolError(f"{path} is a folder. Name a file inside it.")
    lines = counted(count_lines([content]), "line")
    if not file.path.exists():
        require_text_name(file)
        context.changes.write(file, content.encode())
        return Result(f"Created {file.name} ({lines}).", {"path": file.name, "created": True})
    old = TextFile.read(context, file, whole=False)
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


def _gap(context: Context, old: TextFile, content: str) -> str:
    """A line end, where the file's last line has none and `content` would run on from it."""
    if old.text == old.mark or not content or content.startswith(("\n", "\r")):
        return ""
    with context.files.open(old.entry) as stream:
        stream.seek(max(old.entry.path.stat().st_size - 4, 0))
        return "" if stream.read().endswith((old.encode("\n"), old.encode("\r"))) else "\n"
