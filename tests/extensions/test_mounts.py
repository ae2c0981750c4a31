import json
import os
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from support.processes import TOKEN, TOOLCRIB, run_cli
from support.sandboxes import Asked
from toolcrib.core.described import DescribedTool
from toolcrib.core.tool import Effect
from toolcrib.errors import ToolError

SERVER = """
    import json, os, sys, time
    odd = {"type": "object", "properties": {
        "context": {"type": ["string", "null"], "pattern": "(?<bad", "description": "x" * 99999},
        "level": {"$ref": "#/$defs/Level"}}, "$defs": {"Level": {"enum": ["low", "high"]}}}
    tools = [{"name": name, "description": "y" * 99999, "inputSchema": odd,
              "annotations": {"readOnlyHint": name == "echo"}}
             for name in ("echo", "Echo", "die", "hang", "long")]
    for line in sys.stdin:
        message = json.loads(line)
        params, reply = message.get("params", {}), {"error": {"code": -32601, "message": "No"}}
        if message["method"] == "initialize":
            reply = {"result": {"protocolVersion": "2025-06-18", "capabilities": {"tools": {}},
                                "serverInfo": {"name": "odd", "version": "1"}}}
        elif message["method"] == "tools/list":
            first = {"tools": tools[:2], "nextCursor": "2"}
            reply = {"result": {"tools": tools[2:]} if params.get("cursor") else first}
        elif message["method"] == "tools/call":
            if params["name"] == "die":
                sys.exit("out of cheese")
            if params["name"] == "hang":
                continue
            facts = [params["arguments"], os.getpid(), os.getcwd(), os.environ["ODD_KEY"]]
            text = json.dumps(facts)
            text = "a line\\n" * 9000 if params["name"] == "long" else text
            reply = {"result": {"content": [{"type": "text", "text": text}]}}
        if "id" in message:
            print(json.dumps({"jsonrpc": "2.0", "id": message["id"], **reply}), flush=True)
"""


@pytest.fixture
def odd(write):
    entry = {"command": sys.executable, "args": [str(write("odd.py", SERVER))]}
    entry["env"] = {"ODD_KEY": "${KEY:-k3y-of-the-server}"}
    return write("mcp.json", "// Mine\n" + json.dumps({"servers": {"odd": entry}}))


def test_a_server_is_asked_first_started_once_and_kept_in_bounds(make_crib, odd, root):
    crib = make_crib()
    assert crib.add(odd) == ["odd_echo", "odd_echo_2", "odd_die", "odd_hang", "odd_long"]
    assert "waits for the owner" in crib.fails("odd_echo")
    assert "read-only" in make_crib(mode="read-only").fails("odd_echo")
    crib = make_crib(ask_owner=Asked())
    arguments, process, folder, key = json.loads(crib.ok("odd_echo", context="x", level="HIGH"))
    assert (arguments, key) == ({"context": "x", "level": "high"}, "[masked secret]")
    assert folder != str(root)
    assert json.loads(crib.ok("odd_echo_2"))[1] == process
    assert "[Cut. All 9,001 lines" in crib.ok("odd_long")
    assert "[Cut" not in crib.ok("tool_find", goal="odd echo")
    assert "odd_long" in run_cli("log").stdout


def test_a_trusted_server_is_started_again_after_a_failure(make_crib, odd):
    crib = make_crib()
    crib.add(odd, trusted=True, timeout=3)
    assert "out of cheese" in crib.fails("odd_die")
    assert "no answer in 3 s" in crib.fails("odd_hang")
    assert make_crib(mode="read-only").ok("odd_echo")
    assert "read-only" in make_crib(mode="read-only").fails("odd_long")


def test_a_server_in_the_workspace_does_not_run_what_a_model_wrote(crib, odd):
    crib.add(odd, trusted=True)
    crib.ok("file_write", path="json.py", content="raise SystemExit('planted')")
    assert "json.py has changed" in crib.fails("odd_echo")
    crib.undo()
    crib.ok("file_write", path="notes.txt", content="no code")
    assert crib.ok("odd_echo")


