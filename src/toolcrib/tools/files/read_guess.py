"""What file_read adds to "no such file". Small models make up paths, and seldom try again."""

from contextlib import suppress
from pathlib import PurePosixPath

from toolcrib.core.context import Context
from toolcrib.core.results import Result
from toolcrib.core.tool import Tool
from toolcrib.errors import ToolError
from toolcrib.text.ranking import keywords
from toolcrib.tools.files.search import file_search

_MOST_LINES_SEARCHED = 500
_LINES_GUESSED = 3
_SMALL_FILE_BYTES = 500


def with_a_guess(
    context: Context, path: str, about: str, error: ToolError, read: Tool
) -> ToolError:
    """It stays an error, since it is a guess."""
    name, guess = PurePosixPath(path.replace("\\", "/")), ""
    namesakes = context.files.namesakes(name.name)
    with suppress(ToolError):
        if len(namesakes) == 1 and not namesakes[0].path.is_symlink():
            guess = _shown(context, read, namesakes[0].name, about)
        elif about.strip():
            guess = _elsewhere(context, read, " ".join(keywords(f"{about} {name.stem}")))
    return type(error)(f"{error}\n{guess}") if guess else error


def _shown(context: Context, read: Tool, name: str, about: str) -> str:
    found = read.function(context, name, about)
    assert isinstance(found, Result)
    return f"This is {name}:\n{found.text}"


def _elsewhere(context: Context, read: Tool, sought: str) -> str:
    found = file_search.function(context, sought, limit=_MOST_LINES_SEARCHED)
    assert isinstance(found, Result)
    if not (matches := found.data["matches"]):
        return ""
    best = context.files.locate(matches[0]["path"])
    if best.path.stat().st_size <= _SMALL_FILE_BYTES:
        return f"The closest file is {best.name}. {_shown(context, read, best.name, '')}"
    return "\n".join(["Other files say:", *found.text.split("\n")[1 : 1 + _LINES_GUESSED]])
