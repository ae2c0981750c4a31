"""Real servers on loopback for benchmarks/api.py, each with a little data in it."""

import os
import shutil
import socket
import sqlite3
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import httpx2
from harness import python_peer

_GITEA_SETTINGS = """
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = {port}
ROOT_URL = http://127.0.0.1:{port}/
DISABLE_SSH = true
OFFLINE_MODE = true
[database]
DB_TYPE = sqlite3
[security]
INSTALL_LOCK = true
[cron.update_checker]
ENABLED = false
"""
_PROMETHEUS_SETTINGS = """
global: {{scrape_interval: 1s}}
scrape_configs: [{{job_name: itself, static_configs: [{{targets: ["127.0.0.1:{port}"]}}]}}]
"""
_DATASETTE_PAGES = ("json_api", "introspection", "pages", "sql_queries", "facets", "changelog")


@dataclass(frozen=True)
class Server:
    docs: str
    endpoint: str
    """Always given, since some of these docs name a public host."""
    key: str = ""


class _Starter:
    def __init__(self, stack: ExitStack) -> None:
        self._stack = stack

    def folder(self) -> Path:
        return Path(self._stack.enter_context(tempfile.TemporaryDirectory()))

    def start(self, port: int, *command: object, **how: object) -> str:
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        process = subprocess.Popen(list(map(str, command)), **quiet, **how)
        self._stack.callback(process.wait)
        self._stack.callback(process.kill)
        url = f"http://127.0.0.1:{port}"
        while process.poll() is None:
            with suppress(httpx2.TransportError):
                if httpx2.get(url, trust_env=False).status_code < 500:
                    return url
            time.sleep(0.3)
        raise RuntimeError(f"{command[0]} did not start.")

    def files(self, folder: Path) -> str:
        port = _free_port()
        return self.start(
            port, sys.executable, "-m", "http.server", "-b", "127.0.0.1", "-d", folder, port
        )


@contextmanager
def real_servers(sources: Path) -> Iterator[dict[str, Server]]:
    programs = python_peer("api-servers", "httpbin==0.10.4", "flasgger", "datasette<1", "docutils")
    with ExitStack() as stack:
        starter = _Starter(stack)
        yield {
            "gitea": _gitea(starter),
            "httpbin": _httpbin(starter, programs),
            "prometheus": _prometheus(starter, sources),
            "datasette": _datasette(starter, programs, sources),
        }


def _free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as holder:
        return holder.getsockname()[1]


def _httpbin(starter: _Starter, programs: Path) -> Server:
    port = _free_port()
    url = starter.start(port, programs / "flask", "--app", "httpbin:app", "run", "--port", port)
    return Server(url, url)


def _prometheus(starter: _Starter, sources: Path) -> Server:
    port, folder = _free_port(), starter.folder()
    (folder / "prometheus.yml").write_text(_PROMETHEUS_SETTINGS.format(port=port))
    url = starter.start(port, "prometheus", f"--web.listen-address=127.0.0.1:{port}", cwd=folder)
    return Server(starter.files(sources / "prometheus/docs/querying") + "/api.md", url)


def _datasette(starter: _Starter, programs: Path, sources: Path) -> Server:
    port, folder, site = _free_port(), starter.folder(), starter.folder()
    with closing(sqlite3.connect(folder / "garden.db")) as database:
        database.executescript("CREATE TABLE plants(name); INSERT INTO plants VALUES ('fern')")
    for page in _DATASETTE_PAGES:
        files = [sources / f"datasette/docs/{page}.rst", site / f"{page}.html"]
        subprocess.run([programs / "rst2html5", "--quiet", *files], check=True)
    url = starter.start(port, programs / "datasette", folder / "garden.db", "--port", port)
    return Server(starter.files(site) + "/", url)


def _gitea(starter: _Starter) -> Server:
    port, folder = _free_port(), starter.folder()
    (folder / "app.ini").write_text(_GITEA_SETTINGS.format(port=port))
    how = {"env": {"HOME": str(folder), "PATH": os.environ["PATH"]}, "cwd": folder}
    if os.getuid() == 0:  # Gitea doesn't run as root.
        for path in (folder, folder / "app.ini"):
            shutil.chown(path, "nobody")
        how["user"] = "nobody"
    gitea = ["gitea", "--work-path", folder, "--config", folder / "app.ini"]
    url = starter.start(port, *gitea, "web", **how)
    owner = ["--username", "maple", "--password", "benchmark-1", "--email", "maple@example.org"]
    create = [*gitea, "admin", "user", "create", "--admin", *owner]
    subprocess.run(create, check=True, capture_output=True, **how)
    login = ("maple", "benchmark-1")
    with httpx2.Client(base_url=f"{url}/api/v1", auth=login, trust_env=False, timeout=60) as api:
        token = api.post("/users/maple/tokens", json={"name": "bench", "scopes": ["all"]})
        key = token.raise_for_status().json()["sha1"]
    with httpx2.Client(
        base_url=f"{url}/api/v1",
        headers={"Authorization": f"token {key}"},
        trust_env=False,
        timeout=60,
    ) as api:
        for path, body in _gitea_contents():
            api.post(path, json=body).raise_for_status()
    return Server(f"{url}/api/swagger", url, key)


def _gitea_contents() -> Iterator[tuple[str, dict[str, object]]]:
    yield (
        "/admin/users",
        {"username": "birch", "email": "birch@example.org", "password": "benchmark-2"},
    )
    yield "/orgs", {"username": "acme", "description": "Anvils and rockets"}
    yield "/orgs/acme/teams", {"name": "Painters", "permission": "read", "units": ["repo.code"]}
    for name in ("widgets", "rockets"):
        yield "/orgs/acme/repos", {"name": name, "auto_init": True, "description": f"Our {name}"}
    yield "/user/repos", {"name": "diary", "auto_init": True}
    widgets = "/repos/acme/widgets"
    yield f"{widgets}/branches", {"new_branch_name": "develop"}
    yield f"{widgets}/labels", {"name": "urgent", "color": "#ff0000"}
    yield f"{widgets}/milestones", {"title": "Spring launch"}
    yield f"{widgets}/releases", {"tag_name": "v1.4.0", "name": "Sturdy"}
    for title in ("Login button is broken", "Add a dark theme", "Typo in the footer"):
        yield f"{widgets}/issues", {"title": title}
    yield f"{widgets}/issues", {"title": "Crash on start", "closed": True}
    yield f"{widgets}/issues/1/comments", {"body": "Only on Safari"}
    yield f"{widgets}/issues/2/comments", {"body": "Purple would be nice"}
    for number in range(35):
        yield "/repos/acme/rockets/issues", {"title": f"Inspect valve {number}"}
