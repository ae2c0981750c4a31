"""The ways to carry out a request. Each gives its answer, its steps and its tokens."""

import json
import subprocess
import sys
import time
from contextlib import ExitStack
from functools import partial
from pathlib import Path

from harness import TOOLCRIB, McpProcess, python_peer, reference_filesystem, toolcrib_mcp

from everyday.plain_loop import run_loop
from everyday.without import AIDS


def _ask(program, model_url, root, site, request):
    started = time.perf_counter()
    command = [*program, "ask", request, "--json", "--model-url", model_url]
    done = subprocess.run(
        command, cwd=root, stdin=subprocess.DEVNULL, capture_output=True, text=True
    )
    seconds = time.perf_counter() - started
    if done.returncode:
        return {
            "answer": f"[error] {done.stderr[-400:]}",
            "steps": [],
            "tokens": 0,
            "seconds": seconds,
        }
    report = json.loads(done.stdout)
    return {**report, "tokens": sum(report["usage"].values()), "seconds": seconds}


def _reference_servers(root, site):
    peers = python_peer("reference", "mcp-server-fetch==2026.10.10", "mcp-server-git==2026.10.10")
    yield McpProcess(reference_filesystem(root))
    yield McpProcess([peers / "mcp-server-fetch", "--allow-private-ips", "--ignore-robots-txt"])
    yield McpProcess([peers / "mcp-server-git", "-r", root], cwd=root)


def _toolcrib_server(root, site):
    yield toolcrib_mcp(root, "--allow-host", site.removeprefix("http://"))


def _host(start_servers, calls, model_url, root, site, request):
    with ExitStack() as stack:
        servers = [stack.enter_context(server) for server in start_servers(root, site)]
        started = time.perf_counter()  # A host keeps its servers running.
        report = run_loop(model_url, servers, site, request, calls)
        return {**report, "seconds": time.perf_counter() - started}


_WITHOUT = [sys.executable, str(Path(__file__).with_name("without.py"))]
CONTENDERS = {
    "ask": partial(_ask, TOOLCRIB),
    "reference": partial(_host, _reference_servers, 1),
    "reference-5-calls": partial(_host, _reference_servers, 5),
    "mcp": partial(_host, _toolcrib_server, 1),
    "mcp-5-calls": partial(_host, _toolcrib_server, 5),
    **{f"without-{aid}": partial(_ask, [*_WITHOUT, aid]) for aid in AIDS},
}
