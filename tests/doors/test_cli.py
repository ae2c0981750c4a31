import json
import subprocess
import sys

import pytest

from support.files import make_tree
from support.processes import cli_json, run_cli


def test_call_takes_pairs_json_or_standard_input(root):
    make_tree(root, {"a.txt": "é=1\n"})
    assert run_cli("call", "file_read", "path=a.txt").stdout == "é=1\n"
    assert run_cli("call", "file_read", '{"path": "a.txt"}').stdout == "é=1\n"
    assert run_cli("call", "file_read", "-", stdin='{"path": "a.txt"}').stdout == "é=1\n"
    assert cli_json("call", "file_read", "path=a.txt")["data"]["size"] == 5


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("call", "file_read", '{"path": '), "not valid JSON"),
        (("call", "file_read", "a.txt"), "key=value"),
        (("call", "file_read", "path=../x"), "--root"),
        (("call", "nothing"), "no tool"),
        (("tools", "--profile", "nothing"), "no profile"),
        (("tools", "--root", "nowhere"), "not a folder"),
        (("undo",), "nothing to undo"),
        (("config", "set", "port", "many"), "whole number"),
    ],
)
def test_bad_input_is_one_line_and_exit_1(arguments, cause):
    done = run_cli(*arguments)
    assert done.returncode == 1
    assert cause in done.stdout + done.stderr
    assert (done.stdout + done.stderr).count("\n") == 1


def test_common_flags_work_on_either_side_of_the_command(root):
    write = ("call", "file_write", "path=a.txt", "content=x")
    assert run_cli("--mode", "read-only", *write).returncode == 1
    assert run_cli(*write, "--mode", "read-only").returncode == 1
    assert list(root.iterdir()) == []


def test_tools_lists_and_finds():
    listed = [tool["name"] for tool in cli_json("tools")]
    assert {"file_read", "tool_find", "tool_call"} <= set(listed)
    assert len(cli_json("tools", "--profile", "full")) > len(listed)
    assert cli_json("tools", "--find", "get rid of a file")[0]["name"] == "file_delete"


def test_undo_lists_and_takes_a_number(root):
    for name in "ab":
        run_cli("call", "file_write", f"path={name}.txt", "content=x")
    changes = cli_json("undo", "--list")
    assert [change["summary"] for change in changes] == ["create b.txt", "create a.txt"]
    run_cli("undo", changes[1]["id"])
    assert [path.name for path in root.iterdir()] == ["b.txt"]
    assert [call["door"] for call in cli_json("log")] == ["cli", "cli"]


def test_config_round_trip_hides_secrets():
    run_cli("config", "set", "allow_hosts", "a.example, b.example:81")
    run_cli("config", "set", "model_api_key", "canary-7-key")
    values = cli_json("config")
    assert values["allow_hosts"] == ["a.example", "b.example:81"]
    assert "canary" not in json.dumps(values)
    run_cli("config", "unset", "allow_hosts")
    assert run_cli("config", "get", "allow_hosts").stdout == "[]\n"


def test_doctor_names_what_is_missing_and_the_fix(monkeypatch):
    monkeypatch.setenv("TOOLCRIB_PORT", "0")
    model = next(each for each in cli_json("doctor") if each["subject"] == "Model")
    assert model["status"] == "missing"
    assert "toolcrib ask" in model["fix"]


def test_listing_tools_loads_no_heavy_library():
    command = [sys.executable, "-X", "importtime", "-m", "toolcrib", "tools", "--profile", "full"]
    lines = subprocess.run(command, capture_output=True, text=True).stderr.splitlines()
    loaded = {line.rpartition("|")[2].strip().partition(".")[0] for line in lines}
    packages = {name for name in loaded - sys.stdlib_module_names if name.isidentifier()}
    others = {name for name in packages if not name.startswith("_")} - {"sitecustomize"}
    assert others <= {"toolcrib", "click", "msgspec", "platformdirs", "typing_extensions", "org"}
