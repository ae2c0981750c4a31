"""The tunnel programs are stand-ins that log as the real ones do. The proxy is a real nginx."""

import os
import re
import shutil
import subprocess
import sys

import httpx2
import psutil
import pytest

from support.files import make_tree, needs_posix
from support.processes import cli_json, run_cli, wait_until
from support.site import LOCALLY, free_port

pytestmark = needs_posix

LOGS = {
    "cloudflared": (
        "INF Terms of Use (https://www.cloudflare.com/website-terms/)\n"
        "INF Requesting new quick Tunnel on trycloudflare.com...\n"
        "INF |  https://two-words.trycloudflare.com  |"
    ),
    "ngrok": '{"addr":"http://127.0.0.1:1","msg":"started tunnel","url":"https://a.ngrok-free.dev"}',
}
NGINX = """daemon off; master_process off; pid nginx.pid; events {}
http { access_log off; server { listen 127.0.0.1:%d;
    location / { proxy_pass %s; proxy_set_header Host $http_host; } } }"""


@pytest.fixture
def stand_in(tmp_path, monkeypatch):
    def install(name, log, then="time.sleep(60)"):
        source = f"#!{sys.executable}\nimport sys, time\nprint({log!r}, file=sys.stderr)\n{then}\n"
        make_tree(tmp_path, {f"bin/{name}": source})
        (tmp_path / "bin" / name).chmod(0o755)
        monkeypatch.setenv("PATH", f"{tmp_path / 'bin'}{os.pathsep}{os.environ['PATH']}")

    return install


def pasted(server):
    return wait_until(lambda: re.search(r"Base URL: (\S+)\nToken: (\S+)", server.log)).groups()


@pytest.mark.parametrize("name", LOGS)
def test_the_tunnel_starts_and_ends_with_the_server(serve, stand_in, name):
    stand_in(name, LOGS[name])
    server = serve("--tunnel", name)
    url, token = pasted(server)
    [program] = psutil.Process(server.process.pid).children()
    assert server.url in program.cmdline()
    headers = {"Host": url.removeprefix("https://"), "Authorization": f"Bearer {token}"}
    reply = httpx2.get(f"{server.url}/openapi.json", headers=headers, **LOCALLY)
    assert reply.json()["servers"] == [{"url": url}]
    assert cli_json("token", "list")[0]["expires_at"]
    server.close()
    assert not program.is_running()


def test_a_tunnel_that_fails_says_why(stand_in):
    failure = (
        'failed to request quick Tunnel: Post "https://api.trycloudflare.com/tunnel": no route'
    )
    stand_in("cloudflared", failure, "sys.exit(1)")
    done = run_cli("serve", "--port", 0, "--tunnel", "cloudflared")
    assert done.returncode == 1
    assert "no route" in done.stderr


@pytest.mark.skipif(not shutil.which("nginx"), reason="Needs nginx")
def test_behind_a_proxy_only_the_public_name_and_a_token_get_in(serve, tmp_path):
    server = serve("--public-url", "https://crib.example")
    port = free_port()
    make_tree(tmp_path, {"nginx/nginx.conf": NGINX % (port, server.url)})
    proxy = subprocess.Popen(["nginx", "-p", tmp_path / "nginx", "-c", "nginx.conf", "-e", "log"])
    try:
        wait_until((tmp_path / "nginx/nginx.pid").exists)
        with httpx2.Client(base_url=f"http://127.0.0.1:{port}", **LOCALLY) as http:
            http.headers["Host"] = "crib.example"
            assert http.post("/tools/file_list").status_code == 401
            http.headers["Authorization"] = f"Bearer {pasted(server)[1]}"
            assert http.post("/tools/file_list").status_code == 200
            refused = http.post("/tools/file_list", headers={"Host": "other.example"})
            assert (refused.status_code, "--public-url" in refused.text) == (421, True)
    finally:
        proxy.terminate()
        proxy.wait()
