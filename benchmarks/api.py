"""Measures api_find on RestBench, the loading of a large spec, and api_call with a real model.

    python benchmarks/api.py find SOURCES
    python benchmarks/api.py load
    python benchmarks/api.py call SOURCES [--tuning]

SOURCES is a folder with checkouts of Yifan-Song793/RestGPT, simonw/datasette (0.65) and
prometheus/prometheus (2.34). `call` needs gitea and prometheus on PATH, and a model named by
TOOLCRIB_MODEL or TOOLCRIB_MODEL_URL. It takes as long as that model needs.
"""

import json
import re
import signal
import sys
import time
from pathlib import Path
from statistics import mean

import yaml
from api_requests import HELD_OUT, TUNING
from api_servers import real_servers
from harness import print_row, scratch_root

from toolcrib.agent.listener import Listener
from toolcrib.agent.turn import Turn
from toolcrib.core.call import call
from toolcrib.core.runtime import Runtime, Session
from toolcrib.guard.approvals import Answer
from toolcrib.models.connect import connect
from toolcrib.settings import load_settings
from toolcrib.text.ranking import rank
from toolcrib.tools import built_in_catalogue


def open_session(*roots: Path) -> Session:
    settings = load_settings(roots=list(map(str, roots)), allow_hosts=["127.0.0.1"])
    runtime = Runtime(settings, built_in_catalogue())
    return Session(runtime, "benchmark", ask_owner=lambda _: Answer.ONCE)


def find(root: Path, sources: Path) -> None:
    """The share of each request's operations among the first eight. Even ones were for tuning."""
    session = open_session(root, sources)
    print_row("Spec", "Half", "Requests", "api_find", "Plain BM25")
    for name in ("tmdb", "spotify"):
        docs = sources / f"RestGPT/specs/{name}_oas.json"
        texts = {
            f"{method.upper()} {path}": f"{path} {node.get('summary')} {node.get('description')}"
            for path, item in json.loads(docs.read_bytes())["paths"].items()
            for method, node in item.items()
            if method in ("get", "post", "put", "delete")
        }
        ours, plain = [], []
        for case in json.loads((sources / f"RestGPT/datasets/{name}.json").read_bytes()):
            needed = {each.strip() for each in case["solution"]}
            found = call(session, "api_find", {"docs": str(docs), "goal": case["query"]})
            ours.append(len(needed & set(found.data["operations"])) / len(needed))
            ranked = {list(texts)[at] for at in rank(case["query"], texts.values(), 8)}
            plain.append(len(needed & ranked) / len(needed))
        for start, half in enumerate(["tuning", "held out"]):
            print_row(name, half, len(ours[start::2]), mean(ours[start::2]), mean(plain[start::2]))


def load(root: Path, things: int = 3400) -> None:
    def reference(number: int) -> dict[str, str]:
        return {"$ref": f"#/components/schemas/Thing{number % things}"}

    def operation(number: int, verb: str) -> dict[str, object]:
        content = {"content": {"application/json": {"schema": reference(number)}}}
        body = {"requestBody": json.loads(json.dumps(content))} if verb == "Update" else {}
        return {"summary": f"{verb} thing {number}", "responses": {"200": content}, **body}

    def schema(number: int) -> dict[str, object]:
        about = "What this field holds, at the usual length for a real spec's descriptions."
        fields = {f"text{n}": {"type": "string", "description": about} for n in range(17)}
        return {"properties": fields | {f"link{n}": reference(number + n) for n in range(8)}}

    spec = {
        "openapi": "3.0.3",
        "paths": {
            f"/things{n}/{{id}}": {"get": operation(n, "Get"), "put": operation(n, "Update")}
            for n in range(things)
        },
        "components": {"schemas": {f"Thing{n}": schema(n) for n in range(things)}},
    }
    (root / "spec.json").write_text(json.dumps(spec))
    (root / "spec.yaml").write_text(yaml.dump(spec, Dumper=yaml.CSafeDumper))
    del spec
    session = open_session(root)
    print_row("Spec", "MB", "First api_find, CPU s", "Second")
    for name in ("spec.json", "spec.yaml"):
        seconds = []
        for _ in range(2):
            started = time.process_time()
            found = call(session, "api_find", {"docs": name, "goal": "update thing 77"})
            assert found.text.startswith("PUT /things77/{id}"), found.text
            seconds.append(time.process_time() - started)
        print_row(name, (root / name).stat().st_size / 1e6, *seconds)


def complete_requests(root: Path, sources: Path, cases: list[tuple[str, str, str, str]]) -> None:
    session, done = open_session(root), 0
    with real_servers(sources) as servers, connect(session.runtime.settings, print) as model:
        print_row("Server", "Request", "Done", "Prompt tokens", "Seconds", "Last sent")
        for name, request, sent, shown in cases:
            turn, started = Turn(session, model, Listener()), time.perf_counter()
            outcome = turn.run_tool("api_call", {**vars(servers[name]), "request": request})
            first_line = outcome.text.partition("\n")[0]
            is_done = outcome.ok and re.match(sent, first_line) and re.search(shown, outcome.text)
            done += bool(is_done)
            seconds = time.perf_counter() - started
            last = first_line if is_done else " ".join(outcome.text[:250].split())
            print_row(name, request, bool(is_done), turn.usage.prompt_tokens, seconds, last)
    print(f"{done} of {len(cases)} completed.")


if __name__ == "__main__":
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # So that the servers are stopped.
    with scratch_root() as folder:
        match sys.argv[1:]:
            case ["find", given]:
                find(folder, Path(given).resolve())
            case ["load"]:
                load(folder)
            case ["call", given, *flags]:
                complete_requests(folder, Path(given).resolve(), TUNING if flags else HELD_OUT)
            case _:
                sys.exit(__doc__)
