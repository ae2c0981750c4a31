"""What the benchmarks share: the peers, a bare MCP client, and a clock."""

import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from typing import Any

import platformdirs

TOOLCRIB = [sys.executable, "-m", "toolcrib"]
PEERS = platformdirs.user_cache_path("toolcrib", False) / "peers"
_HANDSHAKE = {
    "protocolVersion": "2025-06-18",
    "capabilities": {},
    "clientInfo": {"name": "benchmark", "version": "1"},
}

# Installed programs start from cached bytecode, so the timed ones must too.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)


def node_peer(package: str, version: str) -> list[str]:
    """The command that starts a peer from npm, which is installed on first use."""
    prefix = PEERS / package.replace("/", "-")
    script = prefix / "node_modules" / package / "dist/index.js"
    if not script.exists():
        install = ["install", "--silent", "--ignore-scripts", "--prefix", prefix]
        subprocess.run([shutil.which("npm") or "npm", *install, f"{package}@{version}"], check=True)
    return ["node", str(script)]


def python_peer(name: str, *requirements: str) -> Path:
    """The folder of a peer's programs, in an environment of its own."""
    if not (PEERS / name).exists():
        subprocess.run(["uv", "venv", "--quiet", PEERS / name], check=True)
        install = ["uv", "pip", "install", "--quiet", "--python", PEERS / name]
        subprocess.run([*install, *requirements], check=True)
    return PEERS / name / ("Scripts" if os.name == "nt" else "bin")


def reference_filesystem(root: Path) -> list[str]:
    return [*node_peer("@modelcontextprotocol/server-filesystem", "2026.8.31"), str(root)]


@contextmanager
def scratch_root() -> Iterator[Path]:
    """An empty workspace, with toolcrib's state beside it."""
    with tempfile.TemporaryDirectory() as folder:
        os.environ["TOOLCRIB_HOME"] = str(Path(folder, "state"))
        root = Path(folder, "root").resolve()
        root.mkdir()
        yield root


class McpProcess:
    """JSON-RPC over stdio with no SDK, so that the client's own cost stays out of the figures."""

    def __init__(self, command: Sequence[str | Path], **how: Any) -> None:
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
        self.process = subprocess.Popen(command, **pipes, **how)
        self._numbers = count(1)
        self.request("initialize", _HANDSHAKE)
        self._send({"method": "notifications/initialized"})

    def request(self, method: str, params: dict[str, Any]) -> dict[str, Any]:
        number = next(self._numbers)
        self._send({"id": number, "method": method, "params": params})
        for line in self.process.stdout:
            # One peer lets npm print to the same pipe.
            if line.startswith(b"{") and (message := json.loads(line)).get("id") == number:
                return message["result"]
        raise RuntimeError("The server has ended.")

    def call(self, tool: str, /, **arguments: Any) -> str:
        result = self.request("tools/call", {"name": tool, "arguments": arguments})
        text = "".join(part.get("text", "") for part in result["content"])
        if result.get("isError"):
            raise RuntimeError(text)
        return text

    def peak_mebibytes(self) -> float:
        """Linux only."""
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(status.partition("VmHWM:")[2].split()[0]) / 1024

    def _send(self, message: dict[str, Any]) -> None:
        self.process.stdin.write(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")
        self.process.stdin.flush()

    def __enter__(self) -> "McpProcess":
        return self

    def __exit__(self, *_: object) -> None:
        self.process.kill()
        self.process.communicate()


def toolcrib_mcp(root: Path, *flags: str) -> McpProcess:
    return McpProcess([*TOOLCRIB, "mcp", "--root", str(root), *flags])


@contextmanager
def model_server(model: str, context_tokens: int) -> Iterator[str]:
    """The URL of `model`, which is one already, or a GGUF file for the embedded engine."""
    if not model.endswith(".gguf"):
        yield model
        return
    from toolcrib.models.engine import embedded_engine

    with embedded_engine(Path(model).expanduser(), context_tokens) as info:
        os.environ["TOOLCRIB_MODEL_API_KEY"] = info.api_key
        yield info.url


def median_milliseconds(action: Callable[[], object], runs: int) -> float:
    times = []
    for _ in range(runs):
        started = time.perf_counter()
        action()
        times.append((time.perf_counter() - started) * 1000)
    return statistics.median(times)


def taking_turns(*actions: Callable[[], object], rounds: int, runs: int = 1) -> list[float]:
    """Median milliseconds, with other load on the machine falling on each alike."""
    times = [[median_milliseconds(action, runs) for action in actions] for _ in range(rounds)]
    return [statistics.median(each) for each in zip(*times, strict=True)]


def print_row(*cells: object) -> None:
    """A row of a Markdown table."""
    texts = (f"{cell:,.2f}" if isinstance(cell, float) else str(cell) for cell in cells)
    print("|", " | ".join(texts), "|", flush=True)
