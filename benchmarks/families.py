"""Every tool family through every door: uv run python benchmarks/families.py [TOOL ...]

Each cell has the milliseconds for a small input, and for one ten times as large. "First" is an MCP
server's first call of that case, before anything is cached. The CLI's time includes starting
Python. Chat is a whole turn with a scripted model: a call, and then an answer.
"""

import json
import os
import shutil
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from functools import partial
from pathlib import Path
from typing import Any

import httpx2
from harness import TOOLCRIB, print_row, scratch_root, toolcrib_mcp
from server import TOKEN, serving

sys.path.append(str(Path(__file__).parents[1] / "tests"))

from family_cases import CASES, Arguments, Bench, Case

from support.scripted_model import ScriptedModel, calls
from support.site import Site

SCALES = (1, 10)
MOST_RUNS, SECONDS_A_CELL = 9, 0.15

Door = Callable[[str, Arguments], str]


def through_cli(root: Path, tool: str, arguments: Arguments) -> str:
    command = [*TOOLCRIB, "call", tool, json.dumps(arguments), "--root", root]
    return subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True).stdout.decode()


@contextmanager
def open_doors(root: Path, model: ScriptedModel) -> Iterator[dict[str, Door]]:
    with ExitStack() as stack:
        mcp = stack.enter_context(toolcrib_mcp(root))
        port = stack.enter_context(serving([*TOOLCRIB, "serve", "--root", root])).port
        headers = {"Authorization": f"Bearer {TOKEN}"}
        http = stack.enter_context(httpx2.Client(headers=headers, timeout=60, trust_env=False))

        def post(path: str, body: dict[str, Any]) -> Any:
            return http.post(f"http://127.0.0.1:{port}{path}", json=body).json()

        def chat(tool: str, arguments: Arguments) -> str:
            model.script(calls(tool, **arguments), "Done.")
            post("/v1/chat/completions", {"messages": [{"role": "user", "content": "Go ahead."}]})
            return "".join(model.tool_results())

        chat("math_calculate", {"expression": "1"})  # The first turn loads the embedding model.
        yield {
            "MCP": lambda tool, arguments: mcp.call(tool, **arguments),
            "REST": lambda tool, arguments: post(f"/tools/{tool}", arguments)["text"],
            "Chat": chat,
            "CLI": partial(through_cli, root),
        }


def milliseconds(door: Door, case: Case, arguments: Arguments) -> float:
    started = time.perf_counter()
    text = door(case.tool, arguments)
    assert case.expected in text, f"{case.tool}: {text[:300]}"
    return (time.perf_counter() - started) * 1000


def median(run: Callable[[], float]) -> float:
    times = [run()]
    while len(times) < MOST_RUNS and sum(times) < SECONDS_A_CELL * 1000:
        times.append(run())
    return statistics.median(times)


def timed(doors: dict[str, Door], case: Case, arguments: Arguments) -> list[float]:
    runs = {name: partial(milliseconds, door, case, arguments) for name, door in doors.items()}
    first = runs["MCP"]()
    runs["REST"]()  # The HTTP server's own first call.
    return [first, *map(median, runs.values())]


def measure(cases: list[Case], scale: int) -> list[list[float]]:
    with scratch_root() as root, closing(Site()) as site, closing(ScriptedModel()) as model:
        os.environ.update(
            TOOLCRIB_TOKEN=TOKEN,
            TOOLCRIB_ALLOW_HOSTS=site.host,
            TOOLCRIB_MODEL_URL=model.api,
            TOOLCRIB_MODEL_SERVERS=model.api,
            TOOLCRIB_TOOL_CALLING="native",
        )
        prepared = [(case, case.prepare(Bench(root, site, scale))) for case in cases]
        with open_doors(root, model) as doors:
            return [timed(doors, case, arguments) for case, arguments in prepared]


def main() -> None:
    chosen = [case for case in CASES if case.tool in sys.argv[1:] or len(sys.argv) == 1]
    cases = [case for case in chosen if all(map(shutil.which, case.programs))]
    figures = [measure(cases, scale) for scale in SCALES]
    print_row("Tool", "Small input", "First", "MCP", "REST", "Chat", "CLI")
    print_row(*["---"] * 7)
    for case, *sizes in zip(cases, *figures, strict=True):
        cells = (" / ".join(map(shown, pair)) for pair in zip(*sizes, strict=True))
        print_row(f"`{case.tool}`", case.small_input, *cells)
    for case in chosen:
        if case not in cases:
            print(f"Skipped {case.tool}, which needs {' and '.join(case.programs)}.")


def shown(figure: float) -> str:
    return f"{figure:.1f}" if figure < 10 else f"{figure:,.0f}"


if __name__ == "__main__":
    main()
