import json
import threading

import httpx2
import pytest

from support.console import ServedHere
from support.processes import cli_json, run_cli, wait_until
from support.sandboxes import Asked
from support.scripted_model import calls
from support.site import LOCALLY
from toolcrib.guard.audit import AuditedCall, Filter
from toolcrib.guard.recording import Recording


def rest(server, tool, headers=None, **arguments):
    url = f"{server.url}/tools/{tool}"
    return httpx2.post(url, json=arguments, headers=headers or server.headers, **LOCALLY)


def run_request(owner, model, *tool_calls):
    """Returns its calls, oldest first."""
    model.script(*tool_calls, "Done.")
    chat = owner.ok("chat_send", text="Do it")
    owner.chat_until(chat, "end")
    return owner.ok("calls", conversation=chat)["calls"][::-1]


def test_one_call_of_a_request_is_undone_alone_and_then_the_rest(owner, model, root):
    writes = [calls("file_write", path=f"{name}.txt", content=name) for name in "abc"]
    _, second, third = run_request(owner, model, *writes)
    owner.ok("undo_call", call=second["id"])
    assert sorted(file.name for file in root.iterdir()) == ["a.txt", "c.txt"]
    for call in (second, third):
        [step] = owner.ok("call_detail", call=call["id"])["steps"]
        assert call["brief"].startswith(step["path"])
    assert "already undone" in owner.fails("undo_call", call=second["id"])
    owner.ok("undo_conversation", conversation=second["conversation"])
    assert not list(root.iterdir())


def test_a_call_that_cannot_be_undone_leaves_its_request_whole(owner, model, root):
    first, _ = run_request(
        owner,
        model,
        calls("file_write", path="a.txt", content="one"),
        calls("file_edit", path="a.txt", old="one", new="two"),
    )
    assert "changed since" in owner.fails("undo_call", call=first["id"])
    assert (root / "a.txt").read_text().strip() == "two"
    assert run_cli("undo").returncode == 0
    assert not list(root.iterdir())


def test_diffs_mask_credentials_and_skip_what_is_not_text(owner, make_crib, root):
    (root / ".netrc").write_text("password hunter2hunter2\n")
    (root / "blob.bin").write_bytes(bytes(range(256)))
    crib = make_crib(ask_owner=Asked())
    for name in (".netrc", "blob.bin"):
        crib.ok("file_delete", path=name)
    netrc, blob = (owner.ok("call_detail", call=call)["steps"][0] for call in (1, 2))
    assert netrc["diff"] and "hunter2" not in netrc["diff"]
    assert "not text" in blob["note"]


def test_the_spilled_output_is_whole(owner, crib):
    for name in ("first", "last"):
        crib.ok("todo_add", text="word " * 700 + name)
    assert "word last" not in crib.ok("todo_list")
    [name] = owner.ok("call_detail", call=3)["spills"]
    assert owner.ok("spill", name=name)["text"].endswith("word last")


@pytest.mark.parametrize(
    ("words", "found"),
    [("50%", [1]), ("a_b", [2]), ("größe", [3]), ("C:\\x", [4]), ('"HI" say', [5]), ("%%", [])],
)
def test_search_takes_words_literally(crib, words, found):
    audit = crib.runtime.audit
    for text in ("50% off", "a_b", "größe", "C:\\x", 'say "hi"', "500 axb"):
        audit.record(AuditedCall("c", "mcp", "tool", {"text": text}, True, "", 1, None))
    matches, before = audit.search(Filter(words), 0, 7, 10)
    assert ([call["id"] for call in matches], before) == (found, 0)


def test_paging_misses_no_call_across_stretches(crib, monkeypatch):
    monkeypatch.setattr("toolcrib.guard.audit._CALLS_SEARCHED_AT_ONCE", 7)
    audit = crib.runtime.audit
    for number in range(1, 41):
        audit.record(AuditedCall("c", "mcp", "tool", {}, bool(number % 3), "", 1, None))
    seen, before = [], 41
    while before:
        page, before = audit.search(Filter(only="failures"), 0, before, 2)
        seen += [call["id"] for call in page]
    assert seen == list(range(39, 0, -3))


