"""Real git repositories, under a throwaway home folder."""

import os
import shutil
import subprocess

import pytest

from support.files import make_tree
from toolcrib.guard.approvals import Answer
from toolcrib.guard.sandbox.choosing import working_sandbox

needs_sandbox = pytest.mark.skipif(not working_sandbox("auto"), reason="Needs a sandbox")
needs_git = [needs_sandbox, pytest.mark.skipif(not shutil.which("git"), reason="Needs git")]


def git(folder, *words):
    done = subprocess.run(["git", "-C", folder, *words], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout.strip()


def commit(folder, message, files):
    make_tree(folder, files)
    git(folder, "add", "--all")
    git(folder, "commit", "--no-verify", "-m", message)


def script(path, line):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/sh\n{line}\n")
    path.chmod(0o755)
    return str(path)


class Owner:
    """Says yes, and remembers what was asked."""

    def __init__(self):
        self.asked = []

    def __call__(self, need):
        self.asked.append(need)
        assert len(self.asked) < 20, "The questions don't end"
        return Answer.ONCE


@pytest.fixture
def home(tmp_path, monkeypatch):
    folder = tmp_path / "home"
    make_tree(folder, {".gitconfig": "[user]\nname = Test User\nemail = user@example.org\n"})
    for name in [name for name in os.environ if name.startswith(("GIT_", "XDG_CONFIG"))]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("HOME", str(folder))
    monkeypatch.setenv("USERPROFILE", str(folder))
    return folder


@pytest.fixture
def repo(root, home):
    git(root, "init", "--initial-branch=main")
    commit(root, "Start", {"a.txt": "one\ntwo\nthree\n", "docs/b.txt": "bee\n"})
    return root
