"""A source file's table of contents."""

from collections.abc import Iterator
from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated

from msgspec import Meta

from toolcrib.core.context import Context
from toolcrib.core.results import Result
from toolcrib.core.tool import Effect, tool
from toolcrib.errors import ToolError
from toolcrib.guard.reading import Entry
from toolcrib.text.tokens import fits
from toolcrib.text.wording import counted
from toolcrib.tools.code.languages import LANGUAGES, NOT_CODE, language_of, language_of_script
from toolcrib.tools.code.sources import source_text
from toolcrib.tools.files.sweep import Sweep

if TYPE_CHECKING:
    from toolcrib.tools.code.symbols import Outline

MAX_FILES = 2000


@tool(
    Effect.READS,
    keywords="functions classes methods symbols definitions signatures structure defined source",
    examples=[("Which functions are in parser.py?", {"path": "parser.py"})],
    verbatim=True,
)
def code_outline(context: Context, path: str, *, depth: Annotated[int, Meta(ge=0)] = 0) -> Result:
    """List the classes and functions in a source file or folder, with their lines.

    An outline that is too long leaves out the innermost levels, and says so.

    Args:
        path: The file or folder.
        depth: How many levels to show: 1 leaves out methods. By default, as many as fit.
    """
    place = context.files.locate(path)
    if place.path.is_dir():
        sweep = Sweep(context, str(place.path), MAX_FILES)
        found = sweep.collect(
            lambda folder, ignored: context.files.walk(folder, ignored=ignored),
            lambda file: _if_code(context, file),
            ignored=False,
        )
        outlines = dict(found)
        note = sweep.note
    else:
        outlines, note = {place.name: _outline(context, place)}, ""
    if not outlines:
        return Result(f"There are no source files with definitions in {place.name}.{note}")
    levels = 1 + max((one.depth for each in outlines.values() for one in each.symbols), default=0)
    shown = depth or levels
    text = _written(outlines, shown)
    while not depth and shown > 1 and not fits(text, context.budget - 30):
        shown -= 1
        text = _written(outlines, shown)
    if not depth and shown < levels:
        note += f" (Inner levels are left out; depth={levels} shows them.)"
    symbols = [
        {"path": name, **asdict(symbol)}
        for name, outline in sorted(outlines.items())
        for symbol in outline.symbols
        if symbol.depth < shown
    ]
    return Result(f"{note}\n{text}".strip(), {"symbols": symbols})


def _outline(context: Context, file: Entry) -> "Outline":
    from toolcrib.tools.code.symbols import outline_of

    text = source_text(context, file)
    language = language_of(file.path) or language_of_script(text)
    if language is None:
        names = ", ".join(dict.fromkeys(each.name for each in LANGUAGES))
        raise ToolError(f"{file.name} is in none of these: {names}. file_read shows it.")
    return outline_of(text, language)


def _if_code(context: Context, file: Entry) -> Iterator[tuple[str, "Outline"]]:
    language = language_of(file.path)
    if language is None or language.name in NOT_CODE or file.name.endswith(".min.js"):
        return
    try:
        outline = _outline(context, file)
    except (ToolError, OSError):
        return  # In a folder, what isn't readable source is passed over.
    if outline.symbols:
        yield file.name, outline


def _written(outlines: dict[str, "Outline"], levels: int) -> str:
    lines = []
    for name, outline in sorted(outlines.items()):
        heading = f"{name}: {counted(len(outline.symbols), 'definition')}"
        if outline.unparsed_line:
            heading += f" (line {outline.unparsed_line} did not parse, so some may be missing)"
        lines.append(heading)
        lines += [str(symbol) for symbol in outline.symbols if symbol.depth < levels]
    return "\n".join(lines)