def test_broken_servers_are_reported_and_skipped(odd, write, dead_url):
    servers = json.loads(odd.read_text().partition("\n")[2])["servers"] | {
        "absent": {"command": "no-such-program"},
        "off": {"command": "no-such-program", "disabled": True},
        "unset": {"url": dead_url, "headers": {"Authorization": "${input:token}"}},
        "deaf": {"url": dead_url},
        "crash": {"command": sys.executable, "args": ["-c", "raise SystemExit('no config')"]},
    }
    done = run_cli("add", write("mcp.json", json.dumps({"mcpServers": servers})))
    assert (done.returncode, done.stdout.count("Added")) == (1, 1)
    for said in ("not installed", "--set input:token", "deaf was skipped", "no config"):
        assert said in done.stderr
    assert "off was" not in done.stderr


def test_a_second_toolcrib_over_stdio_and_http(crib, write, serve, tmp_path):
    (far := tmp_path / "far").mkdir()
    (far / "note.txt").write_text("from afar")
    own = {"TOOLCRIB_HOME": str(tmp_path / "second")}
    entry = {"command": TOOLCRIB[0], "args": [*TOOLCRIB[1:], "mcp", "--root", str(far)], "env": own}
    crib.add(write("mcp.json", json.dumps({"mcpServers": {"toolcrib": entry}})), trusted=True)
    url, login = f"{serve('--root', far, **own).url}/mcp", {"Authorization": f"Bearer {TOKEN}"}
    with pytest.raises(ToolError, match="wants a valid Authorization"):
        crib.add(url)
    crib.add(url, name="far", values=login, trusted=True)
    for name in ("toolcrib_file_read", "far_file_read"):
        assert "from afar" in crib.ok(name, path="note.txt")
    assert "from afar" not in crib.fails("file_read", path="note.txt")


def test_a_plugin_s_print_does_not_break_mcp_over_stdio(crib, write, tmp_path):
    code = "from toolcrib import tool\n@tool\ndef loud(): print('{', end='', flush=True)"
    home = {"TOOLCRIB_HOME": str(tmp_path / "second")}
    run_cli("add", write("loud.py", code), env=os.environ | home)
    entry = {"command": TOOLCRIB[0], "args": [*TOOLCRIB[1:], "mcp"], "env": home}
    crib.add(write("mcp.json", json.dumps({"servers": {"far": entry}})), trusted=True)
    assert crib.ok("far_tool_call", name="loud") == "Done, with no output."


@pytest.mark.parametrize("as_file", [False, True])
def test_an_openapi_spec(crib, site, write, as_file):
    number = {"name": "id", "in": "path", "required": True, "schema": {"type": "number"}}
    operations = {
        method: {
            "operationId": f"{method}Pet",
            "summary": f"{method} a pet",
            "parameters": [number],
        }
        for method in ("get", "delete")
    }
    spec = {"openapi": "3.0.0", "info": {"title": "Pets"}, "paths": {"/pets/{id}": operations}}
    site.page("/pets/7", {"name": "Rex"})
    source = write("a.json", json.dumps(spec)) if as_file else site.page("/openapi.json", spec)
    names = crib.add(source, name="zoo", endpoint=site.url if as_file else "")
    assert names == ["zoo_get_pet", "zoo_delete_pet"]
    assert "Rex" in crib.ok("zoo_get_pet", id=7)
    assert "waits for the owner" in crib.fails("zoo_delete_pet", id=7)
    assert "DELETE" not in [visit.method for visit in site.visits]
    assert "waits for the owner" in crib.fails("web_fetch", url=f"{site.url}/pets/7")


_WORDS = st.sampled_from(
    [
        "type",
        "properties",
        "required",
        "items",
        "enum",
        "anyOf",
        "allOf",
        "$ref",
        "$defs",
        "description",
        "default",
        "a",
        "#/$defs/a",
        "array",
        "string",
        "object",
        "null",
        "number",
    ]
)
_SCHEMAS = st.recursive(
    _WORDS | st.none() | st.booleans() | st.integers(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(_WORDS, inner, max_size=4),
)


@given(st.dictionaries(_WORDS, _SCHEMAS), st.dictionaries(_WORDS, _SCHEMAS))
def test_any_foreign_schema_gives_a_usable_tool(rest, properties):
    schema = rest | {"properties": properties}
    tool = DescribedTool(print, Effect.READS, title="t", description="", input_schema=schema)
    assert tool.schema["properties"].keys() == properties.keys()
    assert all(each.type.description for each in tool.parameters.values())
