import json

import httpx2
import pytest

from support.console import Owner, link_of
from support.processes import TOKEN, run_cli
from support.sandboxes import Asked
from support.site import LOCALLY


def test_a_link_works_once_and_the_command_makes_another(owner, server, keep):
    code = link_of(server).partition("=")[2]
    assert owner.post("sign_in", headers={"X-Console-Key": code}).status_code == 401
    second = keep(Owner(server, run_cli("console", "--url", server.url).stdout.strip()))
    second.ok("sign_out")
    assert second.post("approvals").status_code == 401
    assert owner.ok("approvals") == {"pending": [], "grants": []}


def test_an_old_link_is_refused(owner, server, crib):
    code = run_cli("console").stdout.strip().partition("=")[2]
    crib.runtime.database.run("UPDATE console_links SET at = at - 16 * 60")
    assert owner.post("sign_in", headers={"X-Console-Key": code}).status_code == 401


def test_tokens_and_the_consoles_key_open_only_their_own_doors(owner, server):
    for token in (TOKEN, owner.ok("create_token", name="model", expires="1h"), ""):
        headers = {"X-Console-Key": token, "Authorization": f"Bearer {TOKEN}"}
        for action in ("sign_in", "approvals", "change_settings"):
            assert owner.post(action, headers=headers).status_code == 401
    as_token = {"Authorization": f"Bearer {owner.key}"}
    assert owner.http.get(f"{server.url}/v1/models", headers=as_token).status_code == 401


def test_only_its_own_files_are_served_and_under_a_strict_policy(owner):
    policy = owner.http.get("").headers["content-security-policy"]
    assert "default-src 'none'" in policy and "unsafe" not in policy
    assert owner.http.get("app.js").headers["content-type"].startswith("text/javascript")
    for name in ("..%2Fdoor.py", "vendor/README.md", "%2Fetc%2Fpasswd"):
        assert owner.http.get(name).status_code == 404
    assert owner.http.delete("app.js").status_code == 404


@pytest.mark.parametrize(("flags", "status"), [((), 403), (("--remote-console",), 200)])
def test_a_tunnel_reaches_it_only_when_the_owner_says(serve, keep, flags, status):
    origin = "https://chat.example"
    owner = keep(
        Owner(serve("--public-url", "https://t.example", "--allow-origin", origin, *flags))
    )
    for headers in ({"Host": "t.example"}, {"X-Forwarded-For": "203.0.113.9"}):
        assert owner.http.get("", headers=headers).status_code == status
        assert owner.post("approvals", headers=headers).status_code == status
    assert owner.post("approvals", headers={"Origin": origin}).status_code == 403


def test_the_web_tools_are_refused_even_with_the_key(owner, server, make_crib):
    crib = make_crib(mode="full", ask_owner=Asked())
    headers = json.dumps({"X-Console-Key": owner.key, "Via": "1.1 other"})
    url = f"{server.url}/console/api/approvals"
    outcome = crib.call("http_request", method="POST", url=url, headers=headers, body="{}")
    assert "own tools may not" in outcome.text


def test_the_browser_tools_are_refused_even_with_the_link(chromium_path, server, make_crib, keep):
    crib = make_crib(mode="full", ask_owner=Asked())
    text = crib.call("browser_open", url=link_of(server)).text
    crib.call("browser_close")
    assert "own tools may not" in text
    assert keep(Owner(server)).ok("chats") == []


def test_the_link_is_masked_in_a_file_that_holds_the_servers_output(serve, root):
    server = serve()
    (root / "serve.log").write_text(server.log, encoding="utf-8")
    url = f"{server.url}/tools/file_read"
    reply = httpx2.post(url, json={"path": "serve.log"}, headers=server.headers, **LOCALLY)
    assert "/console#code=" in reply.text
    assert link_of(server).partition("=")[2] not in reply.text


def test_malformed_requests_name_their_cause(owner):
    assert "$.before" in owner.fails("calls", before=2**70)
    assert "unknown field" in owner.fails("calls", colour="red")
    assert "$.name" in owner.fails("spill", name="../token")
    assert "key" in owner.fails("change_settings", values={"token": "x"})
    for body in (b"{", b"\xff", b'{"words": "\\ud800"}', b'{"words": ' + b"[" * 100_000):
        reply = owner.http.post("api/calls", content=body, headers={"X-Console-Key": owner.key})
        assert reply.status_code == 400
