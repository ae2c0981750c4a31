"""Finding files by name."""

from toolcrib.core.context import Context
from toolcrib.core.results import Result
from toolcrib.core.tool import Effect, tool
from toolcrib.errors import ToolError
from toolcrib.text.globs import glob_matcher
from toolcrib.text.wording import counted
from toolcrib.tools.files.sweep import Sweep

MAX_FOUND = 10_000


@tool(
    Effect.READS,
    keywords="locate where named called filename extension type glob",
    examples=[
        ("What Excel files are there?", {"pattern": "*.xlsx"}),
        ("Where is the budget file?", {"pattern": "*budget*"}),
    ],
    verbatim=True,
)
def file_find(context: Context, pattern: str, path: str = ".", *, ignored: bool = False) -> Result:
    """Find files by name, such as *.py.

    Looks in every subfolder, in any letter case.

    Args:
        pattern: A glob with `*`, `?`, `**` or `{a,b}`, or a part of the name.
        path: The folder to look in. By default, every root.
        ignored: Include what git ignores. That happens anyway when nothing else matches.
    """
    try:
        matches = glob_matcher(pattern)
    except ValueError as error:
        raise ToolError(f"The pattern can't be used: {error}.") from None
    sweep = Sweep(context, path, MAX_FOUND)
    found = sweep.collect(lambda entry: [entry] if matches(entry.name) else [], ignored=ignored)
    names = sorted(entry.name + "/" * entry.path.is_dir() for entry in found)
    if not names:
        return Result(f"No name matches {pattern}.{sweep.note}", {"paths": []})
    heading = f"{counted(len(names), 'match', 'matches')}:{sweep.note}"
    return Result("\n".join([heading, *names]), {"paths": names})
