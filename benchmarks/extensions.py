"""What extensions cost: at start-up, in finding a tool, and in each call."""

import json
import subprocess
from itertools import product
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

_THINGS = (
    "invoice",
    "order",
    "ticket",
    "parcel",
    "lesson",
    "recipe",
    "patient",
    "song",
    "bug",
    "car",
)
_PARTS = ("note", "owner", "label", "photo", "price", "rating", "history", "link", "status", "date")
_VERBS = ("list", "count", "find", "export", "check", "compare", "print", "rank", "sum", "show")
_PLUGIN = "from toolcrib import tool\n@tool\ndef echo(text: str): return text"
_HANDLER = "module.exports.runtime = { handler: async () => 'hello' };"


def run(root: Path, *arguments: object) -> None:
    subprocess.run([*TOOLCRIB, *map(str, arguments)], cwd=root, check=True, capture_output=True)


def thousand_operations() -> str:
    paths = {
        "/" + "/".join(words): {"get": {"summary": "{2} each {1} of a {0}".format(*words)}}
        for words in product(_THINGS, _PARTS, _VERBS)
    }
    return json.dumps({"openapi": "3.0.0", "info": {"title": "Many"}, "paths": paths})


def time_start_and_search(root: Path, label: str) -> None:
    start = median_milliseconds(lambda: run(root, "call", "file_list", "path=."), 7)
    with toolcrib_mcp(root) as crib:
        first = median_milliseconds(lambda: crib.call("tool_find", goal="who owns a parcel"), 1)
        search = median_milliseconds(lambda: crib.call("tool_find", goal="rename my photos"), 50)
    print_row(label, start, first, search)


def time_calls(root: Path) -> None:
    command, *arguments = server = reference_filesystem(root)
    files = {
        "mcp.json": json.dumps({"mcpServers": {"fs": {"command": command, "args": arguments}}}),
        "plugin.py": _PLUGIN,
        "plugin.json": '{"hubId": "greet"}',
        "handler.js": _HANDLER,
    }
    for name, text in files.items():
        (root / name).write_text(text)
    for source in ("mcp.json", "plugin.py", "plugin.json"):
        run(root, "add", source, "--trust")
    path = str(root / "plugin.py")
    with McpProcess(server) as direct, toolcrib_mcp(root) as crib:
        crib.call("dynamic_create", name="one", description="One.", code="def run(): return 1")
        calls = {
            "Reference filesystem server, directly": lambda: direct.call(
                "read_text_file", path=path
            ),
            "The same, mounted": lambda: crib.call("fs_read_text_file", path=path),
            "Python plugin": lambda: crib.call("echo", text="hello"),
            "AnythingLLM skill": lambda: crib.call("greet"),
            "Dynamic tool": lambda: crib.call("one"),
        }
        print_row("Call", "First, ms", "Later, ms")
        for label, call in calls.items():
            print_row(label, median_milliseconds(call, 1), median_milliseconds(call, 21))


def main() -> None:
    with scratch_root() as root:
        print_row("Added tools", "toolcrib call, ms", "First tool_find, ms", "Later, ms")
        time_start_and_search(root, "None")
        (root / "many.json").write_text(thousand_operations())
        run(root, "add", "many.json")
        time_start_and_search(root, "1,000")
        time_calls(root)


if __name__ == "__main__":
    main()