def test_new_settings_hold_at_once_for_tokens_in_use_and_are_saved(owner, server, root, tmp_path):
    (tmp_path / "more").mkdir()
    assert rest(server, "file_write", path="a.txt", content="a").json()["ok"]
    assert "not a folder" in owner.fails("change_settings", values={"roots": ["nowhere"]})
    assert "no profile" in owner.fails("change_settings", values={"profile": "nothing"})
    roots = [str(root), str((tmp_path / "more").resolve())]
    owner.ok("change_settings", values={"mode": "read-only", "roots": roots})
    assert "read-only" in rest(server, "file_write", path="b.txt", content="b").text
    assert rest(server, "file_list", path=roots[1]).json()["ok"]
    assert cli_json("config")["mode"] == "read-only"


def test_a_models_key_does_not_follow_to_another_server(owner, site):
    owner.ok("change_settings", values={"model_api_key": "sk-first-0123456789"})
    assert "sk-first" not in json.dumps(owner.ok("settings"))
    owner.ok("change_settings", values={"model_url": f"{site.url}/v1"})
    owner.ok("models")
    assert site.visits and not any("sk-first" in str(visit.headers) for visit in site.visits)


def test_secrets_go_in_and_never_come_out(owner, root):
    value = "ghp_0123456789abcdefghij"
    assert "masked" in owner.fails("set_secret", name="pin", value="1")
    owner.ok("set_secret", name="GitHub token", value=value, hosts="api.github.com")
    [secret] = owner.ok("secrets")
    assert secret["hosts"] == ["api.github.com"] and value not in str(secret)
    (root / "a.txt").write_text(value)
    assert (
        value not in owner.ok("try_tool", tool="file_read", arguments={"path": "a.txt"})["result"]
    )
    owner.ok("remove_secret", name=secret["name"])
    assert owner.ok("secrets") == []


def test_a_token_keeps_to_its_limits_until_it_is_revoked(owner, server):
    secret = owner.ok("create_token", name="reader", expires="7d", mode="read-only")
    headers = {"Authorization": f"Bearer {secret}"}
    assert "read-only" in rest(server, "file_write", headers, path="a", content="a").text
    owner.ok("revoke_token", token=owner.ok("tokens")[0]["id"])
    assert rest(server, "file_list", headers).status_code == 401


def test_a_host_is_connected_and_disconnected(owner, root, tmp_path):
    file = tmp_path / "home/.cursor/mcp.json"
    owner.ok("connect_host", host="cursor")
    assert str(root) in json.loads(file.read_text())["mcpServers"]["toolcrib"]["args"]
    assert [host["name"] for host in owner.ok("hosts") if host.get("connected")] == ["cursor"]
    owner.ok("disconnect_host", host="cursor")
    assert "toolcrib" not in file.read_text()


def test_stopping_a_chat_prevents_its_next_call_and_answers_its_question(owner, model, root, site):
    stopped = threading.Event()
    model.script(lambda _: stopped.wait(60) and calls("file_write", path="a", content="a"))
    chat = owner.ok("chat_send", text="Write it")
    assert "still working" in owner.fails("chat_send", text="Again", chat=chat)
    owner.ok("chat_stop", chat=chat)
    stopped.set()
    assert owner.chat_until(chat, "end")[-1]["remark"] == "Stopped."
    model.script(calls("http_request", method="POST", url=site.url))
    chat = owner.ok("chat_send", text="Send it")
    owner.chat_until(chat, "need")
    owner.ok("chat_stop", chat=chat)
    owner.chat_until(chat, "end")
    assert not list(root.iterdir()) and not site.visits


