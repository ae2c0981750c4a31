"""A project at a glance."""

from collections import Counter
from typing import get_args

from toolcrib.core.context import Context
from toolcrib.core.results import Result
from toolcrib.core.tool import Effect, tool
from toolcrib.text.wording import counted, listed
from toolcrib.tools.code.checks import Kind, checks_for
from toolcrib.tools.code.project import MAX_ENTRIES, Project

_ENTRY_POINTS = """
    __main__.py main.py app.py cli.py manage.py index.js index.ts main.js main.ts server.js
    server.ts main.go main.rs lib.rs main.c main.cpp Main.java Main.kt Program.cs main.swift
"""


@tool(
    Effect.READS,
    keywords="project codebase analysis overview languages dependencies layout stack entry points",
    examples=[("What kind of project is this?", {})],
    verbatim=True,
)
def code_analyze(context: Context, path: str = ".") -> Result:
    """Describe a software project: languages, layout, dependencies and how it is tested.

    Nothing is run.

    Args:
        path: The project's folder.
    """
    project = Project(context, path)
    manifests = project.manifests.values()
    base = project.place.path if project.place.path.is_dir() else project.place.path.parent
    paths = sorted((file.path.relative_to(base) for file in project.files), key=lambda p: p.parts)
    folders = Counter(each.parts[0] for each in paths if len(each.parts) > 1)
    entry_points = [each for each in paths if each.name in _ENTRY_POINTS.split()]
    checks = [check for kind in get_args(Kind) for check in checks_for(project, kind)]
    facts = {
        "languages": [f"{name} ({count:,})" for name, count in project.languages.most_common()],
        "folders": [f"{name}/ ({count:,})" for name, count in folders.most_common()],
        "top_files": [each.name for each in paths if len(each.parts) == 1],
        "entry_points": [p.as_posix() for p in sorted(entry_points, key=lambda p: len(p.parts))],
        "dependencies": list(dict.fromkeys(n for each in manifests for n in each.dependencies)),
        "scripts": [name for each in manifests for name in each.scripts],
        "checks": [f"{check.kind} by {check.name}" for check in checks],
        "python_environment": [project.environment.name] if project.environment else [],
        "problems": list(dict.fromkeys(project.problems)),
    }
    name = next((each.name for each in manifests if each.name), project.folder.name)
    heading = f"{name}: {counted(len(paths), 'file')}"
    if project.is_cut:
        heading += f" among the first {MAX_ENTRIES:,} entries"
    if project.has(".git"):
        heading += ", under git"
    lines = [
        f"{title.replace('_', ' ').capitalize()}: {listed(items, 15)}"
        for title, items in facts.items()
        if items
    ]
    counts = {"languages": dict(project.languages), "folders": dict(folders)}
    data = {"name": name, "files": len(paths), **facts, **counts}
    return Result("\n".join([heading, *lines]), data)
