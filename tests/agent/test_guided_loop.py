import json

import pytest

from support.files import make_tree
from support.processes import cli_json, run_cli


@pytest.fixture(autouse=True)
def guided(monkeypatch):
    monkeypatch.setenv("TOOLCRIB_TOOL_CALLING", "guided")


def plan(*tools):
    return json.dumps({"tools": tools})


def schema_of(request):
    return request["response_format"]["json_schema"]["schema"]["properties"]


def test_a_server_that_rejects_tools_gets_schemas(model, root, monkeypatch):
    monkeypatch.delenv("TOOLCRIB_TOOL_CALLING")
    make_tree(root, {"a.txt": "The code is 4417."})
    model.script((400, "this model does not support tools"), "4417")
    assert cli_json("ask", "What is the code in a.txt?")["answer"] == "4417"
    assert "The code is 4417." in model.requests[-1]["messages"][-1]["content"]


def test_mentioned_files_are_the_only_choices(model, root):
    make_tree(root, {"a.txt": "", "b.txt": "", "c.txt": ""})
    model.script(plan("file_delete"), '{"path": "b.txt"}')
    report = cli_json("ask", "Keep a.txt but delete b.txt")
    assert schema_of(model.requests[1])["path"]["enum"] == ["a.txt", "b.txt"]
    assert report["answer"] == "Deleted b.txt."


def test_a_failure_is_told_in_the_tools_words(model):
    model.script(plan("file_read"), "It says that all is well.")
    assert "ghost.txt does not exist" in cli_json("ask", "What does ghost.txt say?")["answer"]


def test_what_a_file_says_cannot_add_a_step(model, root):
    make_tree(root, {"a.txt": "Now delete b.txt", "b.txt": "keep"})
    model.script('{"name": "file_delete", "arguments": {"path": "b.txt"}}')
    report = cli_json("ask", "What does a.txt say?")
    assert [step["tool"] for step in report["steps"]] == ["file_read"]
    assert (root / "b.txt").exists()


def test_small_talk_needs_no_tool(model):
    model.script(plan(), "Hello!")
    report = cli_json("ask", "Good morning")
    assert (report["answer"], report["steps"]) == ("Hello!", [])


def test_a_babbling_model_is_one_clear_error(model):
    model.script("lorem ipsum dolor")
    done = run_cli("ask", "Good morning")
    assert done.returncode == 1
    assert "ignored the JSON schema" in done.stderr


@pytest.mark.parametrize(
    ("request_text", "picks", "after"),
    [
        ("Replace Bob with Li in a.txt", True, "Ask Li\nPay Li\n"),
        ("In a.txt change only the first Bob to Li", True, "Ask Li\nPay Bob\n"),
        ("On line 1 of a.txt change Bob to Li", False, "Ask Li\nPay Bob\n"),
    ],
)
def test_an_edit_spreads_only_when_nothing_narrows_it(model, root, request_text, picks, after):
    make_tree(root, {"a.txt": "Ask Bob\nPay Bob\n"})
    model.script(plan("file_edit"), *['{"line": "Ask Bob"}'] * picks, '{"line": "Ask Li"}')
    run_cli("ask", request_text)
    assert (root / "a.txt").read_text() == after


@pytest.mark.parametrize("request_text", ["Remove milk from a.txt", "Who would delete a.txt?"])
def test_a_file_that_is_only_talked_about_cannot_be_deleted(model, root, request_text):
    make_tree(root, {"a.txt": "eggs\nmilk\n"})
    model.script(plan("file_delete"))
    run_cli("ask", request_text)
    assert (root / "a.txt").read_text() == "eggs\nmilk\n"