def test_pictures_come_only_from_the_workspace(owner, root, tmp_path):
    for file in (root / "in.png", root / "in.svg", tmp_path / "out.png"):
        file.write_bytes(b"x")
    assert owner.ok("picture", path="in.png") == "data:image/png;base64,eA=="
    (root / "café 1.png").write_bytes(b"x")
    for path in ("caf%C3%A9%201.png", "café 1.png", str(root / "in.png")):
        assert owner.ok("picture", path=path).endswith("eA==")
    for path in ("a\0.png", "%2E%2E/out.png", "in.svg", "../out.png", str(tmp_path / "out.png")):
        assert "not a picture" in owner.fails("picture", path=path)


def test_an_undone_change_is_not_reported_as_made(owner, make_crib, root):
    host = make_crib(mode="ask")
    number = host.call("file_write", path="a.txt", content="a").approval
    change = owner.ok("answer_approval", approval=number, answer="once")["change"]
    owner.ok("undo_change", change=change)
    assert "Not done yet" in host.fails("file_write", path="a.txt", content="a")


def test_arguments_reach_the_page_as_text_that_hides_nothing(owner, crib):
    crib.call("no_such_tool", odd=float("nan"), long=10**20 + 1, name="a\u202eb")
    shown = {"odd": "NaN", "long": "100000000000000000001", "name": "a\\u202eb"}
    assert owner.ok("call_detail", call=1)["arguments"] == shown


def test_the_picker_lists_any_servers_models_and_says_what_it_assumes(owner, model):
    model.page("/v1/models", {"data": [{"id": "plain"}, {"id": "big", "max_model_len": 9000}]})
    found = owner.ok("models")
    assert [choice["value"] for choice in found["choices"]] == ["plain", "big"]
    assert found["is_context_assumed"]
    owner.ok("change_settings", values={"model": "big"})
    found = owner.ok("models")
    assert (found["context"], found["is_context_assumed"]) == (9000, False)


def test_a_folder_may_be_quoted_but_not_blank(owner, root):
    owner.ok("change_settings", values={"roots": [f' "{root}" ']})
    assert owner.ok("settings")["roots"] == [str(root)]
    for name in (" ", '""', "a\0"):
        owner.fails("change_settings", values={"roots": [name]})
        owner.fails("create_token", name="a", expires="1h", root=name)


def test_a_chat_at_work_does_not_outlast_a_switch_to_read_only(owner, model, root):
    def switch_and_write(_request):
        wait_until(lambda: owner.ok("chats"))
        owner.ok("change_settings", values={"mode": "read-only"})
        return calls("file_write", path="a.txt", content="a")

    model.script(switch_and_write)
    chat = owner.ok("chat_send", text="Write it")
    assert owner.chat_until(chat, "end")[-1]["remark"] == "Stopped."
    assert not list(root.iterdir())


def test_a_host_over_http_is_briefed(keep):
    server = keep(ServedHere(tool_inventory=True))
    client = {"name": "host", "version": "1"}
    hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client}
    reply = httpx2.post(
        f"{server.url}/mcp",
        json={"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": hello},
        headers={**server.headers, "Accept": "application/json, text/event-stream"},
        **LOCALLY,
    )
    assert "tool_call runs" in reply.json()["result"]["instructions"]


def test_undo_all_takes_back_what_was_approved_for_the_conversation(owner, make_crib, root):
    host, other = make_crib(mode="ask"), make_crib(mode="ask")
    number = host.call("file_write", path="a.txt", content="a").approval
    assert other.call("file_write", path="a.txt", content="a").approval == number
    owner.ok("answer_approval", approval=number, answer="once")
    assert (root / "a.txt").exists()
    owner.ok("undo_conversation", conversation=host.session.conversation.id)
    assert not list(root.iterdir())


def test_the_pulse_changes_again_when_an_undo_has_ended(owner, crib, monkeypatch):
    """A page that reloads while the undo is under way would otherwise stay stale."""
    crib.ok("file_write", path="a.txt", content="a")
    run, midway = Recording.run, []

    def run_and_look(recording, steps):
        run(recording, steps)
        midway.append(owner.ok("pulse", seen=None)["journal"])

    monkeypatch.setattr(Recording, "run", run_and_look)
    crib.undo()
    assert owner.ok("pulse", seen=None)["journal"] != midway[-1]
