"""HTTP throughput beside mcpo, and a mixed load: uv run python benchmarks/server.py"""

import asyncio
import json
import os
import socket
import statistics
import subprocess
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import cycle
from pathlib import Path
from typing import NamedTuple

import psutil
from harness import TOOLCRIB, print_row, python_peer, reference_filesystem, scratch_root

TOKEN = "benchmark-token-0123456789"
MIXED_CLIENTS, MIXED_SECONDS = 200, 60


class Server(NamedTuple):
    port: int
    pid: int


def http_request(method: str, path: str, body: object = None) -> bytes:
    payload = json.dumps(body).encode() if body is not None else b""
    head = (
        f"{method} {path} HTTP/1.1\r\nHost: 127.0.0.1\r\nAuthorization: Bearer {TOKEN}\r\n"
        "Content-Type: application/json\r\nAccept: application/json, text/event-stream\r\n"
        f"Content-Length: {len(payload)}\r\n\r\n"
    )
    return head.encode() + payload


async def client(port: int, request: bytes, seconds: float) -> list[tuple[int, float]]:
    """One keep-alive connection. Returns each reply's status and time."""
    reader, writer = await asyncio.open_connection("127.0.0.1", port)
    replies, deadline = [], time.perf_counter() + seconds
    while (started := time.perf_counter()) < deadline:
        writer.write(request)
        head = (await reader.readuntil(b"\r\n\r\n")).lower()
        await reader.readexactly(int(head.partition(b"content-length:")[2].split()[0]))
        replies.append((int(head[9:12]), time.perf_counter() - started))
    writer.close()
    return replies


def load(port: int, requests: Sequence[bytes], seconds: float) -> list[list[tuple[int, float]]]:
    async def together() -> list[list[tuple[int, float]]]:
        return await asyncio.gather(*(client(port, request, seconds) for request in requests))

    return asyncio.run(together())


@contextmanager
def serving(before_port: list[str | Path], after_port: Sequence[str] = ()) -> Iterator[Server]:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    quiet = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)
    process = subprocess.Popen([*before_port, "--port", str(port), *after_port], **quiet)
    try:
        while process.poll() is None and not is_listening(port):
            time.sleep(0.1)
        yield Server(port, process.pid)
    finally:
        process.terminate()
        process.wait()


def is_listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def processor_seconds(server: Server) -> float:
    process = psutil.Process(server.pid)
    return sum(sum(each.cpu_times()[:2]) for each in (process, *process.children(recursive=True)))


def timed_reads(server: Server, request: bytes) -> tuple[float, float]:
    """Reads a second, and the server's processor milliseconds for each."""
    before = processor_seconds(server)
    statuses = [status for replies in load(server.port, [request] * 16, 2) for status, _ in replies]
    assert set(statuses) == {200}, Counter(statuses)
    return len(statuses) / 2, (processor_seconds(server) - before) * 1000 / len(statuses)


def compare_reads(contenders: dict[str, tuple[Server, bytes]]) -> None:
    """They take turns, so that other load on the machine falls on all alike."""
    rounds = [[timed_reads(*each) for each in contenders.values()] for _ in range(5)]
    print_row("2 KB reads, 16 clients", "a second", "processor ms each")
    for name, figures in zip(contenders, zip(*rounds, strict=True), strict=True):
        print_row(name, *map(statistics.median, zip(*figures, strict=True)))


def mixed_load(port: int) -> None:
    read = {"name": "file_read", "arguments": {"path": "small.txt"}}
    kinds = cycle(
        [
            ("/tools/file_read", read["arguments"]),
            ("/mcp", {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": read}),
            ("/tools/file_search", {"text": "lazy dog"}),
            ("/tools/file_list", {}),
            ("/file/read_safe", {"repository": "root", "path": "small.txt"}),
            ("/tools/file_write", {"path": "log.txt", "content": "a line\n", "append": True}),
        ]
    )
    requests = [http_request("POST", *next(kinds)) for _ in range(MIXED_CLIENTS)]
    health, *others = load(port, [http_request("GET", "/health"), *requests], MIXED_SECONDS)
    statuses = Counter(status for replies in others for status, _ in replies)
    times = sorted(seconds * 1000 for _, seconds in health)
    print_row(f"{MIXED_CLIENTS} mixed clients, replies by status", dict(statuses))
    print_row("/health meanwhile, median and worst ms", statistics.median(times), times[-1])


def main() -> None:
    os.environ["TOOLCRIB_TOKEN"] = TOKEN
    mcpo = python_peer("mcpo", "mcpo==0.0.20", "fastapi==0.128.8", "mcp<2") / "mcpo"
    with scratch_root() as root:
        (small := root / "small.txt").write_text("The quick brown fox and the lazy dog.\n" * 54)
        read = {"path": str(small)}
        with (
            serving([mcpo, "--host", "127.0.0.1"], ["--", *reference_filesystem(root)]) as peer,
            serving([*TOOLCRIB, "serve", "--root", root]) as ours,
        ):
            in_repository = {"repository": "root", "path": small.name}
            compare_reads(
                {
                    "mcpo": (peer, http_request("POST", "/read_text_file", read)),
                    "REST": (ours, http_request("POST", "/tools/file_read", read)),
                    "bridge": (ours, http_request("POST", "/file/read_safe", in_repository)),
                }
            )
            mixed_load(ours.port)


if __name__ == "__main__":
    main()
