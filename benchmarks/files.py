"""Name and content search beside the peers: uv run python benchmarks/files.py"""

import os
import shutil
import subprocess
import sysconfig
from functools import partial
from pathlib import Path

from harness import (
    TOOLCRIB,
    McpProcess,
    median_milliseconds,
    print_row,
    reference_filesystem,
    scratch_root,
    toolcrib_mcp,
)

GLOB = "*parser*.py"
SEARCHES = [("ThreadPoolExecutor", False), ("pickle_protocol", False), (r"class \w+Executor", True)]
RUNS = 7


def link_or_copy(source: str, target: str) -> None:
    try:
        os.link(source, target)
    except OSError:
        shutil.copy(source, target)


def build_tree(root: Path) -> None:
    """The standard library and this environment's packages, with nothing that git would ignore."""
    left_out = shutil.ignore_patterns("__pycache__", "site-packages", "node_modules", ".gitignore")
    for name in ("stdlib", "purelib"):
        source = sysconfig.get_paths()[name]
        shutil.copytree(source, root / name, ignore=left_out, copy_function=link_or_copy)
    sizes = [path.stat().st_size for path in root.rglob("*") if path.is_file()]
    print(f"{len(sizes):,} files, {sum(sizes) / 2**20:,.0f} MiB")


def ripgrep_milliseconds(root: Path, text: str, regex: bool) -> float:
    command = ["rg", "--ignore-case", "--line-number", *["--fixed-strings"] * (not regex), text]
    run = partial(subprocess.run, [*command, root], capture_output=True)
    return median_milliseconds(run, RUNS)


def main() -> None:
    with scratch_root() as root:
        build_tree(root)
        no_programs = {**os.environ, "PATH": ""}
        with (
            toolcrib_mcp(root) as ours,
            McpProcess([*TOOLCRIB, "mcp", "--root", str(root)], env=no_programs) as ours_alone,
            McpProcess(reference_filesystem(root)) as reference,
        ):
            find = partial(median_milliseconds, partial(ours.call, "file_find", pattern=GLOB), RUNS)
            search = partial(reference.call, "search_files", path=str(root), pattern=f"**/{GLOB}")
            peer = median_milliseconds(search, 3)
            print_row("Name search", "toolcrib, ms", "Reference server, ms", "Times faster")
            plain = find()
            print_row(GLOB, plain, peer, peer / plain)
            (root / ".gitignore").write_text("*.tmp\n")
            by_rules = find()
            (root / ".gitignore").unlink()
            print_row("The same, under a .gitignore", by_rules, peer, peer / by_rules)
            print_row("Content search", "toolcrib, ms", "Without rg, ms", "ripgrep, ms", "Ratio")
            for text, regex in SEARCHES:
                calls = [
                    partial(server.call, "file_search", text=text, regex=regex)
                    for server in (ours, ours_alone)
                ]
                helped, alone = (median_milliseconds(call, RUNS) for call in calls)
                peer = ripgrep_milliseconds(root, text, regex) if shutil.which("rg") else None
                print_row(text, helped, alone, peer or "no rg", helped / peer if peer else "")


if __name__ == "__main__":
    main()
