import socket
from concurrent.futures import ThreadPoolExecutor

import httpx2
import pytest

from support.processes import TOKEN, cli_json, run_cli, wait_until
from support.site import LOCALLY
from toolcrib.guard.sandbox.choosing import working_sandbox


def request(server, method, path, **how):
    return httpx2.request(method, server.url + path, **LOCALLY, **how)


def test_everything_but_health_needs_the_token(serve):
    server = serve()
    assert request(server, "GET", "/health").json()["status"] == "healthy"
    for path in ("/", "/help", "/v1/models", "/v1/chat/completions", "/mcp", "/nothing"):
        for headers in ({}, {"Authorization": "Bearer wrong"}):
            assert request(server, "POST", path, headers=headers).status_code == 401


def test_foreign_hosts_and_origins_are_refused(serve):
    server = serve()
    for header, status in (({"Host": "a.example"}, 421), ({"Origin": "https://a.example"}, 403)):
        assert request(server, "GET", "/", headers=server.headers | header).status_code == status


def test_the_toolkits_routes(serve):
    server = serve()
    index, manual = (
        request(server, "GET", path, headers=server.headers) for path in ("/", "/help")
    )
    assert (index.json()["service"], index.json()["version"]) == ("lm-studio-agent-toolkit", "2.0")
    assert {"file_agent", "url_fetcher"} <= {agent["name"] for agent in manual.json()["agents"]}
    empty = request(server, "POST", "/", headers=server.headers, json={"messages": []})
    assert (empty.status_code, empty.json()) == (400, {"error": "No messages provided"})


def test_malformed_requests_get_a_400_that_names_the_cause(serve):
    server = serve()
    for body, cause in [
        (b"{", "not valid JSON"),
        (b"\xff\xfe\xfd", "not valid JSON"),
        (b"[" * 100_000, "nested"),
        (b'{"messages": "hi"}', "messages"),
        (b'{"messages": [{"role": "system", "content": "hi"}]}', "role user"),
    ]:
        reply = request(
            server, "POST", "/v1/chat/completions", headers=server.headers, content=body
        )
        assert reply.status_code == 400
        assert cause in reply.json()["error"]["message"]


def test_a_token_is_made_on_first_run_and_never_printed(serve):
    server = serve(TOOLCRIB_TOKEN="")
    token = run_cli("token", "show").stdout.strip()
    reply = request(server, "GET", "/v1/models", headers={"Authorization": f"Bearer {token}"})
    assert reply.status_code == 200
    assert "toolcrib token show" in server.log
    assert token not in server.log


@pytest.mark.parametrize(("token", "cause"), [("short", "guessed"), (TOKEN, "--port")])
def test_a_weak_token_or_a_taken_port_stops_the_start(site, monkeypatch, token, cause):
    monkeypatch.setenv("TOOLCRIB_TOKEN", token)
    done = run_cli("serve", "--port", site.host.partition(":")[2])
    assert done.returncode == 1
    assert cause in done.stderr


@pytest.mark.parametrize("route", ["/tools/shell_run", "/command/execute"])
def test_stopping_the_server_ends_and_journals_a_running_command(serve, root, route):
    if not working_sandbox("auto"):
        pytest.skip("Needs a sandbox")
    server = serve()
    body = {"command": "touch begun; sleep 100; touch ended"}
    body |= {"repository": root.name} if route == "/command/execute" else {}
    with ThreadPoolExecutor() as pool:
        pool.submit(request, server, "POST", route, headers=server.headers, json=body)
        wait_until((root / "begun").exists)
        server.close()
    assert run_cli("undo").returncode == 0
    assert not list(root.iterdir())
    assert cli_json("log")[-1]["change"]


@pytest.mark.parametrize("route", ["/v1/chat/completions", "/tools/file_list"])
def test_a_client_that_hangs_up_midway_is_no_fault(serve, route):
    server = serve()
    host, _, port = server.url.removeprefix("http://").partition(":")
    head = f"POST {route} HTTP/1.1\r\nHost: {host}:{port}\r\nAuthorization: Bearer {TOKEN}\r\n"
    with socket.create_connection((host, int(port))) as client:
        client.sendall(f"{head}Content-Length: 9\r\n\r\n{{".encode())
    wait_until(lambda: f"POST {route} 499" in server.log)
