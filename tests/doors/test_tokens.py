import sqlite3
import time
from contextlib import closing

import httpx2
import pytest

from support.chat import Chat
from support.files import make_tree
from support.processes import cli_json, run_cli
from support.scripted_model import calls
from support.site import LOCALLY


def post(server, token, tool, **arguments):
    headers = {"Authorization": f"Bearer {token}"}
    url = f"{server.url}/tools/{tool}"
    return httpx2.post(url, json=arguments, headers=headers, **LOCALLY)


def create(*flags):
    return run_cli("token", "create", *flags).stdout.strip()


def test_a_token_keeps_to_its_roots_even_on_a_full_mode_server(serve, root):
    make_tree(root, {"mine/a.txt": "mine", "other/b.txt": "other"})
    server, token = serve("--mode", "full"), create("--root", "mine")
    assert post(server, token, "file_read", path="a.txt").json()["text"] == "mine"
    assert post(server, token, "file_read", path="../other/b.txt").status_code == 403


def test_a_token_never_has_more_than_the_server(serve, root):
    make_tree(root.parent, {"elsewhere/a.txt": "x"})
    server = serve("--mode", "read-only")
    wider = create("--mode", "full", "--root", root.parent)
    assert post(server, wider, "file_write", path="a.txt", content="x").status_code == 403
    assert post(server, wider, "file_read", path="../elsewhere/a.txt").status_code == 403
    assert post(server, create("--root", "../elsewhere"), "file_list").status_code == 403


def test_its_mode_holds_in_the_chat_too(model, serve, keep, root):
    chat = keep(Chat(serve()))
    chat.client = chat.client.with_options(api_key=create("--mode", "read-only"))
    model.script(calls("file_write", path="a.txt", content="x"), "Tried.")
    chat.ask("Make a file")
    assert "read-only" in model.tool_results()[0]
    assert list(root.iterdir()) == []


def test_revoking_and_expiry_take_effect_at_once(serve):
    server, revoked, brief = serve(), create("laptop"), create("--expires", "1s")
    assert post(server, revoked, "file_list").status_code == 200
    run_cli("token", "revoke", "laptop")
    time.sleep(1)
    assert [post(server, each, "file_list").status_code for each in (revoked, brief)] == [401, 401]
    assert cli_json("token", "list") == []


def test_only_a_hash_is_stored(tmp_path):
    token = create()
    with closing(sqlite3.connect(tmp_path / "state/state.db")) as database:
        assert token not in "".join(database.iterdump())
    assert token not in run_cli("token", "list").stdout


def test_guessing_is_limited_without_locking_the_owner_out(serve):
    server, token = serve(), create()
    with httpx2.Client(base_url=server.url, **LOCALLY) as http:
        guesses = [{"Authorization": f"Bearer guess-{number}"} for number in range(32)]
        statuses = [http.get("/help", headers=guess).status_code for guess in guesses]
    assert (statuses[0], statuses[-1]) == (401, 429)
    assert post(server, token, "file_list").status_code == 200


@pytest.mark.parametrize(
    "token", ["CHANGE_THIS_TO_A_STRONG_TOKEN", "a" * 40, "your-auth-token-here"]
)
def test_a_placeholder_is_refused_at_start(monkeypatch, token):
    monkeypatch.setenv("TOOLCRIB_TOKEN", token)
    assert "could be guessed" in run_cli("serve", "--port", 0).stderr
