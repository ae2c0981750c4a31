"""A PDF beside the peers, and a 1 GB log, over MCP: uv run python benchmarks/documents.py

Linux only. Desktop Commander needs Node 22, which micromamba installs, and runs with no network.
"""

import json
import os
import random
import shutil
import statistics
import subprocess
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from fpdf import FPDF
from harness import (
    PEERS,
    TOOLCRIB,
    McpProcess,
    median_milliseconds,
    node_peer,
    print_row,
    python_peer,
    scratch_root,
    toolcrib_mcp,
)

WORDS = "the committee reviewed each budget item and agreed on a schedule for northern works"
FACT = "The warranty on the boiler lasts seven years."


def write_pdf(path: Path, pages: int) -> None:
    chance, document = random.Random(pages), FPDF()
    document.set_font("helvetica", size=10)
    for page in range(1, pages + 1):
        document.add_page()
        for line in range(45):
            text = " ".join(chance.choices(WORDS.split(), k=14))
            document.text(12, 15 + 6 * line, FACT if (page, line) == (pages, 20) else text)
    document.output(str(path))


def write_log(path: Path) -> int:
    """Every line has an id of its own. Returns how many lines there are."""
    chance = random.Random(1)
    template = "".join(
        f"2026-03-14 09:{line // 200:02}:{line % 60:02} {chance.choice(['INFO', 'WARN'])} "
        f"worker-{line % 16} request=r@x{line} {' '.join(chance.choices(WORDS.split(), k=5))} "
        f"in {chance.randrange(900)} ms\n"
        for line in range(10_000)
    ).encode()
    with path.open("wb") as log:
        batch = 0
        while log.tell() < 1_000_000_000:
            log.write(template.replace(b"@", b"%d" % batch))
            batch += 1
        log.write(f"{FACT}\n".encode())
    return batch * 10_000


def desktop_commander(home: Path) -> list[str]:
    """It reads only within its home folder."""
    node = PEERS / "node22/bin/node"
    if not node.exists():
        create = ["micromamba", "create", "-qy", "-p", node.parents[1], "-c", "conda-forge"]
        subprocess.run([*create, "nodejs=22"], check=True)
    settings = home / ".claude-server-commander/config.json"
    settings.parent.mkdir()
    settings.write_text(json.dumps({"telemetryEnabled": False}))
    script = node_peer("@wonderwhy-er/desktop-commander", "0.2.52")[1]
    quiet = ["env", f"HOME={home}", "DESKTOP_COMMANDER_DISABLE_TELEMETRY=1"]
    return ["unshare", "-rn", *quiet, str(node), script, "--no-onboarding"]


def timed(read: Callable[[], str], expected: str) -> float:
    started = time.perf_counter()
    text = read()
    elapsed = (time.perf_counter() - started) * 1000
    if expected not in " ".join(text.split()):
        raise RuntimeError(f"{expected!r} is missing from {text[:300]!r}")
    return elapsed


def pdf_rows(root: Path) -> None:
    pdf = root / "report.pdf"
    write_pdf(pdf, 100)
    cache = Path(os.environ["TOOLCRIB_HOME"], "text-cache")

    def row(name: str, server: McpProcess, read: Callable, expected: str, runs: int = 5) -> None:
        times = []
        with server:
            for _ in range(1 + runs):
                shutil.rmtree(cache, ignore_errors=True)
                times.append(timed(partial(read, server), expected))
            again = timed(partial(read, server), expected) if "toolcrib" in name else "no cache"
        print_row(name, times[0], statistics.median(times[1:]) if runs else "not run", again)

    def ours(server: McpProcess, **arguments: str) -> str:
        return server.call("file_read", path=str(pdf), **arguments)

    def commander(server: McpProcess) -> str:
        return server.call("read_file", path=str(pdf))

    def markitdown(server: McpProcess) -> str:
        return server.call("convert_to_markdown", uri=pdf.as_uri())

    print_row("100-page PDF", "First call of a process, ms", "Later, uncached, ms", "Cached, ms")
    roomy = {**os.environ, "TOOLCRIB_RESULT_TOKENS": "1000000"}
    whole = McpProcess([*TOOLCRIB, "mcp", "--root", str(root)], env=roomy)
    row("toolcrib, all the text", whole, ours, FACT)
    row("toolcrib, a question", toolcrib_mcp(root), partial(ours, about="warranty"), FACT)
    row("toolcrib, the start (default)", toolcrib_mcp(root), ours, "100 pages")
    row("Desktop Commander", McpProcess(desktop_commander(root)), commander, FACT)
    programs = python_peer("markitdown-mcp", "markitdown-mcp", "markitdown==0.1.10")
    row("markitdown", McpProcess([programs / "markitdown-mcp"]), markitdown, FACT, runs=0)


def large_rows(root: Path) -> None:
    write_pdf(root / "long.pdf", 1000)
    late = write_log(root / "big.log") - 5000
    print_row("Large files", "ms", "Peak MiB so far")

    def row(name: str, expected: str, path: str = "big.log", **arguments: object) -> None:
        elapsed = timed(partial(server.call, "file_read", path=path, **arguments), expected)
        print_row(name, elapsed, server.peak_mebibytes())

    with toolcrib_mcp(root) as server:
        row("1 GB log, first page, first call of a process", "r0x0")
        first_page = partial(server.call, "file_read", path="big.log")
        print_row("first page, median", median_milliseconds(first_page, 21), "")
        row("last 10 lines", FACT, offset=-10)
        row("a late line, first time", "x4999 ", offset=late)
        row("another late line", "x3999 ", offset=late - 1000)
        row("first question", FACT, about="How long is the warranty?")
        row("second question", "r700x123 ", about="Which worker took request r700x123?")
        row("1,000-page PDF, first question", FACT, "long.pdf", about="How long is the warranty?")
        row("second question", FACT, "long.pdf", about="boiler")
    with toolcrib_mcp(root) as server:
        row("1,000-page PDF, question from a new process", FACT, "long.pdf", about="seven years")
        row("1 GB log, question from a new process", "r31x77 ", about="request r31x77")
        with (root / "big.log").open("a") as log:
            log.write("The pump was replaced.\n")
        row("question after the log has grown", "pump was", about="pump")


if __name__ == "__main__":
    with scratch_root() as folder:
        pdf_rows(folder)
        large_rows(folder)
