"""Start-up, memory and one read, beside the peers: uv run python benchmarks/doors.py"""

import json
import subprocess
import sys
from contextlib import ExitStack
from functools import partial
from pathlib import Path

from harness import (
    TOOLCRIB,
    McpProcess,
    median_milliseconds,
    print_row,
    reference_filesystem,
    scratch_root,
    taking_turns,
)

from toolcrib.models.engine import embedded_engine
from toolcrib.models.http import server_client
from toolcrib.models.hub import ModelShelf
from toolcrib.settings import load_settings

LINE = "The quick brown fox jumps over the lazy dog again.\n"


def real_token_counts(texts: list[str]) -> list[int]:
    path = ModelShelf.of(load_settings()).get("HuggingFaceTB/SmolLM2-135M-Instruct", print)
    with embedded_engine(path, 1024) as info, server_client(info.url, info.api_key, 30) as http:
        url = info.url.replace("/v1", "/tokenize")
        return [len(http.post(url, json={"content": text}).json()["tokens"]) for text in texts]


def tool_list(command: list[str]) -> str:
    with McpProcess(command) as server:
        tools = server.request("tools/list", {})["tools"]
    shown = [
        {key: tool.get(key) for key in ("name", "description", "inputSchema")} for tool in tools
    ]
    return json.dumps(shown, separators=(",", ":"))


def time_reads(servers: list[tuple[list[str], str]], small: Path, large: Path) -> list[list[float]]:
    """Each server's small read, its memory after that, and its large read."""
    with ExitStack() as stack:
        running = [(stack.enter_context(McpProcess(command)), tool) for command, tool in servers]

        def reads(file: Path) -> list[partial[str]]:
            return [partial(server.call, tool, path=str(file)) for server, tool in running]

        quick = taking_turns(*reads(small), rounds=10, runs=50)
        memory = [server.peak_mebibytes() for server, _ in running]
        return [quick, memory, taking_turns(*reads(large), rounds=5)]


def main() -> None:
    with scratch_root() as root:
        small, large = root / "small.txt", root / "large.txt"
        small.write_text(LINE * 40)
        large.write_text(LINE * 200_000)
        bare = [sys.executable, str(Path(__file__).with_name("bare_server.py"))]
        servers = {
            "toolcrib": ([*TOOLCRIB, "mcp", "--root", str(root)], "file_read"),
            "Bare SDK server": (bare, "read"),
            "Reference filesystem server": (reference_filesystem(root), "read_text_file"),
        }
        tokens = real_token_counts([tool_list(command) for command, _ in servers.values()])
        print_row("Server", "List, tokens", "Start, ms", "2 KB, ms", "MiB", "10 MB, ms")
        starts = taking_turns(*(partial(tool_list, each) for each, _ in servers.values()), rounds=7)
        reads = time_reads(list(servers.values()), small, large)
        for row in zip(servers, tokens, starts, *reads, strict=True):
            print_row(*row)
        once = [*TOOLCRIB, "call", "file_read", f"path={small}", "--root", str(root)]
        run = partial(subprocess.run, once, check=True, capture_output=True)
        print_row("toolcrib call file_read, ms", median_milliseconds(run, 11))


if __name__ == "__main__":
    main()
