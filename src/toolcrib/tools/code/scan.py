"""Looks for likely bugs with each language's linter, leaving matters of style aside."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from toolcrib.core.context import Context
from toolcrib.core.results import Result
from toolcrib.core.tool import Effect, tool
from toolcrib.errors import Refused, ToolError
from toolcrib.text.wording import counted, listed
from toolcrib.tools.code.checks import Check, checks_for
from toolcrib.tools.code.languages import NOT_CODE, language_of
from toolcrib.tools.code.programs import Missing, not_installed, own_ruff
from toolcrib.tools.code.project import Project
from toolcrib.tools.code.sources import source_text
from toolcrib.tools.code.verify import Verdict, verdict_of

# Windows takes 32,767 characters on a command line.
_CHARACTERS_PER_RUN = 24_000
_FINDING = re.compile(r"(?m)^(?:\./)?(.+?):(\d+):\d+:? (?:\[\*\] )?(.*)")
_MARKER = re.compile(r"(?:#|//|/\*|\*|--)[ \t]*((?:TODO|FIXME|HACK|XXX)\b.{0,120})")
_RUFF_RULES = "F,B,PLE,ASYNC,E722,S102,S301,S307,S501,S506,S602,S605,S608"
_RUFF_STYLE = "F401,F403,F405,F541,B007,B008,B009,B010,B028,B904,B905"


@dataclass(frozen=True)
class Linter:
    program: str
    languages: tuple[str, ...]
    options: str


_LINTERS = (
    Linter(
        "ruff",
        ("Python",),
        "check --isolated --no-cache --no-fix --output-format=concise --target-version=py314 "
        f"--select={_RUFF_RULES} --ignore={_RUFF_STYLE}",
    ),
    Linter("shellcheck", ("Shell",), "--norc --format=gcc --severity=warning"),
    Linter(
        "cppcheck",
        ("C", "C++"),
        "--quiet --enable=warning --template={file}:{line}:{column}:\t{message}",
    ),
)
# For these, the linter needs the project's own settings and dependencies.
_SCRIPT = ("JavaScript", "TypeScript")
_BY_PROJECT: dict[str, tuple[str, ...]] = {"go": ("Go",), "cargo": ("Rust",)} | dict.fromkeys(
    ("npm", "pnpm", "yarn", "bun"), _SCRIPT
)


@dataclass
class _Scan:
    project: Project
    left: set[str]
    """The languages that no linter has been tried on."""
    findings: list[str] = field(default_factory=list)
    used: list[str] = field(default_factory=list)
    gaps: list[str] = field(default_factory=list)

    def with_linter(self, linter: Linter) -> None:
        if languages := self._take(linter.languages):
            try:
                self.findings += _lint(self.project, linter)
                self.used.append(linter.program)
            except Missing as missing:
                self.gaps.append(f"Not scanned: {languages}. {missing}")

    def with_check(self, check: Check) -> None:
        if languages := self._take(_BY_PROJECT.get(check.command[0], ())):
            try:
                verdict = verdict_of(self.project, check)
            except Refused as refusal:
                verdict = Verdict(check.kind, check.name, "not run", str(refusal))
            if verdict.state in ("not run", "timed out"):
                self.gaps.append(f"Not scanned: {languages}. {verdict.heading}")
            else:
                self.findings += verdict.failures.splitlines()
                self.used.append(check.name)

    def _take(self, languages: Sequence[str]) -> str:
        taken = sorted(self.left.intersection(languages))
        self.left.difference_update(taken)
        return listed(taken)


@tool(
    Effect.RUNS,
    keywords="find bugs mistakes problems errors static analysis review audit todo fixme project",
    examples=[("Are there any bugs in this code?", {})],
    verbatim=True,
)
def code_scan(context: Context, path: str = ".", *, markers: bool = True) -> Result:
    """Look for likely bugs in source code, with real linters.

    Says which languages it could not scan, and what to install for them.

    Args:
        path: The project, or a file or folder in it.
        markers: Also list TODO and FIXME comments.
    """
    project = Project(context, path)
    if not project.languages:
        raise ToolError(f"There is no source code in {project.place.name}.")
    scan = _Scan(project, set(project.languages))
    for linter in _LINTERS:
        scan.with_linter(linter)
    for check in checks_for(project, "lint"):
        scan.with_check(check)
    findings, used, gaps, left = scan.findings, scan.used, scan.gaps, scan.left
    if left:
        hint = " `npm init @eslint/config` and a lint script add one." * bool(left & {*_SCRIPT})
        gaps.append(f"Not scanned, for want of a linter: {listed(sorted(left))}.{hint}")
    notes = list(_markers(project)) if markers else []
    lines = [f"{'Findings' if findings else 'No findings'} from {listed(used)}."] if used else []
    lines += [*gaps, *findings, *([f"{counted(len(notes), 'marker')}:", *notes] if notes else [])]
    return Result("\n".join(lines), {"findings": findings, "markers": notes, "gaps": gaps})


def _lint(project: Project, linter: Linter) -> list[str]:
    commands = project.context.commands
    # Given a name, the runner passes over a program of that name in the workspace.
    program = own_ruff() if linter.program == "ruff" else linter.program
    if not commands.find(program):
        raise not_installed(linter.program)
    wanted = ((file.path, language_of(file.path)) for file in project.files)
    paths = [
        project.argument(path) for path, kind in wanted if kind and kind.name in linter.languages
    ]
    findings = []
    for batch in _batches(sorted(paths)):
        words = [program, *linter.options.split(" "), *batch]
        done = commands.run(words, cwd=project.folder, only_reads=True)
        found = _FINDING.findall(f"{done.stdout}\n{done.stderr}".replace("\t", " "))
        if not found and not done.ok:
            raise ToolError(f"{linter.program} failed: {done.stderr.strip() or 'it took too long'}")
        shown = project.context.files.workspace.shown
        findings += [f"{shown(project.folder / name)}:{line}: {text}" for name, line, text in found]
    return findings


def _batches(paths: Sequence[str]) -> Iterator[list[str]]:
    batch: list[str] = []
    size = 0
    for path in paths:
        if batch and size + len(path) > _CHARACTERS_PER_RUN:
            yield batch
            batch, size = [], 0
        batch.append(path)
        size += len(path) + 3
    yield batch


def _markers(project: Project) -> Iterator[str]:
    for file in sorted(project.files, key=lambda file: file.name):
        language = language_of(file.path)
        if language is None or language.name in NOT_CODE:
            continue
        try:
            lines = source_text(project.context, file).split("\n")
        except (ToolError, OSError):
            continue
        for number, line in enumerate(lines, 1):
            if match := _MARKER.search(line):
                yield f"{file.name}:{number}: {match[1].strip()}"
