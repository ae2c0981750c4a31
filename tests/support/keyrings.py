"""Stand-ins for the OS keyring, so that no test touches the real one."""

import json
import os
from pathlib import Path

import keyring.core
from keyring.backend import KeyringBackend
from keyring.errors import KeyringLocked

from support.processes import run_cli

NO_KEYRING = "keyring.backends.fail.Keyring"
FILE_KEYRING = "support.keyrings.FileKeyring"
LOCKED_KEYRING = "support.keyrings.LockedKeyring"


def use_keyring(monkeypatch, backend):
    """In this process and in those that it starts."""
    monkeypatch.setenv("PYTHON_KEYRING_BACKEND", backend)
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parents[1]), prepend=os.pathsep)
    monkeypatch.setattr(keyring.core, "_keyring_backend", None)


def save_secret(name, value, *hosts):
    """In the owner-only file, whatever keyring there is."""
    flags = [word for host in hosts for word in ("--host", host)]
    done = run_cli("secret", "set", name, "--file", *flags, stdin=f"{value}\n")
    assert done.returncode == 0, done.stderr


def keyring_entries():
    return json.loads(_file().read_text()) if _file().exists() else {}


def _file():
    return Path(os.environ["TOOLCRIB_HOME"]).with_name("keyring.json")


class FileKeyring(KeyringBackend):
    priority = 1

    def get_password(self, service, username):
        return keyring_entries().get(f"{service}/{username}")

    def set_password(self, service, username, password):
        _file().write_text(json.dumps({**keyring_entries(), f"{service}/{username}": password}))

    def delete_password(self, service, username):
        entries = keyring_entries()
        del entries[f"{service}/{username}"]
        _file().write_text(json.dumps(entries))


class LockedKeyring(FileKeyring):
    def get_password(self, *_):
        raise KeyringLocked("It is locked")

    set_password = get_password
