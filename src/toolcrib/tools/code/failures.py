"""Cuts a test runner's or compiler's output down to what went wrong."""

import re

_COLOUR = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]")
# What runners print about tests that passed, about their own progress, and about their insides.
_NOISE = re.compile(
    r"""
      [.sxXFE]+ \s* (\[ \s* \d+% \])?                               # pytest, unittest
    | \S+\.py \ [.sxXFE]+ \s* \[ \s* \d+% \] | .* \ PASSED (\s+ \[.*)?
    | [-=]{10,} | =+ \ (FAILURES|ERRORS|test\ session\ starts) \ =+ | \s* [~^]+ | \s*
    | test \ .* \ \.\.\. \ (ok|ignored) | running \ \d+ \ tests?     # cargo
    | \s+ (Compiling|Checking|Finished|Running|Doc-tests|Locking) \ .*
    | test\ result:\ ok\..* | note:\ run\ with\ `RUST_BACKTRACE.*
    | (ok\s|\?\s.*no\ test\ files|===\ RUN|\s*---\ PASS|PASS\b).*   # go, jest
    | \s* [✓✔√] \ .* | \s* ok \ \d+ \ .* | \s* \#\ Subtest:.*        # mocha, vitest, TAP
    | TAP\ version\ \d+ | \s* (1\.\.\d+|---|\.\.\.) | \s* (\#\ )? duration_ms:? \ .*
    | \s* (type|failureType):\ '\w+' | \#\ (suites|cancelled|skipped|todo)\ 0
    | \s+ .* \(?node:(internal/|async_hooks).* | >\ .+@\S+\ \S+       # node, npm
    | \[INFO\] .* | make(\[\d+\])?:\ (Entering|Leaving) .*           # maven, make
    """,
    re.VERBOSE,
)
_TALLY = re.compile(r"\b\d+ (passed|passing|examples?)\b|^Ran \d+ test|^# pass \d|^Tests run:")
_LONGEST_LINE = 500


def _lines(output: str) -> list[str]:
    lines = _COLOUR.sub("", output).splitlines()
    return [line[:_LONGEST_LINE].rstrip() + "…" * (len(line) > _LONGEST_LINE) for line in lines]


def only_failures(output: str) -> str:
    kept = (line for line in _lines(output) if not _NOISE.fullmatch(line))
    # Rules that fill a line cost a token for every few characters.
    return "\n".join(re.sub(r"([_=-])\1{5,}", r"\1\1", line) for line in kept)


def tally(output: str) -> str:
    """The runner's own count of the tests, leaving out suites that had none."""
    lines = (line.strip("=# ") for line in _lines(output) if _TALLY.search(line))
    return "; ".join([line for line in lines if not re.search(r"\b0 passed", line)][-3:])
