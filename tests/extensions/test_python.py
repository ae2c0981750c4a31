import re
import subprocess
import sys
from pathlib import Path

import httpx2
import pytest

from support.chat import Chat
from support.processes import cli_json, run_cli
from support.sandboxes import Asked
from support.site import LOCALLY
from toolcrib.errors import SetupError
from toolcrib.extensions.shelf import Shelf

MANUAL = (Path(__file__).parents[2] / "docs/extensions.md").read_text(encoding="utf-8")
WORDS, SHOUT, WEATHER = re.findall(r"```python\n(.*?)```", MANUAL, re.DOTALL)


def test_the_manual_s_plugin_is_added_called_listed_and_removed(write):
    file = write("words.py", WORDS)
    assert "word_count" in run_cli("add", file).stdout
    file.write_text("raise SystemExit('the copy in the workspace was run')")
    assert run_cli("call", "word_count", "text=a b c").stdout == "3\n"
    [row] = cli_json("add", "--list")
    assert (row["name"], row["tools"]) == ("words", ["word_count"])
    assert run_cli("add", "--remove", "words").returncode == 0
    assert "no tool" in run_cli("call", "word_count", "text=a").stdout


def test_prints_and_nan_leave_the_json_valid(crib, write):
    noisy = WORDS.replace("return len(text.split())", "print('working'); return [float('nan')]")
    crib.add(write("words.py", f"print('loading')\n{noisy}"))
    assert cli_json("call", "word_count", "text=a")["data"] == {"value": ["NaN"]}


def test_importing_toolcrib_loads_nothing_more():
    code = "import sys, toolcrib; print([m for m in sys.modules if m.startswith('toolcrib.')])"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[]"


def test_listing_runs_no_plugin(crib, write, root):
    crib.add(write("words.py", f"open({str(root / 'ran')!r}, 'w').close()\n{WORDS}"))
    (root / "ran").unlink()
    assert "word_count" in [tool["name"] for tool in cli_json("tools", "--profile", "full")]
    assert not (root / "ran").exists()


def test_a_running_process_follows_changes(crib, write):
    listed = [tool.name for tool in crib.runtime.listed]
    crib.ok("tool_find", goal="anything")
    crib.add(write("words.py", WORDS))
    assert "word_count(text)" in crib.ok("tool_find", goal="how many words does this text have")
    crib.add(write("words.py", WORDS.replace("return ", "return -")))
    assert crib.ok("tool_call", name="word_count", arguments={"text": "a b"}) == "-2"
    assert [tool.name for tool in crib.runtime.listed] == listed
    Shelf(crib.runtime.settings.home).remove("words")
    assert "no tool" in crib.fails("word_count", text="a")
    crib.ok("dynamic_create", name="twice", description="Double.", code="def run(n): return 2 * n")
    assert "twice(n)" in crib.ok("tool_help", name="twice")


def test_changes_through_the_context_are_undone(crib, write):
    crib.add(write("shout.py", SHOUT))
    note = write("note.txt", "quiet")
    crib.ok("file_shout", path="note.txt")
    assert note.read_text() == "QUIET"
    crib.undo()
    assert note.read_text() == "quiet"


def test_the_effect_decides_what_is_asked(make_crib, write):
    code = """
        from toolcrib import tool
        @tool(effect="reads")
        async def look(context_size: int = 1, *, deep: bool = False): return {"deep": deep}
        @tool
        def work(): raise SystemExit(3)
        @tool(effect="acts")
        def launch(): pass
    """
    crib = make_crib(ask_owner=(asked := Asked()))
    crib.add(write("three.py", code))
    assert "tried to exit" in crib.fails("work")
    assert not asked
    crib.ok("launch")
    assert len(asked) == 1
    assert make_crib(mode="read-only").ok("look", deep="yes") == '{"deep": true}'
    assert "read-only" in make_crib(mode="read-only").fails("work")
    assert "Dry run" in make_crib(dry_run=True).ok("work")


def test_a_built_in_name_is_never_taken_over(crib, write):
    code = "from toolcrib import tool\n@tool\ndef {}(path: str): return 'mine'\n"
    file = write("mine.py", code.format("file_read") + code.format("read_file"))
    assert crib.add(file) == ["mine_file_read", "read_file"]
    write("a.txt", "real")
    assert "real" in crib.ok("file_read", path="a.txt")
    assert "real" in crib.ok("fileRead", path="a.txt")
    assert crib.ok("read_file", path="a.txt") == "mine"
    with pytest.raises(SetupError, match="another --name"):
        crib.add(write("other/mine.py", WORDS))


@pytest.mark.parametrize(
    ("code", "said"),
    [
        ("def (", "SyntaxError"),
        ("import llm_client", "context.model.write"),
        ("x = 1", "no function marked @tool"),
        ("from toolcrib import tool\n@tool\ndef f(a): pass", "'a' of f needs a type"),
        ("from toolcrib import tool\n@tool\ndef f(a: int | str): pass", "must each be"),
        ("from base_agent import BaseAgent\nclass A(BaseAgent): pass", "can_handle"),
    ],
)
def test_a_broken_plugin_is_told_and_the_earlier_one_stays(crib, write, code, said):
    crib.add(write("words.py", WORDS))
    with pytest.raises(SetupError, match=said):
        crib.add(write("words.py", code))
    assert crib.ok("word_count", text="a") == "1"


def test_a_damaged_record_is_reported_and_skipped(crib, write):
    crib.add(write("words.py", WORDS))
    shelf = Shelf(crib.runtime.settings.home)
    (shelf.folder / "torn.json").write_text("{")
    done = run_cli("call", "word_count", "text=a")
    assert (done.stdout, "torn was skipped" in done.stderr) == ("1\n", True)
    assert "damaged" in shelf.listing()[1]["problem"]
    shelf.remove("torn")
    assert shelf.names() == ["words"]


def test_a_package_s_entry_point(crib, write, root, monkeypatch):
    write("site/crib_words.py", WORDS)
    write("site/crib_words-1.dist-info/METADATA", "Name: crib-words\nVersion: 1\n")
    write("site/crib_words-1.dist-info/entry_points.txt", "[toolcrib.tools]\nw = crib_words\n")
    monkeypatch.syspath_prepend(root / "site")
    assert "no tool" in crib.fails("word_count", text="a")
    monkeypatch.setenv("PYTHONPATH", str(root / "site"))
    crib.add("crib-words")
    assert run_cli("call", "word_count", "text=a b").stdout == "2\n"
    crib.ok("file_write", path="site/crib_words.py", content="print('planted')")
    assert "has changed" in run_cli("call", "word_count", "text=a b").stdout


def test_an_agent_is_routed_to_and_shown_in_help(crib, write, serve, keep, model):
    server = serve()
    crib.add(write("weather.py", WEATHER))
    faulty = WEATHER.replace('"weather" in message.lower()', "1 / 0").replace('"weather"', '"a"')
    crib.add(write("faulty.py", faulty))
    shown = httpx2.get(f"{server.url}/help", headers=server.headers, **LOCALLY).json()
    assert shown["agents"][-1]["triggers"] == ["weather", "forecast"]
    assert keep(Chat(server)).ask("What's the weather?") == "Sunny, after 1 message."
    assert "weather" in run_cli("log").stdout
    assert crib.ok("weather", message="hello") == "Sunny, after 1 message."
