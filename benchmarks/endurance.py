"""Whether work survives kill -9, several processes on one store, and a long life. POSIX only.

python benchmarks/endurance.py [kills] [shared] [soak] [--kills 200] [--calls 10000] [--seed 1]
"""

import argparse
import importlib
import multiprocessing
import os
import random
import re
import socket
import sqlite3
import sys
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager, suppress
from itertools import count, cycle, islice
from pathlib import Path
from typing import Any

import httpx2
import psutil
from harness import McpProcess, print_row, scratch_root, toolcrib_mcp

from toolcrib.doors.cli.main import main as toolcrib
from toolcrib.tools import built_in_catalogue

TOKEN = "endurance-0123456789abcdef"
CHUNK_BYTES = 300_000
UPLOAD = random.Random(0).randbytes(4 * CHUNK_BYTES)
LINES = 5000
LONGEST_LIFE_SECONDS = 0.4
PROCESSES, CHANGES_EACH = 4, 50
Check = Callable[["Server"], None]


class Server:
    """`toolcrib serve`, forked so that hundreds of starts don't each import everything."""

    def __init__(self, root: Path) -> None:
        log = root.with_name("serve.log")
        log.write_text("")
        self.process = multiprocessing.get_context("fork").Process(target=_serve, args=(root, log))
        self.process.start()
        while not (announced := re.search(r"serving (http://\S+)\n", log.read_text())):
            assert self.process.is_alive(), f"No start: {log.read_text()[-1000:]}"
            time.sleep(0.01)
        self.http = httpx2.Client(
            base_url=announced[1],
            headers={"Authorization": f"Bearer {TOKEN}"},
            trust_env=False,
            verify=False,
            timeout=60,
        )
        self.http.get("/health").raise_for_status()

    def call(self, tool: str, /, **arguments: Any) -> None:
        reply = self.http.post(f"/tools/{tool}", json=arguments).json()
        assert reply["ok"], reply["text"]

    def chunks(self, route: str, **fields: Any) -> dict[str, Any]:
        return self.http.post(f"/chunk/{route}", json=fields).raise_for_status().json()

    def undo_everything(self) -> None:
        while (reply := self.http.post("/tools/file_undo", json={}).json())["ok"]:
            pass
        assert "nothing to undo" in reply["text"], reply["text"]

    def close(self) -> None:
        self.process.kill()
        self.process.join()
        self.http.close()


def _serve(root: Path, log: Path) -> None:
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    for stream in (1, 2):
        os.dup2(os.open(log, os.O_WRONLY | os.O_APPEND), stream)
    sys.argv = ["toolcrib", "serve", "--root", str(root), "--port", "0"]
    toolcrib()


@contextmanager
def killed_during(server: Server, seconds: float) -> Iterator[None]:
    """Around requests that go on until the server is dead."""
    timer = threading.Timer(seconds, server.process.kill)
    timer.start()
    with suppress(httpx2.TransportError):
        yield
    timer.join()


def fill(root: Path) -> None:
    for number in range(12):
        folder = root / f"folder{number % 3}"
        folder.mkdir(exist_ok=True)
        (folder / f"{number}.txt").write_text(f"File {number}, version 0.\n" * 200)
    (root / "count.txt").write_text("0\n" * LINES)
    (root / "log.txt").write_text("Start\n")


def contents(root: Path) -> dict[Path, bytes | None]:
    """Without the scratch files that a killed write may leave."""
    paths = (path for path in root.rglob("*") if not path.match(".toolcrib-*.tmp"))
    return {path: path.read_bytes() if path.is_file() else None for path in paths}


def change_files(server: Server, number: int) -> None:
    server.call("file_write", path="count.txt", content=f"{number}\n" * LINES, overwrite=True)
    versions = {"old": f"version {number - 1}", "new": f"version {number}"}
    server.call("file_edit", folder_list=["folder0"], all=True, **versions)
    server.call("file_write", path="log.txt", content=f"Line {number}\n", append=True)
    server.call("file_copy", path="folder1", to=f"copies/{number}")
    server.call("file_delete", path="folder1")
    server.call("file_move", path=f"copies/{number}", to="folder1")


