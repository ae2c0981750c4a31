"""Formatting Python, and listing what a project's Python has installed."""

import re
from pathlib import Path
from typing import Literal

from toolcrib.core.context import Context
from toolcrib.core.results import Result
from toolcrib.core.tool import Effect, tool
from toolcrib.errors import ToolError
from toolcrib.text.wording import counted
from toolcrib.tools.code.checks import configured
from toolcrib.tools.code.failures import only_failures
from toolcrib.tools.code.programs import interpreter, python_program, run_in
from toolcrib.tools.code.project import Project
from toolcrib.values import parse_json

# Each formatter's arguments: always, to change files, and to check them.
_FORMATTERS = {
    "ruff": ("format --no-cache", "", "--check"),
    "black": ("", "", "--check"),
    "autopep8": ("--recursive --exclude=venv,env", "--in-place", "--diff --exit-code"),
}
# The current folder comes off the search path first: a json.py there must not be run.
_LIST_PACKAGES = (
    "import sys; sys.path[:] = filter(None, sys.path); import importlib.metadata as m, json; "
    "found = [each for each in m.distributions() if each.metadata['Name']][::-1]; "
    "print(json.dumps({each.metadata['Name']: each.version for each in found}))"
)


@tool(
    Effect.RUNS,
    keywords="reformat tidy style indent prettify pep8 black ruff code",
    examples=[("Tidy the formatting of app.py", {"path": "app.py"})],
    verbatim=True,
)
def python_format(
    context: Context,
    path: str = ".",
    check: bool = False,
    *,
    using: Literal["auto", "ruff", "black", "autopep8"] = "auto",
) -> Result:
    """Format Python code, by the project's own settings.

    Args:
        path: The file or folder.
        check: Only say which files would change.
        using: The formatter. By default, the one that the project is set up for, or else ruff.
    """
    project = Project(context, path)
    if "Python" not in project.languages:
        raise ToolError(f"There is no Python code in {project.place.name}.")
    name = configured(project, ("black", "autopep8")) or "ruff" if using == "auto" else using
    always, changing, checking = _FORMATTERS[name]
    options = f"{always} {checking if check else changing}".split()
    target = project.argument(project.place.path)
    done = run_in(project, [*python_program(project, name), *options, target])
    said = only_failures(f"{done.stdout}\n{done.stderr}".replace(f"{project.folder}/", ""))
    would_change = check and re.search(r"(?i)would (be )?reformat|^--- ", said)
    lines = [f"{name}: {said or 'done.'}", f"It {done.changed}." if done.changed else ""]
    data = {"formatter": name, "changed": list(done.changed.modified)}
    return Result(
        "\n".join(filter(None, [*lines, *done.notes])), data, done.ok or bool(would_change)
    )


@tool(
    Effect.RUNS,
    keywords="pip list freeze installed libraries modules versions virtual environment venv",
    examples=[("Which Python packages are installed?", {})],
    verbatim=True,
)
def python_packages(context: Context, path: str = ".", name: str = "") -> Result:
    """List the Python packages that are installed for a project, with their versions.

    Args:
        path: The project. Its virtual environment is used if it has one.
        name: Only packages with this in their name.
    """
    project = Project(context, path)
    python = interpreter(project)
    # An environment may have no pip, but every Python can list its own packages.
    words = [python, "-c", _LIST_PACKAGES]
    # A Python in the workspace runs whatever was put there, so it is a command like any other.
    is_systems = not context.files.workspace.root_of(Path(python))
    done = context.commands.run(words, cwd=project.folder, only_reads=is_systems)
    if not done.ok:
        raise ToolError(f"{python} could not list its packages: {done.stderr.strip()}")
    found = sorted(parse_json(done.stdout).items(), key=lambda pair: pair[0].lower())
    wanted = _plain(name)
    packages = {each: version for each, version in found if wanted in _plain(each)}
    where = context.files.workspace.shown(project.environment) if project.environment else python
    heading = f"{counted(len(packages), 'package')}{f' like {name}' if name else ''} in {where}"
    text = ", ".join(f"{each} {version}" for each, version in packages.items())
    return Result(f"{heading}: {text}" if text else f"{heading}.", {"packages": packages})


def _plain(name: str) -> str:
    return re.sub(r"[-_.]+", "-", name.lower())
