"""Modes, and the owner's rules for commands and tools."""

import shlex

import pytest
from hypothesis import given
from hypothesis import strategies as st

from support.files import needs_posix
from support.processes import run_cli
from support.sandboxes import Asked
from toolcrib.guard.approvals import Answer
from toolcrib.guard.commands.parsing import parse
from toolcrib.guard.policy import Kind
from toolcrib.settings import load_settings

pytestmark = needs_posix


@pytest.mark.parametrize(
    "line",
    [
        "touch f",
        "true; touch f",
        "true\ntouch f",
        "echo $(touch f)",
        "echo `touch f`",
        "'touch' f",
        't"ou"ch f',
        "to\\uch f",
        "/usr/bin/touch f",
        "env A=1 touch f",
        "sh -c 'touch f'",
        "echo f | xargs touch",
        "find . -exec touch f ';'",
        "if true; then touch f; fi",
        "cat <<E\n$(touch f)\nE",
        "p=touch; $p f",
        "$'touch' f",
        "/usr/bin/tou?h f",
        "{touch,f}",
        "echo touch f | sh",
        "echo touch f | sh -s x",
        "eval 'touch f'",
    ],
)
def test_a_denied_command_is_refused_or_held_however_it_is_spelled(make_crib, root, line):
    assert make_crib(deny_commands="touch", mode="full").call("shell_run", command=line).refused
    assert not (root / "f").exists()


def test_a_rule_matches_commands_and_not_their_text(make_crib):
    crib = make_crib(deny_commands="touch, git push", mode="full")
    assert crib.ok("shell_run", command="echo touch git push") == "touch git push"
    assert "deny `git push`" in crib.fails("shell_run", command="git -C . push")


@pytest.mark.parametrize(
    "spelling",
    [
        'git status, "/opt/a,b/tool", rm',
        "git status\r\n'/opt/a,b/tool'\n\nrm\n",
        '"git status","/opt/a,b/tool","rm",',
        '["git status", "/opt/a,b/tool", "rm"]',
        ' [\n  "git status",\n  "/opt/a,b/tool",\n  "rm"\n]',
        "['git status', '/opt/a,b/tool', 'rm',]",
    ],
)
def test_the_spellings_of_a_list(monkeypatch, spelling):
    monkeypatch.setenv("TOOLCRIB_ALLOW_COMMANDS", spelling)
    assert load_settings().allow_commands == ("git status", "/opt/a,b/tool", "rm")


def test_a_whitelist(make_crib):
    crib = make_crib(allow_commands="echo, wc *", other_commands="deny")
    assert crib.ok("shell_run", command="echo a | wc -l").strip() == "1"
    for line in ("ls", "echo a; ls", "echo $(ls)", "echo a > f", "./echo", "PATH=. echo"):
        assert "allows only" in crib.fails("shell_run", command=line)
    assert "allows only" in crib.fails("script_run", code="print(1)")


@pytest.mark.usefixtures("sandbox")
@pytest.mark.parametrize(
    ("rules", "line", "is_asked"),
    [
        ("git push", "git push", False),
        ("git push", "git push nowhere main", False),
        ("git", "git push", True),
        ("git push, touch", "touch ../f; git push", True),
        ("git push", "git push --receive-pack=x .", True),
    ],
)
def test_an_allow_rule_lets_out_only_what_it_names(make_crib, rules, line, is_asked):
    outcome = make_crib(allow_commands=rules).call("shell_run", command=line)
    assert bool(outcome.approval) == is_asked


def test_ask_rules_hold_in_full_mode_and_deny_wins(make_crib):
    owner = Asked()
    rules = {"allow_commands": "echo, ls", "ask_commands": "echo", "deny_commands": "ls"}
    crib = make_crib(mode="full", ask_owner=owner, **rules)
    assert crib.ok("shell_run", command="echo a") == "a"
    assert "deny" in crib.fails("shell_run", command="ls")
    assert owner.kinds == [Kind.RULE]


def test_rules_for_tools(make_crib, root):
    assert "deny shell_run" in make_crib(deny_tools="shell_*").fails(
        "tool_call", name="shell_run", arguments={"command": "touch f"}
    )
    assert make_crib(ask_tools="file_write").call("file_write", path="f", content="x").approval
    assert not (root / "f").exists()
    crib = make_crib(mode="ask", allow_tools="file_write")
    crib.ok("file_write", path="f", content="x")
    assert crib.call("file_write", path=".envrc", content="x").approval


def test_a_dry_run_runs_nothing(make_crib, root):
    crib = make_crib(dry_run=True)
    assert "Run `touch f`" in crib.ok("shell_run", command="touch f")
    assert "open('f', 'w')" in crib.ok("script_run", code="open('f', 'w')")
    assert not (root / "f").exists()


def test_modes(make_crib):
    assert "read-only" in make_crib(mode="read-only").fails("shell_run", command="true")
    assert make_crib(mode="ask").call("shell_run", command="true").approval


def test_with_no_sandbox_a_command_is_asked_and_still_undoable(make_crib, root):
    owner = Asked(Answer.NO)
    crib = make_crib(sandbox="none", ask_owner=owner)
    crib.fails("shell_run", command="touch f")
    assert "outside the sandbox" in owner[0].summary
    assert not (root / "f").exists()
    owner.answer = Answer.ONCE
    assert "Created f" in crib.ok("shell_run", command="touch f")
    crib.undo()
    assert not (root / "f").exists()


def test_a_queued_command_runs_once(make_crib, root):
    crib = make_crib(mode="ask")
    run_cli("approve", str(crib.call("shell_run", command="echo x >> f").approval))
    crib.ok("shell_run", command="echo x >> f")
    assert crib.call("shell_run", command="echo x >> f").approval
    assert (root / "f").read_text() == "x\n"


@pytest.mark.usefixtures("sandbox")
def test_a_programs_path_can_be_set(make_crib, tmp_path):
    (program := tmp_path / "my tool").write_text("#!/bin/sh\necho mine")
    program.chmod(0o755)
    crib = make_crib(programs=f"node={program}")
    assert crib.ok("shell_run", command="node") == "mine"
    assert crib.ok("script_run", code="1", language="javascript") == "mine"


@given(st.lists(st.text("ab é'\"$;|*\\#()", min_size=1), max_size=4))
def test_quoted_words_are_never_misread(words):
    commands = parse(shlex.join(["run", *words])).commands
    assert commands == [("run", *words)]
