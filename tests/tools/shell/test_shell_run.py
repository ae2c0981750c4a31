"""Running commands, snippets and jobs."""

import re
import shutil
from pathlib import Path

import psutil
import pytest

from support.processes import run_cli, wait_until
from toolcrib.tools.shell import run

pytestmark = pytest.mark.usefixtures("sandbox")


def running_in(folder):
    found = psutil.process_iter(["cwd", "name"])
    return [
        each for each in found if each.info["name"] == "sleep" and each.info["cwd"] == str(folder)
    ]


def test_output_errors_and_the_exit_code(crib):
    assert crib.ok("shell_run", command="echo hi") == "hi"
    outcome = crib.call("shell_run", command="echo out; echo err >&2; exit 3")
    assert (outcome.ok, outcome.text) == (False, "out\n[stderr]\nerr\n[Exit code 3.]")
    assert outcome.data["exit_code"] == 3


def test_input_is_closed_unless_it_is_given(crib):
    assert crib.ok("shell_run", command="cat") == "[Exit code 0.]"
    assert crib.ok("shell_run", command="wc -c", stdin="é" * 200_000).strip() == "400000"


def test_it_runs_in_the_named_folder(crib, root):
    (root / "a b").mkdir()
    assert crib.ok("shell_run", command="pwd", cwd="a b") == str(root / "a b")
    assert "outside the allowed" in crib.fails("shell_run", command="pwd", cwd="..")


def test_what_it_leaves_running_is_ended(crib, root):
    assert crib.ok("shell_run", command="sleep 60 & echo up") == "up"
    wait_until(lambda: not running_in(root))


@pytest.mark.skipif(not shutil.which("setsid"), reason="Needs setsid")
def test_a_timeout_ends_the_whole_tree(crib, root):
    line = "echo begun; (setsid sleep 60 &); sleep 60; echo end"
    assert crib.fails("shell_run", command=line, timeout=3) == (
        "begun\n[Timed out after 3 s, and was ended.]"
    )
    wait_until(lambda: not running_in(root))


def test_long_output_keeps_both_ends_and_spills_the_rest(crib):
    outcome = crib.call("shell_run", command="seq 200000; echo BROKE; exit 3")
    assert outcome.text.startswith("1\n2\n")
    assert outcome.text.endswith("200000\nBROKE\n[Exit code 3.]")
    cut = int(re.search(r"Cut ([\d,]+) lines", outcome.text)[1].replace(",", ""))
    assert cut + len(re.findall(r"(?m)^\d+$", outcome.text)) == 200_000
    assert Path(outcome.data["spill"]).read_text().count("\n") == 200_000
    assert "123456" in crib.ok("file_search", text="123456", path=outcome.data["spill"])


def test_endless_output_is_bounded(make_crib):
    outcome = make_crib(command_megabytes=1).call("shell_run", command="yes | head -c 30000000")
    spilled = Path(outcome.data["spill"]).read_text()
    assert len(spilled) < 1_100_000
    assert "29,000,000 bytes, not kept" in spilled


def test_output_that_is_not_utf8(crib):
    assert "ok" in crib.ok("shell_run", command=r"printf 'ok \377\000\376'")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"command": "a\0b"}, "NUL"),
        ({"command": "x" * 130_000}, "at most 120,000"),
        ({"command": "true", "timeout": -1}, "seconds"),
        ({"command": "echo 'open"}, "unexpected EOF"),
        ({"command": "no-such-program"}, "not found"),
    ],
)
def test_bad_input_names_its_cause(crib, arguments, cause):
    assert cause in crib.fails("shell_run", **arguments)


def test_a_python_snippet_is_undoable(crib, root):
    text = crib.ok("script_run", code="open('a.txt', 'w').write('x'); print(2**10)")
    assert text == "1024\n[Created a.txt.]"
    crib.undo()
    assert not (root / "a.txt").exists()


@pytest.mark.skipif(not shutil.which("node"), reason="Needs node")
@pytest.mark.parametrize("start", ["const os = require('os')", "import os from 'os'"])
def test_a_javascript_snippet(crib, start):
    code = f"{start}\nconsole.log(os.EOL.length)"
    assert crib.ok("script_run", code=code, language="javascript") == "1"


def test_long_work_becomes_a_job_that_can_be_undone(crib, root, monkeypatch):
    monkeypatch.setattr(run, "PATIENCE_SECONDS", 0.05)
    line = "until [ -e go ]; do sleep 0.05; done; echo done | tee made"
    job = crib.call("shell_run", command=line).data["job"]
    assert f"{job} running" in crib.ok("job_output")
    crib.ok("file_write", path="go", content="x")
    assert crib.ok("job_output", job=job, wait=25) == "done\n[Created made.]"
    crib.undo()
    assert [path.name for path in root.iterdir()] == ["go"]


def test_a_job_takes_input_and_can_be_stopped(crib, root):
    line = "read name; echo hello $name; sleep 60"
    job = crib.call("shell_run", command=line, background=True).data["job"]
    seen = [crib.ok("job_input", job=job, text="there")]
    wait_until(lambda: running_in(root))
    seen.append(crib.ok("job_stop", job=job))
    assert "".join(seen).count("hello there\n") == 1
    wait_until(lambda: not running_in(root))
    assert "has ended" in crib.fails("job_input", job=job, text="more")
    assert job in crib.fails("job_stop", job="nope")


def test_through_the_command_line(root):
    (root / "notes.txt").write_text("mine")
    assert "Deleted notes.txt" in run_cli("call", "shell_run", "command=rm notes.txt").stdout
    run_cli("undo")
    assert (root / "notes.txt").read_text() == "mine"
