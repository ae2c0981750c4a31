import json
import re

import pytest

from support.files import make_tree
from toolcrib.core.arguments import coerce
from toolcrib.core.call import call
from toolcrib.text.tokens import count_tokens
from toolcrib.values import ValueType


def test_values_are_converted_to_the_declared_type(crib, root):
    crib.ok("file_write", path=2024, content={"a": [1]}, append="False")
    assert json.loads((root / "2024").read_text()) == {"a": [1]}
    assert ValueType(list[str]).convert('["a"]') == ["a"]


def test_blanks_mean_the_default_and_synonyms_work(crib, root):
    make_tree(root, {"a.txt": "text"})
    assert crib.ok("readFile", filePath="a.txt", limit=None, offset="") == "text"


def test_an_unknown_argument_stops_the_call(crib, root):
    make_tree(root, {"a.txt": "text"})
    assert "dry_run" in crib.fails("file_delete", path="a.txt", dry_run=True)
    assert (root / "a.txt").exists()


@pytest.mark.parametrize("text", ['{"path":"a.txt","content":"first ha', "[1]", "[" * 100_000])
def test_broken_json_is_never_run(crib, root, text):
    outcome = call(crib.session, "file_write", text)
    assert not outcome.ok
    assert "JSON" in outcome.text
    assert list(root.iterdir()) == []


def test_errors_say_what_to_do(crib):
    assert "file_read" in crib.fails("file_raed")
    assert "path must be given" in crib.fails("file_read")
    assert "whole number" in crib.fails("file_read", path="a", offset="soon")


def test_a_long_result_spills_whole(crib, root):
    make_tree(root, {f"report-{number:04}.txt": "" for number in range(600)})
    outcome = crib.call("file_list")
    assert count_tokens(outcome.text) <= 1000
    spill = re.search(r"file_search (\S+)", outcome.text)[1]
    assert "report-0599.txt" in crib.ok("file_read", path=spill, offset=-1)
    assert "report-0432.txt" in crib.ok("file_search", text="0432", path=spill)


def test_every_call_is_audited(crib):
    crib.ok("file_write", path="a.txt", content="x")
    crib.fails("file_read", path="../other")
    logged = [(each["tool"], each["ok"]) for each in crib.runtime.audit.recent(5)]
    assert logged == [("file_write", True), ("file_read", False)]


def test_tools_outside_the_profile_are_found_and_reached(crib, root):
    make_tree(root, {"a.txt": "x"})
    assert "file_move(" in crib.ok("tool_find", goal="rename something")
    assert "trailing slash" in crib.ok("tool_help", name="file_move")
    crib.ok("tool_call", name="file_move", arguments='{"path": "a.txt", "to": "b.txt"}')
    assert (root / "b.txt").exists()


def test_every_tool_documents_itself_with_valid_examples(crib):
    for tool in crib.runtime.catalogue:
        assert tool.summary, tool.name
        assert all(each.description for each in tool.parameters.values()), tool.name
        for arguments in tool.examples.values():
            assert coerce(tool, arguments) == arguments, tool.name
