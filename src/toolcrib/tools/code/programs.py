"""Finds the program for a job, in the project's own environment first, and runs it there."""

import os
import sys
from collections.abc import Sequence
from typing import TYPE_CHECKING

from toolcrib.errors import ToolError
from toolcrib.tools.code.project import Project

if TYPE_CHECKING:
    from toolcrib.guard.commands.command import Completed

_WHERE_TO_GET = {
    "npm": "https://nodejs.org",
    "pnpm": "npm install -g pnpm",
    "yarn": "npm install -g yarn",
    "bun": "npm install -g bun",
    "tsc": "npm install -D typescript",
    "cargo": "https://rustup.rs",
    "go": "https://go.dev/dl",
    "dotnet": "https://dotnet.microsoft.com/download",
    "swift": "https://swift.org/install",
    "cl": "winget install Microsoft.VisualStudio.BuildTools",
}
_SYSTEM_PACKAGES = {"mvn": "maven", "clang++": "clang"}
_PACKAGE_FOLDERS = ("lib/*/site-packages", "Lib/site-packages")
# Runners must not watch for changes, and caches would bury the last real change in the journal.
_VARIABLES = {
    "CI": "1",
    "PYTHONDONTWRITEBYTECODE": "1",
    "PYTHONIOENCODING": "utf-8",
    "RUFF_OUTPUT_FORMAT": "concise",
}


class Missing(ToolError):
    """A program is not installed. The message says how to get it."""


def own_ruff() -> str:
    from ruff import find_ruff_bin

    return str(find_ruff_bin())


def interpreter(project: Project) -> str:
    if project.environment:
        python = project.environment / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
        if not python.exists():
            raise ToolError(f"The Python of {project.environment.name} is gone. Create it anew.")
        return str(python)
    # On Windows, python3 is usually a stub that opens the shop.
    names = ("python",) if os.name == "nt" else ("python", "python3")
    return next(filter(None, map(project.context.commands.find, names)), sys.executable)


def python_program(project: Project, name: str) -> list[str]:
    """The words that start a Python tool."""
    python, environment = interpreter(project), project.environment
    if name == "python":
        return [python]
    installed = (f"{folder}/{name}-*.dist-info" for folder in _PACKAGE_FOLDERS)
    is_there = environment and any(any(environment.glob(each)) for each in installed)
    if is_there or name == "unittest":
        return [python, "-m", name]
    found = project.context.commands.find(name) or (own_ruff() if name == "ruff" else None)
    # Tests import the project's packages, which a pytest from elsewhere would not find.
    if not found or (environment and name == "pytest"):
        raise Missing(f"{name} is not installed. `{_python_install(project, name)}` installs it.")
    option = {"mypy": "--python-executable", "pyright": "--pythonpath"}.get(name)
    return [found, option, python] if option and environment else [found]


def other_program(project: Project, name: str) -> list[str]:
    local = project.folder / "node_modules/.bin" / (name + ".cmd" * (os.name == "nt"))
    if found := str(local) if local.exists() else project.context.commands.find(name):
        return [found]
    raise not_installed(name)


def not_installed(name: str) -> Missing:
    package = _SYSTEM_PACKAGES.get(name, name)
    installer = {"darwin": "brew", "win32": "winget"}.get(sys.platform, "sudo apt")
    how = _WHERE_TO_GET.get(name, f"{installer} install {package}")
    return Missing(f"{name} is not installed. Get it with: {how}")


def run_in(project: Project, words: Sequence[str], timeout: float | None = None) -> "Completed":
    variables = dict(_VARIABLES)
    if project.environment:
        programs = os.path.dirname(interpreter(project))
        variables["PATH"] = os.pathsep.join([programs, *os.get_exec_path()])
        variables["VIRTUAL_ENV"] = str(project.environment)
    else:
        # With no environment, the project is not installed anywhere, so it is imported in place.
        places = [each for each in (project.folder, project.folder / "src") if each.is_dir()]
        variables["PYTHONPATH"] = os.pathsep.join(map(str, places))
    # With auto, a build that fails for want of its dependencies asks the owner for the network.
    commands = project.context.commands
    return commands.run(words, cwd=project.folder, env=variables, timeout=timeout, access="auto")


def _python_install(project: Project, name: str) -> str:
    if project.has("uv.lock"):
        return f"uv add --dev {name}"
    if project.environment is None:
        return f"python -m pip install {name}"
    python = os.path.relpath(interpreter(project), project.folder)
    has_pip = any(project.environment.glob("*/pip*"))
    return f"{python} -m pip install {name}" if has_pip else f"uv pip install {name}"
