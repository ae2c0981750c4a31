import os
import secrets
import shutil
import socket
import subprocess
import sys
from contextlib import suppress

import psutil
import pytest

from support.processes import wait_until
from toolcrib.guard.secrets import MASK
from toolcrib.tools.system import waiting
from toolcrib.tools.system.processes import is_alive

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="Starts sh")


@pytest.fixture
def spawn():
    """Starts a process, and waits for its first line."""
    started = []

    def start(*words):
        process = subprocess.Popen(words, stdout=subprocess.PIPE, stdin=subprocess.PIPE)
        process.stdout.readline()
        started.append((process, psutil.Process(process.pid).children(recursive=True)))
        return process

    yield start
    for process, children in started:
        for each in (process, *children):
            with suppress(psutil.NoSuchProcess):
                each.kill()
        process.communicate()


def test_processes_are_listed_without_their_passwords(crib, spawn):
    mark = secrets.token_hex(6)
    hidden = ["--password", "swordfish", "--api-key=opensesame", "-u", "ann:letmein"]
    process = spawn("sh", "-c", "echo; read _", mark, *hidden, "postgres://ann:tiger123@db/x")
    wait_until(lambda: psutil.Process(process.pid).status() == psutil.STATUS_SLEEPING)
    [row] = crib.call("process_list", name=mark, sort="cpu").data["processes"]
    assert (row["pid"], row["cpu"]) == (process.pid, 0)
    assert row["command"].count(MASK) == 4
    details = crib.ok("process_info", process=process.pid)
    assert f"ppid: {os.getpid()}" in details
    for secret in ("swordfish", "opensesame", "letmein", "tiger123"):
        assert secret not in details


def test_a_process_is_ended_by_number_name_or_tree(crib, spawn, tmp_path):
    name = f"nap{secrets.token_hex(4)}"
    program = shutil.copy(shutil.which("sh"), tmp_path / name)
    twins = [spawn(program, "-c", "echo; read _") for _ in range(2)]
    assert "No process" in crib.fails("process_kill", process=name[:-1])
    assert crib.call("process_kill", process=name).data["ended"] == sorted(p.pid for p in twins)

    for tree in (False, True):
        parent = spawn("sh", "-c", "sleep 60 & echo; wait")
        [child] = psutil.Process(parent.pid).children()
        crib.ok("process_kill", process=parent.pid, tree=tree)
        assert is_alive(child) is not tree


def test_a_stubborn_process_takes_force(crib, spawn, monkeypatch):
    monkeypatch.setattr("toolcrib.tools.system.lifetime._GRACE_SECONDS", 0.2)
    process = spawn("sh", "-c", "trap '' TERM; echo; read _")
    assert "force=true" in crib.fails("process_kill", process=process.pid)
    crib.call("process_kill", process=process.pid, force=True)
    assert process.wait(20) == -9


def test_ending_and_starting_are_asked_first(make_crib, spawn, root):
    crib, process = make_crib(), spawn("sh", "-c", "echo; read _")
    assert f"End sh ({process.pid})" in crib.fails("process_kill", process=process.pid)
    assert "would end toolcrib" in crib.fails("process_kill", process=os.getpid())
    assert crib.call("process_start", command="touch made").approval
    denying = make_crib(mode="full", deny_commands=("touch",))
    assert "deny" in denying.fails("process_start", command="touch made")
    assert "Dry run" in make_crib(mode="full", dry_run=True).ok(
        "process_start", command="touch made"
    )
    assert process.poll() is None
    assert not (root / "made").exists()


def test_a_started_process_is_waited_for(crib, root, monkeypatch):
    monkeypatch.setenv("SHOP_TOKEN", "abc")
    line = 'echo "[$SHOP_TOKEN]" > seen; until [ -e go ]; do sleep 0.05; done; exit 7'
    pid = crib.call("process_start", command=line).data["pid"]
    try:
        assert "still running" in crib.fails("process_wait", process=pid, timeout=0.1)
    finally:
        (root / "go").touch()
    assert "exit code 7" in crib.ok("process_wait", process=pid)
    assert (root / "seen").read_text() == "[]\n"


def test_ports_and_their_holders(crib):
    with socket.create_server(("127.0.0.1", 0)) as server:
        port = server.getsockname()[1]
        assert f"{port}/tcp on 127.0.0.1: " in crib.ok("port_list", port=port)
        assert crib.call("port_list", port=port).data["ports"][0]["pid"] == os.getpid()
        crib.ok("port_wait", port=port, host="127.0.0.1")
        crib.fails("port_wait", port=port, host="127.0.0.1", state="closed", timeout=0)


def test_a_port_that_nothing_listens_on(crib, dead_url):
    port = dead_url.rpartition(":")[2]
    assert "Nothing is listening" in crib.ok("port_list", port=port)
    assert "not open" in crib.fails("port_wait", port=port, host="127.0.0.1", timeout=0.1)
    assert "1 to 65535" in crib.fails("port_wait", port=70000)


@pytest.mark.skipif(sys.platform != "linux", reason="Needs a second loopback address")
def test_another_host_is_asked_first(make_crib):
    with socket.create_server(("127.0.0.2", 0)) as server:
        where = {"host": "127.0.0.2", "port": server.getsockname()[1]}
        assert make_crib().call("port_wait", **where).approval
        make_crib(allow_hosts=("127.0.0.2",)).ok("port_wait", **where)


def test_a_long_wait_says_what_remains(crib, monkeypatch):
    monkeypatch.setattr(waiting, "PATIENCE_SECONDS", 0.01)
    assert crib.ok("time_wait", seconds=0.01) == "Waited 0.01 s."
    assert "100 s remain" in crib.fails("time_wait", seconds=100)
    assert "has passed" in crib.ok("time_wait", until="2020-01-01 10:00")
    assert "remain" in crib.fails("time_wait", until="2999-01-01 10:00")
    assert "from 0" in crib.fails("time_wait", seconds=-1)
