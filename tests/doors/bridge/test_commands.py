import asyncio
import json
from concurrent.futures import ThreadPoolExecutor

from support.files import needs_posix
from support.processes import cli_json, run_cli, wait_until
from toolcrib.doors.bridge import patience
from toolcrib.doors.bridge.replies import Envelope

RUN = "/command/execute"


@needs_posix
def test_commands_give_their_whole_output(make_bridge, root):
    bridge = make_bridge("--mode", "full")
    reply = bridge.ok(RUN, command="seq 20000; printf 'caf\\351' >&2; exit 3")
    assert reply["stdout"].split() == [str(number) for number in range(1, 20001)]
    assert (reply["returncode"], reply["stderr"][:3]) == (3, "caf")
    assert "Timed out" in bridge.ok(RUN, command="sleep 30", timeout=0.2)["note"]
    after = bridge.ok("/file/upload", b"hi", path="a", post_cmd="cp a b; cat b")["post_cmd"]
    assert after == {"command": "cp a b; cat b", "returncode": 0, "stdout": "hi", "stderr": ""}
    assert "empty" in bridge.ok("/file/upload", b"hi", path="c", post_cmd=" ")["post_cmd"]["error"]
    assert (root / "c").read_text() == "hi"


def test_a_request_waits_for_the_owners_answer(make_bridge, root):
    bridge = make_bridge("--mode", "ask", "--approval-wait", 60)

    def answered(flags, route, file=None, **fields):
        with ThreadPoolExecutor() as pool:
            reply = pool.submit(bridge.post, route, file, **fields)
            [waiting] = wait_until(lambda: cli_json("approve"))
            assert run_cli("approve", waiting["id"], *flags).returncode == 0
            return reply.result().json()

    assert answered([], RUN, command="echo hi")["stdout"].strip() == "hi"
    assert answered([], "/file/upload", b"yes", path="a.txt")["success"]
    assert "said no" in answered(["--deny"], "/file/upload", b"no", path="a.txt")["error"]
    assert (root / "a.txt").read_text() == "yes"


def test_a_late_approval_covers_a_repeat_of_the_same_upload_only(make_bridge, root):
    bridge = make_bridge("--approval-wait", 0)
    error = bridge.fails(403, "/file/upload", b"one", path=".vscode/tasks.json")
    assert "did not answer" in error
    assert "toolcrib approve 1" in error
    assert "+one" in run_cli("approve", 1).stderr
    bridge.fails(403, "/file/upload", b"two", path=".vscode/tasks.json")
    bridge.ok("/file/upload", b"one", path=".vscode/tasks.json")
    assert (root / ".vscode/tasks.json").read_text() == "one"


def test_a_slow_reply_is_never_silent_and_is_still_json(monkeypatch):
    monkeypatch.setattr(patience, "FIRST_SILENCE_SECONDS", 0)
    monkeypatch.setattr(patience, "LATER_SILENCE_SECONDS", 0)

    async def listen():
        work = asyncio.Future()
        pieces = (await patience.kept_alive(work, {})).body_iterator
        early = [await anext(pieces) for _ in range(3)]
        work.set_result(Envelope().success({"returncode": 0}))
        return early + [piece async for piece in pieces]

    pieces = asyncio.run(listen())
    assert pieces[:3] == [b" "] * 3
    assert json.loads(b"".join(pieces))["returncode"] == 0


@needs_posix
def test_stopping_the_server_answers_those_who_wait(make_bridge):
    bridge = make_bridge("--mode", "ask", "--approval-wait", 60)
    with ThreadPoolExecutor() as pool:
        error = pool.submit(bridge.fails, 503, RUN, command="echo hi")
        wait_until(lambda: "toolcrib approve" in bridge.server.log)
        bridge.server.close()
        assert "stopped" in error.result()
