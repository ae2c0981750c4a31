"""How many everyday requests a small model completes, and at what cost.

uv run python benchmarks/small_model.py --model FILE.gguf [--part tuning] [CONTENDER ...]
"""

import argparse
import os
import shutil
import statistics
import subprocess
from collections import Counter
from contextlib import ExitStack
from importlib import import_module
from pathlib import Path

from everyday.building import web_site
from everyday.contenders import CONTENDERS
from everyday.tasks import fault, load_tasks, snapshot, unasked_changes
from harness import TOOLCRIB, model_server, print_row, scratch_root

_OFF_THE_MACHINE = "web_search,browser_*,video_download,firecrawl_run,git_clone"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "contenders", nargs="*", default=["ask", "mcp", "reference"], help=", ".join(CONTENDERS)
    )
    parser.add_argument("--model", required=True, help="a GGUF file, or a server's URL")
    parser.add_argument("--part", choices=("held-out", "tuning"), default="held-out")
    parser.add_argument("--only", default="", help="a kind, a workspace or words of a request")
    parser.add_argument("--every", type=int, default=1, help="take only every Nth request")
    parser.add_argument("--show", choices=("none", "failed", "all"), default="none")
    options = parser.parse_args()
    os.environ["TOOLCRIB_DENY_TOOLS"] = _OFF_THE_MACHINE
    tasks = [task for task in load_tasks() if task.part == options.part]
    tasks = [task for task in tasks if options.only in f"{task.kind} {task.workspace} {task.ask}"]
    tasks = tasks[:: options.every]
    print_row(
        "Loop", "Done", "Multi-step", "Unasked changes", "Tokens", "Most, one step", "Seconds"
    )
    with ExitStack() as stack:
        template = stack.enter_context(scratch_root())
        sites = {
            name: _prepare(name, template / name, stack)
            for name in {task.workspace for task in tasks}
        }
        root = template.parent / "work"
        for name in options.contenders:
            # The reference servers' tool list alone is over 4,000 tokens.
            with model_server(options.model, 8192 if name.startswith("reference") else 4096) as url:
                results = [
                    _attempt(
                        CONTENDERS[name],
                        url,
                        task,
                        template,
                        root,
                        sites[task.workspace],
                        options.show,
                    )
                    for task in tasks
                ]
            _summarise(name, tasks, results)


def _prepare(name, folder, stack):
    workspace = import_module(f"everyday.workspaces.{name}")
    folder.mkdir()
    workspace.build(folder)
    state = folder.parent.with_name("state")
    for text in workspace.MEMORIES:
        _call(folder.parent.with_name("work"), "memory_save", f"text={text}")
    state.mkdir(exist_ok=True)
    state.rename(folder.with_suffix(".state"))
    return stack.enter_context(web_site(workspace.respond))


def _call(root, *arguments):
    root.mkdir(exist_ok=True)
    return subprocess.run(
        [*TOOLCRIB, "call", *arguments], cwd=root, capture_output=True, text=True
    ).stdout


def _attempt(contender, model_url, task, template, root, site, show):
    for source, place in (
        (task.workspace, root),
        (f"{task.workspace}.state", root.with_name("state")),
    ):
        shutil.rmtree(place, ignore_errors=True)
        shutil.copytree(Path(template, source), place)
    before = snapshot(root)
    result = contender(model_url, root, site, task.ask.replace("{site}", site))
    after = snapshot(root)
    memories = _call(root, "memory_search", f"query={task.ask}") if task.remembers else ""
    result["fault"] = fault(task, result["answer"], before, after, memories)
    result["unasked"] = bool(unasked_changes(task, before, after))
    if show == "all" or (show == "failed" and result["fault"]):
        steps = [
            (step.get("tool") or step["name"], *step["arguments"].values())
            for step in result["steps"]
        ]
        print(
            task.ask,
            result["fault"] or "done",
            steps,
            repr(result["answer"][:250]),
            sep="\n    ",
            flush=True,
        )
    return result


def _summarise(name, tasks, results):
    pairs = list(zip(tasks, results, strict=True))
    done = Counter(task.kind for task, result in pairs if not result["fault"])
    several = sum(task.kind == "multi-step" for task in tasks)
    print_row(
        name,
        f"{done.total()} of {len(tasks)}",
        f"{done['multi-step']} of {several}",
        sum(result["unasked"] for result in results),
        round(statistics.mean(result["tokens"] for result in results)),
        max((result["tokens"] for task, result in pairs if task.kind != "multi-step"), default=0),
        statistics.mean(result["seconds"] for result in results),
    )


if __name__ == "__main__":
    main()