def edits(server: Server, root: Path, seconds: float) -> Check:
    done = 0
    with killed_during(server, seconds):
        for number in count(1):
            change_files(server, number)
            done = number

    def check(_: Server) -> None:
        whole = [f"{number}\n" * LINES for number in (done, done + 1)]
        assert (root / "count.txt").read_text() in whole, "A write is torn or gone"
        assert (root / "log.txt").read_text().count("Line") >= done, "An append is gone"

    return check


def commands(server: Server, root: Path, seconds: float) -> Check:
    server.call("shell_run", command="true")
    line = "for f in folder*/*; do echo $$ > $f; sleep 0.005; done; rm -f log.txt; mkdir -p a/b"
    with killed_during(server, seconds):
        while True:
            server.call("shell_run", command=line)
    return lambda _: None


def uploads(server: Server, root: Path, seconds: float) -> Check:
    sessions: dict[str, str] = {}
    arrived: set[tuple[str, int]] = set()

    def send(server: Server, session: str, index: int) -> None:
        fields = {"session_id": session, "chunk_index": index}
        files = {"file": ("part", UPLOAD[index * CHUNK_BYTES :][:CHUNK_BYTES])}
        server.http.post("/chunk/upload", data=fields, files=files).raise_for_status()
        arrived.add((session, index))

    sizes = {"total_size": len(UPLOAD), "chunk_size": CHUNK_BYTES}
    with killed_during(server, seconds):
        for path in map("in/{}.bin".format, count()):
            started = server.chunks("init", repository=root.name, path=path, **sizes)
            sessions[path] = session = started["data"]["session_id"]
            for index in range(len(UPLOAD) // CHUNK_BYTES):
                send(server, session, index)
            server.chunks("complete", session_id=session)

    def check(server: Server) -> None:
        for path, session in sessions.items():
            status = server.http.post("/chunk/status", json={"session_id": session})
            if status.is_success:
                for index in status.json()["missing_chunks"]:
                    assert (session, index) not in arrived, "A chunk that had arrived is gone"
                    send(server, session, index)
                server.chunks("complete", session_id=session)
            assert (root / path).read_bytes() == UPLOAD, "An upload is damaged"

    return check


def undos(server: Server, root: Path, seconds: float) -> Check:
    change_files(server, 1)
    server.call("shell_run", command="rm -r folder2; echo File > folder2; mv folder0 folder9")
    with killed_during(server, seconds / 2):
        while True:
            reply = server.http.post("/tools/file_undo", json={}).json()
            if not reply["ok"]:
                change_files(server, 1)
    return lambda _: None


def require_sound_store() -> None:
    with closing(sqlite3.connect(Path(os.environ["TOOLCRIB_HOME"], "state.db"))) as database:
        assert database.execute("PRAGMA integrity_check").fetchall() == [("ok",)]


def kill_once(work: Callable[[Server, Path, float], Check], seconds: float) -> None:
    """What was confirmed must be there, and undoing everything must give the first files back."""
    with scratch_root() as root:
        fill(root)
        before = contents(root)
        with closing(Server(root)) as server:
            check = work(server, root, seconds)
        with closing(Server(root)) as server:
            check(server)
            server.undo_everything()
        after = contents(root)
        wrong = [path for path in before | after if before.get(path, 0) != after.get(path, 0)]
        assert not wrong, f"After undo, {len(wrong)} differ, such as {wrong[0].name}"
        require_sound_store()


def kills(options: argparse.Namespace) -> bool:
    built_in_catalogue()
    for module in ("doors.server.app", "doors.server.running", "guard.commands.runner"):
        importlib.import_module(f"toolcrib.{module}")
    chance, kinds, lost = random.Random(options.seed), (edits, commands, uploads, undos), 0
    for work in kinds:
        faults, times = 0, options.kills // len(kinds)
        for _ in range(times):
            try:
                kill_once(work, chance.uniform(0, LONGEST_LIFE_SECONDS))
            except (AssertionError, httpx2.HTTPError) as error:
                faults += 1
                print(f"{work.__name__}: {error}", file=sys.stderr)
        print_row(f"kill -9 during {work.__name__}", f"{times} kills", f"{faults} with a loss")
        lost += faults
    return not lost


def shared(_: argparse.Namespace) -> bool:
    """Every process rewrites the same file, so an edit that overlapped another would be lost."""

    def work(number: int, server: McpProcess) -> None:
        for turn in range(CHANGES_EACH):
            server.call("file_edit", path="list.txt", old="END", new=f"{number}-{turn}\nEND")
            server.call("file_write", path="log.txt", content=f"{number}-{turn}\n", append=True)
            if turn % 10 == 0:
                server.call("shell_run", command=f"echo {turn} >> made-{number}.txt")

    with scratch_root() as root, ExitStack() as stack, ThreadPoolExecutor(PROCESSES) as pool:
        (root / "list.txt").write_text("END\n")
        (root / "log.txt").write_text("Start\n")
        before = contents(root)
        started = pool.map(lambda _: toolcrib_mcp(root), range(PROCESSES))
        servers = list(map(stack.enter_context, started))
        list(pool.map(work, count(), servers))
        kept = [len(set((root / name).read_text().split())) - 1 for name in ("list.txt", "log.txt")]
        with suppress(RuntimeError):
            for server in cycle(servers):
                server.call("file_undo")
        is_undone = contents(root) == before
        require_sound_store()
    made = 2 * PROCESSES * CHANGES_EACH
    undone = "all undone" if is_undone else "NOT all undone"
    print_row(f"{PROCESSES} processes on one store", f"{sum(kept)} of {made} edits kept", undone)
    return sum(kept) == made and is_undone


def everyday_calls() -> Iterator[tuple[str, dict[str, Any]]]:
    for turn in count():
        yield "file_write", {"path": "note.txt", "content": f"Turn {turn}\n", "overwrite": True}
        yield "file_edit", {"path": "note.txt", "old": "Turn", "new": "Round"}
        yield "file_read", {"path": "count.txt", "offset": turn % LINES}
        yield "file_read", {"path": f"missing-{turn}.txt"}
        yield "file_search", {"text": f"File {turn % 12}"}
        yield "file_find", {"pattern": f"*{turn}.txt"}
        yield "file_list", {"path": "folder0"}
        yield "math_calculate", {"expression": f"{turn} * 7"}
        if turn % 5 == 0:
            yield "file_undo", {}
            yield "shell_run", {"command": f"echo {turn} > turn.txt"}
            yield "data_query", {"source": "sales.csv", "sql": f"SELECT sum(n) + {turn} FROM sales"}


def soak(options: argparse.Namespace) -> bool:
    """Measured from the end of the first fifth, by when caches are full and libraries loaded."""
    with scratch_root() as root, toolcrib_mcp(root) as server:
        fill(root)
        (root / "sales.csv").write_text("region,n\nNorth,1\nSouth,2\n")
        process, calls, samples = psutil.Process(server.process.pid), everyday_calls(), []
        for fifth in range(1, 6):
            for tool, arguments in islice(calls, options.calls // 5):
                result = server.request("tools/call", {"name": tool, "arguments": arguments})
                is_missing = arguments.get("path", "").startswith("missing")
                assert bool(result.get("isError")) == is_missing, result
            memory, descriptors = process.memory_info().rss / 2**20, process.num_fds()
            samples.append((memory, descriptors))
            counts = f"{descriptors} descriptors, {process.num_threads()} threads"
            print_row(f"After {options.calls * fifth // 5:,} calls", f"{memory:.1f} MiB", counts)
    (first_memory, first_descriptors), (memory, descriptors) = samples[0], samples[-1]
    return memory < first_memory * 1.1 and descriptors <= first_descriptors + 8


def main() -> int:
    parts = {part.__name__: part for part in (kills, shared, soak)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=list(parts))
    parser.add_argument("--kills", type=int, default=200)
    parser.add_argument("--calls", type=int, default=10_000)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    with socket.socket() as no_model:
        no_model.bind(("127.0.0.1", 0))
        os.environ["TOOLCRIB_MODEL_SERVERS"] = f"http://127.0.0.1:{no_model.getsockname()[1]}"
        os.environ.update(TOOLCRIB_TOKEN=TOKEN, TOOLCRIB_EMBEDDING_MODEL="none")
        failed = [name for name in options.parts if not parts[name](options)]
    print(f"Failed: {', '.join(failed)}" if failed else "All held.")
    return bool(failed)


if __name__ == "__main__":
    sys.exit(main())
