"""What a project says of itself in its build files."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from toolcrib.values import parse_json


@dataclass(frozen=True)
class Manifest:
    name: str = ""
    dependencies: list[str] = field(default_factory=list)
    scripts: dict[str, str] = field(default_factory=dict)


def _toml(text: str) -> dict[str, Any]:
    import tomllib

    return tomllib.loads(text)


def _package_names(requirements: list[str]) -> list[str]:
    # An address is left out, since it can hold a password.
    found = (re.match(r"\s*(\w[\w.-]*+)(?![:+])", line) for line in requirements)
    return [match[1] for match in found if match]


def _pyproject(text: str) -> Manifest:
    document = _toml(text)
    project, poetry = document.get("project", {}), document.get("tool", {}).get("poetry", {})
    needs = [*project.get("dependencies", []), *poetry.get("dependencies", [])]
    return Manifest(
        project.get("name") or poetry.get("name", ""),
        [name for name in _package_names(needs) if name != "python"],
        {**poetry.get("scripts", {}), **project.get("scripts", {})},
    )


def _package_json(text: str) -> Manifest:
    document = parse_json(text)
    sections = ("dependencies", "devDependencies", "require", "require-dev")
    needs = [name for section in sections for name in document.get(section) or []]
    return Manifest(document.get("name", ""), needs, dict(document.get("scripts") or {}))


def _cargo(text: str) -> Manifest:
    document = _toml(text)
    shared = document.get("workspace", {}).get("dependencies", [])
    name = document.get("package", {}).get("name", "")
    return Manifest(name, [*document.get("dependencies", []), *shared])


def _go_module(text: str) -> Manifest:
    name = re.search(r"^module +(\S+)", text, re.MULTILINE)
    needs = re.findall(r"^(?:require)?[ \t]+(\S+) v\S+$", text, re.MULTILINE)
    return Manifest(name[1] if name else "", needs)


def _makefile(text: str) -> Manifest:
    targets = re.findall(r"^([A-Za-z][\w-]*) *:(?!:?=)", text, re.MULTILINE)
    return Manifest(scripts=dict.fromkeys(targets, ""))


def _dependencies_by(pattern: str) -> Callable[[str], Manifest]:
    return lambda text: Manifest(dependencies=re.findall(pattern, text, re.MULTILINE))


_gradle = _dependencies_by(r"""(?:mplementation|api)[ (]["'][\w.-]+:([\w.-]+)""")

# By name in small letters, or by suffix.
READERS: dict[str, Callable[[str], Manifest]] = {
    "pyproject.toml": _pyproject,
    "requirements.txt": lambda text: Manifest(dependencies=_package_names(text.splitlines())),
    "setup.py": lambda text: Manifest(),
    "package.json": _package_json,
    "composer.json": _package_json,
    "cargo.toml": _cargo,
    "go.mod": _go_module,
    "makefile": _makefile,
    "cmakelists.txt": _dependencies_by(r"^ *find_package *\( *([\w-]+)"),
    "gemfile": _dependencies_by(r"""^ *gem +["']([\w.-]+)"""),
    "pom.xml": _dependencies_by(r"<dependency>\s*<groupId>[^<]*</groupId>\s*<artifactId>([^<]*)"),
    "build.gradle": _gradle,
    "build.gradle.kts": _gradle,
    "package.swift": lambda text: Manifest(),
    ".csproj": _dependencies_by(r'<PackageReference Include="([^"]*)'),
    ".sln": lambda text: Manifest(),
}
