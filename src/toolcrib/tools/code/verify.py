"""Runs a project's own checks, and reports what fails."""

import re
from dataclasses import asdict, dataclass, replace
from typing import Annotated, Literal, get_args

from msgspec import Meta

from toolcrib.core.context import Context
from toolcrib.core.results import Result
from toolcrib.core.tool import Effect, tool
from toolcrib.errors import ToolError
from toolcrib.tools.code.checks import (
    PYTHON_CHOICES,
    TEST_FILE,
    Check,
    Kind,
    checks_for,
    python_check,
)
from toolcrib.tools.code.failures import only_failures, tally
from toolcrib.tools.code.programs import Missing, other_program, python_program, run_in
from toolcrib.tools.code.project import Project

PythonTool = Literal["auto", "pytest", "unittest", "ruff", "flake8", "pylint", "mypy", "pyright"]
_NO_TESTS = re.compile(r"^(no tests ran|Ran 0 tests)", re.MULTILINE)
_LOOKED_FOR = "Python, package.json, Cargo.toml, go.mod, Maven, Gradle, .NET, Swift and a Makefile"


@dataclass(frozen=True)
class Verdict:
    kind: Kind
    by: str
    state: Literal["passed", "failed", "timed out", "not run"]
    summary: str = ""
    failures: str = ""

    @property
    def heading(self) -> str:
        return f"{self.kind.capitalize()} {self.state} ({self.by}). {self.summary}".strip()


@tool(
    Effect.RUNS,
    keywords="""run tests test suite pass failing pytest unittest npm cargo lint linter style ruff
        typecheck type check mypy python build project""",
    examples=[("Do the tests pass?", {}), ("Lint app.py", {"path": "app.py", "check": "lint"})],
    verbatim=True,
)
def code_verify(
    context: Context,
    path: str = ".",
    check: Literal["tests", "lint", "types", "build", "all"] = "tests",
    *,
    using: PythonTool = "auto",
    stop_on_failure: bool = False,
    timeout: Annotated[int, Meta(ge=1)] | None = None,
) -> Result:
    """Run a project's tests, linter, type checker or build, and report only what fails.

    The commands are worked out from the project's files, and run in its own environment.

    Args:
        path: The project. For Python, also a file or folder in it.
        check: What to run.
        using: The Python tool to run, in place of the one that the project is set up for.
        stop_on_failure: Skip the checks after one that fails.
        timeout: Seconds for each check.
    """
    project = Project(context, path)
    if using == "auto":
        kinds = get_args(Kind) if check == "all" else [check]
        checks = [each for kind in kinds for each in checks_for(project, kind)]
    else:
        kind = next(kind for kind, programs in PYTHON_CHOICES.items() if using in programs)
        checks = [python_check(project, kind, using)]
    if not checks:
        problems = "".join(f" {problem}." for problem in project.problems)
        raise ToolError(
            f"Found no way to run {'checks' if check == 'all' else check} in {project.place.name}."
            f"{problems} Looked for {_LOOKED_FOR}. shell_run runs any other command."
        )
    verdicts = []
    for each in checks:
        verdicts.append(verdict_of(project, each, timeout))
        if stop_on_failure and verdicts[-1].state in ("failed", "timed out"):
            break
    if all(verdict.state == "not run" for verdict in verdicts):
        raise ToolError("\n".join(verdict.heading for verdict in verdicts))
    lines = [*(each.heading for each in verdicts), *(each.failures for each in verdicts)]
    passed = all(verdict.state == "passed" for verdict in verdicts)
    data = {"passed": passed, "checks": [asdict(verdict) for verdict in verdicts]}
    return Result("\n".join(filter(None, lines)), data)


def verdict_of(project: Project, check: Check, timeout: float | None = None) -> Verdict:
    name, *arguments = check.command
    try:
        program = (python_program if check.is_python else other_program)(project, name)
    except Missing as missing:
        if name == "pytest" and _has_only_test_cases(project):
            return verdict_of(project, python_check(project, "tests", "unittest"), timeout)
        return Verdict(check.kind, check.name, "not run", str(missing))
    done = run_in(project, [*program, *arguments], timeout)
    output = f"{done.stdout}\n{done.stderr}".replace(f"{project.folder}/", "")
    summary = " ".join([tally(output), *done.notes]).strip()
    verdict = Verdict(check.kind, check.name, "passed", summary)
    if check.is_python and _NO_TESTS.search(output) and done.exit_code in (0, 5):
        return replace(verdict, state="not run", summary="It found no tests.")
    if done.ok and not (name == "cargo" and check.kind == "lint" and "warning: " in output):
        return verdict
    state: Literal["failed", "timed out"] = "timed out" if done.timed_out else "failed"
    return replace(verdict, state=state, failures=only_failures(output))


def _has_only_test_cases(project: Project) -> bool:
    """Whether unittest can stand in for pytest, without passing over any test in silence."""
    names = (file.path for file in project.files if TEST_FILE.fullmatch(file.path.name))
    texts = (project.text_of(str(name)) for name in names)
    return not any(
        re.search(r"(?m)^(import pytest|(async )?def test|class Test\w*:)", each) for each in texts
    )
