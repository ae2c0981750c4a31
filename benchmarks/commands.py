"""A sandboxed, undoable command on a running MCP server, beside the same line in a bare shell.

The targets: `echo hi` takes at most 10x `sh -c`, in a small folder and in 20,000 files alike, and
a command that writes adds at most 10x `git status` there. Calls come 80 ms apart, which is quicker
than any model writes them; one column has no pause. The first sandbox's first call copies the tree,
and the second's finds that copy.
"""

import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from itertools import count
from pathlib import Path

from harness import print_row, scratch_root, toolcrib_mcp

from toolcrib.guard.sandbox.choosing import working_sandbox

RUNS = 30
PAUSE_SECONDS = 0.08
SANDBOXES = ("bubblewrap", "landlock", "seatbelt")


def make_repository(root: Path, files: int) -> None:
    for number in range(files):
        folder = root / f"package{number // 2000}" / f"part{number // 50}"
        folder.mkdir(parents=True, exist_ok=True)
        (folder / f"module{number}.py").write_text(f"VALUE = {number}\n" * 40)
    author = ["-c", "user.name=Benchmark", "-c", "user.email=benchmark@example.org"]
    # Files above the threshold go straight into one pack, as they are in a clone.
    packed = ["-c", "core.bigFileThreshold=1", "-c", "gc.auto=0"]
    for words in (["init", "-q"], ["add", "-A"], ["commit", "-qm", "Start"]):
        subprocess.run(["git", *packed, *author, *words], cwd=root, check=True)


def in_turns(
    runs: int, *actions: Callable[[], object], pause: float = PAUSE_SECONDS
) -> list[float]:
    """Median milliseconds. Taking turns gives each action the same share of the machine's noise."""
    times: list[list[float]] = [[] for _ in actions]
    for _ in range(runs):
        for action, taken in zip(actions, times, strict=True):
            time.sleep(pause)
            started = time.perf_counter()
            action()
            taken.append((time.perf_counter() - started) * 1000)
    return [statistics.median(taken) for taken in times]


def measure(root: Path, files: int, sandbox: str) -> None:
    os.environ["TOOLCRIB_SANDBOX"] = sandbox
    numbers = count()

    def bare(*words: str) -> None:
        subprocess.run(words, cwd=root, capture_output=True, check=True)

    with toolcrib_mcp(root, "--profile", "full") as server:

        def run(line: str) -> str:
            return server.call("shell_run", command=line)

        def write() -> None:
            assert "out.txt" in run(f"echo {sandbox} {next(numbers)} > out.txt")

        [first] = in_turns(1, lambda: run("echo hi"))
        echoes = (lambda: bare("sh", "-c", "echo hi"), lambda: run("echo hi"))
        shell, reading = in_turns(RUNS, *echoes)
        shell_in_burst, in_burst = in_turns(RUNS, *echoes, pause=0)
        status, writing = in_turns(RUNS // 3, lambda: bare("git", "status"), write)
    added = (writing - reading) / status
    ratios = (reading / shell, in_burst / shell_in_burst)
    print_row(sandbox, files, first, shell, reading, *ratios, status, writing, added)


def main() -> None:
    headings = ("Sandbox", "Files", "First call, ms", "sh -c, ms", "echo hi, ms", "x sh -c")
    print_row(*headings, "With no pause", "git status, ms", "Writing, ms", "Added, x git status")
    print_row(*["---"] * 10)
    for files in map(int, sys.argv[1:] or ("20", "20000")):
        with scratch_root() as root:
            make_repository(root, files)
            for sandbox in filter(working_sandbox, SANDBOXES):
                measure(root, files, sandbox)


if __name__ == "__main__":
    main()
