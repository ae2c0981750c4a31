import pytest

from support.files import make_tree, snapshot
from support.processes import cli_json, run_cli
from support.terminal import Terminal, needs_terminal
from toolcrib.guard.approvals import Answer

APPEND = {"path": "a.txt", "content": "x\n", "append": True}


def test_read_only_mode_changes_nothing(make_crib, root):
    make_tree(root, {"a.txt": "a"})
    crib, before = make_crib(mode="read-only"), snapshot(root)
    assert "read-only" in crib.fails("file_write", **APPEND)
    assert "read-only" in crib.fails("tool_call", name="file_delete", arguments={"path": "a.txt"})
    assert crib.ok("file_read", path="a.txt") == "a"
    assert snapshot(root) == before


def test_a_queued_change_runs_once_when_approved(make_crib, root):
    crib = make_crib(mode="ask")
    waiting = crib.call("file_write", **APPEND)
    assert f"toolcrib approve {waiting.approval}" in waiting.text
    assert not (root / "a.txt").exists()
    assert [each["id"] for each in cli_json("approve")] == [waiting.approval]
    assert run_cli("approve", waiting.approval).returncode == 0
    assert "approved" in crib.ok("file_write", **APPEND)
    assert (root / "a.txt").read_bytes() == b"x\n"
    assert run_cli("approve", waiting.approval).returncode == 1


def test_a_denied_change_never_runs(make_crib, root):
    crib = make_crib(mode="ask")
    run_cli("approve", crib.call("file_write", **APPEND).approval, "--deny")
    assert "said no" in crib.fails("file_write", **APPEND)
    assert not (root / "a.txt").exists()


def test_an_approval_covers_only_what_was_shown(make_crib, root):
    make_tree(root, {"a.txt": "draft"})
    waiting = make_crib(mode="ask").call("file_write", path="a.txt", content="model")
    (root / "a.txt").write_text("a day's work")
    assert run_cli("approve", waiting.approval).returncode == 1
    assert (root / "a.txt").read_text() == "a day's work"


def test_always_is_remembered_until_revoked(make_crib):
    crib = make_crib(mode="ask")
    run_cli("approve", crib.call("file_write", **APPEND).approval, "--always")
    crib.ok("file_write", path="a.txt", content="other")
    assert crib.call("file_write", path="b.txt", content="other").approval
    run_cli("approve", "--revoke", 1)
    assert crib.call("file_write", path="a.txt", content="third").approval


@pytest.mark.parametrize(
    "path", [".git/hooks/pre-commit", ".GIT/config", ".envrc", ".vscode/tasks.json", ".mcp.json"]
)
def test_files_that_run_later_are_asked_first(crib, root, path):
    make_tree(root, {"plain.txt": "x"})
    before = snapshot(root)
    assert crib.call("file_write", path=path, content="x").approval
    assert crib.call("file_move", path="plain.txt", to=path).approval
    assert snapshot(root) == before


def test_deleting_a_large_folder_is_asked_first(make_crib, root):
    make_tree(root, {f"big/{number}.txt": "x" for number in range(101)})
    asked = []
    crib = make_crib(ask_owner=lambda need: asked.append(need.summary) or Answer.NO)
    crib.fails("file_delete", path="big")
    assert "101 files" in asked[0]
    assert (root / "big").is_dir()


@needs_terminal
def test_the_terminal_shows_the_diff_and_no_control_codes(root):
    make_tree(root, {"a.txt": "old\n"})
    arguments = ("file_write", "path=a.txt", "content=new\x1b[2J")
    with Terminal("call", *arguments, "--mode", "ask") as terminal:
        terminal.wait_for("Allow this?")
        assert "-old" in terminal.screen
        assert "\x1b[2J" not in terminal.screen
        terminal.type("y")
        terminal.wait_for("Replaced")
    assert (root / "a.txt").read_text().startswith("new")


@needs_terminal
def test_the_serve_terminal_answers_what_other_processes_queue(make_crib, root):
    with Terminal("serve", "--port", 0) as terminal:
        terminal.wait_for("API key")
        make_crib(mode="ask").fails("file_write", **APPEND)
        terminal.wait_for("Allow this?")
        terminal.type("y")
        terminal.wait_for("Created a.txt")
    assert (root / "a.txt").exists()
