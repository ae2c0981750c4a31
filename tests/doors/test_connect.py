import json
import os
import sys

import pytest

from support.files import make_tree, needs_posix
from support.home import move_home
from support.processes import cli_json, run_cli
from toolcrib.doors.hosts.config_file import ConfigFile
from toolcrib.doors.hosts.entries import entry_for
from toolcrib.doors.hosts.known import HOSTS, host_named
from toolcrib.doors.hosts.starting import tools_listed_by
from toolcrib.errors import SetupError
from toolcrib.formats.structured import json_text
from toolcrib.settings import load_settings

CURSOR = host_named("cursor")
ON_LINUX = {
    "lmstudio": ".lmstudio/mcp.json",
    "claude-desktop": ".config/Claude/claude_desktop_config.json",
    "claude-code": ".claude.json",
    "anythingllm": ".config/anythingllm-desktop/storage/plugins/anythingllm_mcp_servers.json",
    "cursor": ".cursor/mcp.json",
    "vscode": ".config/Code/User/mcp.json",
    "jan": ".local/share/Jan/data/mcp_config.json",
}


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    return move_home(monkeypatch, tmp_path.resolve() / "home")


def connect(host):
    return ConfigFile(host).connect(entry_for(host, load_settings()))


@pytest.mark.parametrize("host", [host for host in HOSTS if host.file], ids=lambda host: host.name)
def test_each_host_gets_an_absolute_command_and_a_root(host, home, root):
    path = connect(host).path
    assert path == home / ON_LINUX[host.name] if sys.platform == "linux" else home in path.parents
    entry = json.loads(path.read_text())["servers" if host.name == "vscode" else "mcpServers"]
    assert os.path.isabs(entry["toolcrib"]["command"])
    assert entry["toolcrib"]["args"][-2:] == ["--root", str(root)]
    assert not connect(host).changed


def test_lm_studio_is_found_through_its_pointer(home):
    (home / ".lmstudio-home-pointer").write_text(f"{home / 'moved'}\n")
    assert connect(host_named("LM Studio")).path == home / "moved/mcp.json"


@pytest.mark.parametrize(
    "before",
    [
        b'{\n\t// mine\n\t"mcpServers": {\n\t\t"git": {"a": "\xc3\xa9"},\n\t},\n\t"n": 1.10\n}',
        b'\xef\xbb\xbf{\r\n  "mcpServers": {\r\n    "git": {}\r\n  }\r\n}\r\n',
        b'{"mcpServers":{"git":{}}}',
    ],
)
def test_the_rest_of_the_file_stays_and_is_backed_up(home, before):
    make_tree(home, {".cursor/mcp.json": before})
    edit = connect(CURSOR)
    assert edit.backup.read_bytes() == before
    servers = json_text.parse(edit.path.read_text("utf-8-sig"))["mcpServers"]
    assert list(servers) == ["git", "toolcrib"]
    ConfigFile(CURSOR).remove()
    assert edit.path.read_bytes() == before
    assert edit.backup.read_bytes() == before


@pytest.mark.parametrize("before", ["", "{}", '{"mcpServers": null}', '{"a": 1, "mcpServers": {}}'])
def test_empty_files_and_sections(home, before):
    make_tree(home, {".cursor/mcp.json": before})
    assert "toolcrib" in json.loads(connect(CURSOR).path.read_text())["mcpServers"]


def test_a_server_that_is_commented_out_stays(home):
    make_tree(home, {".cursor/mcp.json": '{"mcpServers": {\n// "git": {}\n}}'})
    assert '// "git": {}' in connect(CURSOR).path.read_text()
    assert ConfigFile(CURSOR).entry


@pytest.mark.parametrize("before", ['{"mcpServers": {', "[]", '{"mcpServers": [1]}'])
def test_a_broken_file_is_left_alone(home, before):
    make_tree(home, {".cursor/mcp.json": before})
    with pytest.raises(SetupError, match="left alone"):
        connect(CURSOR)
    assert CURSOR.file().read_text() == before


def test_connecting_again_keeps_what_the_owner_added(home):
    old = {"url": "http://old", "timeout": 5, "env": {"A": "b"}}
    make_tree(home, {".cursor/mcp.json": json.dumps({"mcpServers": {"toolcrib": old}})})
    connect(CURSOR)
    entry = ConfigFile(CURSOR).entry
    assert (entry["timeout"], entry["env"]["A"], "url" in entry) == (5, "b", False)


def test_connecting_again_keeps_a_strict_mode_until_another_is_given(home):
    for given, written in (("read-only", ["read-only"]), ("full", [])):
        run_cli("connect", "cursor", "--mode", given)
        connect(CURSOR)
        assert ConfigFile(CURSOR).entry["args"][7:] == written


@needs_posix
def test_a_linked_file_stays_linked_and_its_backup_private(home):
    make_tree(home, {"dotfiles/claude.json": "{}"})
    (home / ".claude.json").symlink_to(home / "dotfiles/claude.json")
    edit = connect(host_named("claude-code"))
    assert edit.path.is_symlink()
    assert "toolcrib" in (home / "dotfiles/claude.json").read_text()
    assert edit.backup.stat().st_mode & 0o077 == 0


def test_print_and_wrong_flags_write_nothing(home):
    printed = json.loads(run_cli("connect", "jan", "--print", "--mode", "ask").stdout)
    assert printed["mcpServers"]["toolcrib"]["args"][-2:] == ["--mode", "ask"]
    assert "/mcp" in run_cli("connect", "open-webui").stdout
    assert "not a folder" in run_cli("connect", "jan", "--root", "missing").stderr
    assert "Did you mean cursor" in run_cli("connect", "curser").stderr
    assert list(home.iterdir()) == []


def test_doctor_starts_each_entry_as_written(home, root):
    make_tree(home, {"click.py": "raise SystemExit('imported from the current folder')"})
    (root / "gone").mkdir()
    assert run_cli("connect", "cursor").returncode == 0
    run_cli("connect", "jan", "--root", "gone")
    (root / "gone").rmdir()
    findings = {each["subject"]: each for each in cli_json("doctor")}
    assert findings["Cursor"]["status"] == "ok"
    assert findings["Jan"]["status"] == "broken"
    assert "is not a folder" in findings["Jan"]["detail"]
    assert "VS Code" not in findings
    run_cli("connect", "jan", "--remove")
    assert ConfigFile(host_named("jan")).entry is None


@pytest.mark.parametrize(
    ("entry", "cause"),
    [
        ({"command": "/no/such/program"}, "can't be started"),
        ({"command": sys.executable, "args": ["-c", "import sys; sys.stdin.read()"]}, "no answer"),
        ({"args": 1}, "needs a command"),
    ],
)
def test_an_entry_that_does_not_start_says_why(entry, cause):
    with pytest.raises(SetupError, match=cause):
        tools_listed_by(entry, seconds=0.5)


def test_jan_is_found_after_its_data_has_moved(home):
    jan = host_named("jan")
    make_tree(jan.file().parents[1], {"settings.json": json.dumps({"data_folder": str(home)})})
    assert connect(jan).path == home / "mcp_config.json"
