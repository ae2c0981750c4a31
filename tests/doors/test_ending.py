"""A command that is still running when toolcrib ends."""

import signal
import subprocess

import httpx2
import pytest

from support.processes import TOOLCRIB, run_cli, wait_until
from support.sandboxes import sandbox  # noqa: F401
from support.site import LOCALLY

pytestmark = pytest.mark.usefixtures("sandbox")
LINE = "rm keep.txt; echo x > .envrc; sleep 60"


@pytest.mark.parametrize("name", ["SIGTERM", "SIGHUP"])
@pytest.mark.parametrize("door", ["call", "serve"])
def test_its_changes_can_be_undone_and_nothing_stays_planted(root, serve, door, name):
    (root / "keep.txt").write_text("kept")
    if door == "call":
        words = [*TOOLCRIB, "call", "shell_run", f"command={LINE}"]
        process = subprocess.Popen(words, stdin=subprocess.DEVNULL)
    else:
        server = serve()
        job = {"command": LINE, "background": True}
        httpx2.post(f"{server.url}/tools/shell_run", json=job, headers=server.headers, **LOCALLY)
        process = server.process
    wait_until((root / ".envrc").exists)
    process.send_signal(getattr(signal, name))
    process.wait(20)
    assert not (root / ".envrc").exists()
    run_cli("undo")
    assert (root / "keep.txt").read_text() == "kept"
