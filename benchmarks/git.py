"""Status, log and diff over MCP beside mcp-server-git: uv run python benchmarks/git.py"""

import subprocess
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from harness import (
    McpProcess,
    median_milliseconds,
    print_row,
    python_peer,
    scratch_root,
    taking_turns,
    toolcrib_mcp,
)

SIZES = {"small": (50, 30), "large": (20_000, 5000)}
"""Files and commits."""
CHANGED_FILES = 3
RUNS = 31


def name_of(number: int) -> str:
    return f"src/part{number // 100}/module{number}.py"


def content(version: int) -> str:
    return "".join(f"value_{line} = {version if line == 10 else line}\n" for line in range(20))


def history(files: int, commits: int) -> Iterator[str]:
    """For git fast-import: a commit of every file, and then commits of one each."""
    for number in range(commits):
        message = f"Change module {number % files}"
        yield "commit refs/heads/main\n"
        yield f"committer A <a@example.org> {1_700_000_000 + number} +0000\n"
        yield f"data {len(message)}\n{message}\n"
        for each in [number % files] if number else range(files):
            text = f"# {each}\n{content(number)}"
            yield f"M 644 inline {name_of(each)}\ndata {len(text)}\n{text}\n"


def build_repository(root: Path, files: int, commits: int) -> None:
    git = partial(subprocess.run, cwd=root, check=True)
    git(["git", "init", "--quiet", "--initial-branch=main"])
    git(["git", "fast-import", "--quiet"], input="".join(history(files, commits)).encode())
    git(["git", "reset", "--quiet", "--hard"])
    time.sleep(1.1)  # Git reads a file anew for as long as it is as young as the index.
    git(["git", "update-index", "--refresh"])
    for number in range(CHANGED_FILES):
        (root / name_of(number)).write_text(f"# {number}\n{content(-1)}")
    (root / "notes.txt").write_text("new\n")


def compare(size: str, root: Path, ours: McpProcess, peer: McpProcess) -> None:
    cases = {
        "git_status": ({}, ["status"]),
        "git_log": ({"max_count": 10}, ["log", "-10"]),
        "git_diff": ({"target": "HEAD"}, ["diff", "HEAD"]),
    }
    for tool, (arguments, words) in cases.items():
        our_call = partial(ours.call, tool)
        their_call = partial(peer.call, tool, repo_path=str(root), **arguments)
        bare = partial(subprocess.run, ["git", *words], cwd=root, capture_output=True)
        first = [median_milliseconds(call, 1) for call in (our_call, their_call)]
        lengths = [len(call()) for call in (our_call, their_call)]
        times = taking_turns(our_call, their_call, bare, rounds=RUNS)
        print_row(size, tool, *times, *first, *lengths)


def main() -> None:
    program = python_peer("mcp-server-git", "mcp-server-git==2026.10.19") / "mcp-server-git"
    times = ("toolcrib, ms", "Peer, ms", "Bare git, ms", "First call, ms", "Peer's first, ms")
    print_row("Repository", "Tool", *times, "Characters", "Peer's characters")
    for size, (files, commits) in SIZES.items():
        with scratch_root() as root:
            build_repository(root, files, commits)
            with toolcrib_mcp(root) as ours, McpProcess([program, "--repository", root]) as peer:
                compare(size, root, ours, peer)


if __name__ == "__main__":
    main()
