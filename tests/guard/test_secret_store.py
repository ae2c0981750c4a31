import os
import subprocess
import sys

import pytest

from support.files import make_tree, needs_posix
from support.keyrings import (
    FILE_KEYRING,
    LOCKED_KEYRING,
    NO_KEYRING,
    keyring_entries,
    save_secret,
    use_keyring,
)
from support.processes import cli_json, run_cli
from support.terminal import Terminal, needs_terminal
from toolcrib.guard.env_files import read_env

VALUE = "canary-0042-value"


@pytest.fixture(autouse=True)
def no_keyring(monkeypatch):
    use_keyring(monkeypatch, NO_KEYRING)


@pytest.fixture
def saved_file(tmp_path):
    return tmp_path / "state" / "secrets.json"


def test_without_a_keyring_an_owner_only_file_is_used(saved_file):
    done = run_cli("secret", "set", "Pay key", "--host", "https://API.pay.test/v1", stdin=VALUE)
    assert VALUE not in done.stdout + done.stderr
    assert cli_json("secret", "list") == [
        {"name": "pay_key", "hosts": ["api.pay.test"], "place": "owner-only file"}
    ]
    assert os.name == "nt" or saved_file.stat().st_mode & 0o077 == 0
    run_cli("secret", "remove", "PAY-KEY")
    assert "pay" not in saved_file.read_text()


def test_a_keyring_holds_the_value_and_the_file_does_not(monkeypatch, saved_file, crib, root):
    use_keyring(monkeypatch, FILE_KEYRING)
    run_cli("secret", "set", "pay", "--host", "pay.test", stdin="an-older-value")
    run_cli("secret", "set", "pay", stdin=VALUE)
    assert list(keyring_entries().values()) == [VALUE]
    assert VALUE not in saved_file.read_text()
    assert crib.runtime.secrets.hosts(crib.runtime.secrets.find("pay")) == ["pay.test"]
    make_tree(root, {"notes.txt": VALUE})
    assert crib.ok("file_read", path="notes.txt") == "[masked secret]"
    run_cli("secret", "remove", "pay")
    assert keyring_entries() == {}


def test_a_locked_keyring_is_named_and_stops_only_what_needs_it(monkeypatch, make_crib, site):
    use_keyring(monkeypatch, FILE_KEYRING)
    run_cli("secret", "set", "pay", "--host", site.host, stdin=VALUE)
    use_keyring(monkeypatch, LOCKED_KEYRING)
    assert "--file" in run_cli("secret", "set", "pay", stdin="another-value").stderr
    assert list(keyring_entries().values()) == [VALUE]
    crib = make_crib(allow_hosts=(site.host,))
    crib.ok("file_write", path="a.txt", content="hello")
    assert "locked" in crib.fails("http_request", url=site.url + "?key={{secret:pay}}")


@needs_terminal
def test_the_prompt_hides_what_is_typed(saved_file):
    with Terminal("secret", "set", "pay") as terminal:
        terminal.wait_for("Value of pay")
        terminal.type(VALUE)
        terminal.wait_for("Saved")
    assert VALUE not in terminal.screen
    assert VALUE in saved_file.read_text()


@pytest.mark.parametrize(
    ("arguments", "value", "cause"),
    [
        (["pay", VALUE], "", "only the name"),
        (["pay"], "", "empty"),
        (["pay"], "1234", "shorter than"),
        (["pay", "--host", "*.pay.test"], VALUE, "not one host"),
    ],
)
def test_bad_input_saves_nothing(arguments, value, cause, saved_file):
    done = run_cli("secret", "set", *arguments, stdin=value)
    assert done.returncode != 0
    assert cause in done.stderr
    assert VALUE not in done.stderr
    assert not saved_file.exists()


def test_a_damaged_file_is_reported_and_kept(saved_file, root):
    make_tree(saved_file.parent, {"secrets.json": "{"})
    assert "damaged" in run_cli("call", "file_write", "path=a.txt", "content=x").stderr
    assert not (root / "a.txt").exists()
    assert saved_file.read_text() == "{"


def test_a_read_loads_no_keyring_unless_it_holds_a_secret(root):
    save_secret("pay", VALUE)
    make_tree(root, {"a.txt": "hello there"})
    command = [sys.executable, "-Ximporttime", "-m", "toolcrib", "call", "file_read", "path=a.txt"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert not [name for name in ("keyring", "dotenv", "httpx2") if name in done.stderr]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_env_files_are_read_in_both_forms(root, encoding, newline):
    lines = [
        "Airtable personal access token: pat1.a=b:c  # made in May",
        "# Old key: gone",
        "export STRIPE_KEY='sk #1'",
        "DB_URL=postgres://me:pw@db/x",
        'Sam\'s Notion-key:"quoted value"',
        "LITERAL=${HOME}",
        'PEM="one',
        'Proc-Type: two"',
        "EMPTY=",
        "just some words",
    ]
    (root / ".env").write_bytes(newline.join(lines).encode(encoding))
    assert dict(read_env(root / ".env")) == {
        "airtable_personal_access_token": "pat1.a=b:c",
        "stripe_key": "sk #1",
        "db_url": "postgres://me:pw@db/x",
        "sams_notion_key": "quoted value",
        "literal": "${HOME}",
        "pem": "one\nProc-Type: two",
    }


def test_a_workspace_cannot_replace_a_saved_secret(crib, root):
    save_secret("pay", VALUE)
    make_tree(root, {".env": "PAY=planted-value-1"})
    assert crib.runtime.secrets.find("pay").saved.reveal() == VALUE


def test_the_environment_is_no_source_of_secrets(crib, site, monkeypatch):
    monkeypatch.setenv("PAY_KEY", VALUE)
    assert "no secret" in crib.fails("http_request", url=site.url + "?k={{secret:PAY_KEY}}")


@needs_posix
def test_a_pipe_or_a_link_to_elsewhere_is_not_read(crib, root, tmp_path):
    os.mkfifo(root / ".env")
    assert crib.runtime.secrets.all() == {}
    (root / ".env").unlink()
    make_tree(tmp_path, {"other.ini": f"key={VALUE}"})
    (root / ".env").symlink_to(tmp_path / "other.ini")
    assert crib.runtime.secrets.all() == {}
