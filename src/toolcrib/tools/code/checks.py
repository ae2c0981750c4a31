"""Works out which commands test, lint, type-check and build a project."""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from toolcrib.tools.code.project import Project

Kind = Literal["tests", "lint", "types", "build"]

TEST_FILE = re.compile(r"tests?(_.*)?\.py|.*_test\.py")
_SCRIPTS: dict[Kind, tuple[str, ...]] = {
    "tests": ("test", "check"),
    "lint": ("lint",),
    "types": ("typecheck", "type-check", "check-types", "types"),
    "build": ("build", "all"),
}
_PACKAGE_MANAGERS = {"pnpm-lock.yaml": "pnpm", "yarn.lock": "yarn", "bun.lock": "bun"}
_GRADLE: dict[Kind, str] = {"tests": "gradle -q test", "build": "gradle -q assemble"}
_DOTNET: dict[Kind, str] = {"tests": "dotnet test --nologo", "build": "dotnet build --nologo"}
_BY_MANIFEST: dict[str, dict[Kind, str]] = {
    "cargo.toml": {
        "tests": "cargo test --quiet --no-fail-fast",
        "lint": "cargo clippy --quiet --message-format=short",
        "types": "cargo check --quiet --message-format=short",
        "build": "cargo build --quiet --message-format=short",
    },
    "go.mod": {"tests": "go test ./...", "lint": "go vet ./...", "build": "go build ./..."},
    "pom.xml": {"tests": "mvn -B -q test", "build": "mvn -B -q compile"},
    "build.gradle": _GRADLE,
    "build.gradle.kts": _GRADLE,
    ".sln": _DOTNET,
    ".csproj": _DOTNET,
    "package.swift": {"tests": "swift test", "build": "swift build"},
}
PYTHON_ARGUMENTS = {
    "pytest": (
        "-q",
        "-p",
        "no:cacheprovider",
        "--tb=short",
        "--no-header",
        "-rN",
        "--disable-warnings",
        "--color=no",
    ),
    "unittest": (),
    "ruff": ("check", "--no-fix", "--no-cache", "--output-format=concise"),
    "flake8": ("--extend-exclude=.venv,venv,env",),
    "pylint": ("--recursive=y", "--score=n", "--persistent=n", "--ignore=.venv,venv,env"),
    "mypy": ("--no-color-output", "--no-pretty", f"--cache-dir={os.devnull}"),
    "pyright": (),
}
PYTHON_CHOICES: dict[Kind, tuple[str, ...]] = {
    "tests": ("pytest", "unittest"),
    "lint": ("ruff", "flake8", "pylint"),
    "types": ("mypy", "pyright"),
}


@dataclass(frozen=True)
class Check:
    kind: Kind
    command: tuple[str, ...]
    is_python: bool = False
    """Its program is looked for in the project's Python environment."""

    @property
    def name(self) -> str:
        words = self.command[:1] if self.is_python else self.command
        return " ".join(word for word in words if not word.startswith(("-", ".")))


def checks_for(project: Project, kind: Kind) -> list[Check]:
    """One for each language of the project that has a check of this kind."""
    found = [*_python(project, kind)]
    if not (project.place.path.is_file() and "Python" in project.languages):
        found += _node(project, kind)
        for manifest, commands in _BY_MANIFEST.items():
            if manifest in project.manifests and kind in commands:
                found.append(Check(kind, tuple(commands[kind].split())))
    return list(dict.fromkeys(found)) or [*_make(project, kind)]


def python_check(project: Project, kind: Kind, program: str) -> Check:
    target = [project.argument(project.place.path)]
    if program == "unittest":
        target = _unittest_target(project)
    elif project.is_whole and (program in ("pytest", "pyright") or _lists_files(project, program)):
        target = []  # The project's own settings say where to look.
    return Check(kind, (program, *PYTHON_ARGUMENTS[program], *target), is_python=True)


def configured(project: Project, programs: tuple[str, ...]) -> str | None:
    """The first of these Python programs for which the project has settings."""
    settings = "".join(map(project.text_of, ("pyproject.toml", "setup.cfg", "tox.ini")))
    for name in programs:
        files = (f"{name}.toml", f".{name}.toml", f"{name}.ini", f".{name}", f".{name}rc")
        if project.has(*files, f"{name}config.json") or re.search(rf"\[(tool.)?{name}\b", settings):
            return name
    return None


def _python(project: Project, kind: Kind) -> Iterator[Check]:
    if "Python" not in project.languages or kind not in PYTHON_CHOICES:
        return
    has_tests = any(TEST_FILE.fullmatch(file.path.name) for file in project.files)
    program = configured(project, PYTHON_CHOICES[kind])
    if kind == "tests" and (project.folder / "manage.py").is_file() and not program:
        yield Check(kind, ("python", "manage.py", "test"), is_python=True)
    elif kind != "tests" or has_tests or program or project.place.path.is_file():
        yield python_check(project, kind, program or PYTHON_CHOICES[kind][0])


def _lists_files(project: Project, program: str) -> bool:
    settings = "".join(map(project.text_of, ("pyproject.toml", "setup.cfg", "mypy.ini")))
    return program == "mypy" and bool(re.search(r"mypy\]\n(?:(?!\[).*\n)*?files *=", settings))


def _unittest_target(project: Project) -> list[str]:
    if project.place.path.is_file():
        return ["--buffer", "--", project.argument(project.place.path).removeprefix("./")]
    folders = [file.path.parent for file in project.files if TEST_FILE.fullmatch(file.path.name)]
    start = project.folder / os.path.commonpath(folders or [project.place.path])
    top = ["--top-level-directory=."] if (start / "__init__.py").exists() else []
    where = f"--start-directory={project.argument(start)}"
    return ["discover", "--buffer", where, "--pattern=*test*.py", *top]


def _node(project: Project, kind: Kind) -> Iterator[Check]:
    if "package.json" not in project.manifests:
        return
    scripts = project.manifests["package.json"].scripts
    manager = next((name for lock, name in _PACKAGE_MANAGERS.items() if project.has(lock)), "npm")
    script = next((name for name in _SCRIPTS[kind] if name in scripts), None)
    if script and "no test specified" not in str(scripts[script]):
        part = [project.argument(project.place.path)] if project.place.path.is_file() else []
        passed_on = ["--", *part] if part and manager == "npm" else part
        yield Check(kind, (manager, "run", script, *(passed_on if kind == "tests" else [])))
    elif kind == "types" and (project.folder / "tsconfig.json").is_file():
        yield Check(kind, ("tsc", "--noEmit", "--pretty", "false"))


def _make(project: Project, kind: Kind) -> Iterator[Check]:
    if makefile := project.manifests.get("makefile"):
        target = next((name for name in _SCRIPTS[kind] if name in makefile.scripts), None)
        if target or kind == "build":
            yield Check(kind, ("make", target) if target else ("make",))
