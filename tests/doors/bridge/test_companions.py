import json
import os
import re
import shutil
import subprocess
import sys
import zipfile

import httpx2
import pytest

from support.bridge import BridgeClient
from support.files import make_tree, needs_posix
from support.processes import TOKEN, cli_json
from support.site import LOCALLY

GREET = """
from flask import request
from toolcrib.doors.bridge.drop_ins import repository

def register(app):
    @app.route("/greet/<name>", methods=["GET", "POST"])
    def greet(name):
        asked = request.get_json()
        file = repository(asked["repository"]).path(asked["path"])
        return {"hello": name, "text": file.read_text()}
"""


@needs_posix
@pytest.mark.skipif(not all(map(shutil.which, ["curl", "jq", "sha256sum"])), reason="Needs them")
def test_the_skills_examples_run(make_bridge, root, tmp_path):
    (config := tmp_path / "config.json").write_text(
        json.dumps({"repositories": {"Jo's $box": {"path": str(root)}}})
    )
    page = make_bridge("--config", config, "--mode", "full").http.get("/SKILL.md").text
    assert TOKEN not in page
    script = "\n".join(re.findall(r"```sh\n(.*?)```", page, re.DOTALL))
    environment = {**os.environ, "TOKEN": TOKEN, "no_proxy": "127.0.0.1"}
    done = subprocess.run(
        ["sh", "-ec", script], cwd=tmp_path, env=environment, capture_output=True, text=True
    )
    assert (done.returncode, done.stderr) == (0, "")
    assert "false" not in re.findall(r'"(?:success|ok)": (\w+)', done.stdout)
    assert '"content": "two\\nthree\\n"' in done.stdout
    assert '"stdout": "hello.txt\\n"' in done.stdout
    assert (tmp_path / "copy.txt").read_text() == "one\ntwo\nthree\n"
    assert (tmp_path / "fetched.bin").read_bytes() == (tmp_path / "large.bin").read_bytes()


@needs_posix
def test_an_install_link_works_once_and_carries_only_code(bridge, tmp_path):
    assert httpx2.get(f"{bridge.server.url}/install", **LOCALLY).status_code == 401
    link = bridge.ok("/install")["command"].split("'")[1]
    script, again = (httpx2.get(link, **LOCALLY) for _ in range(2))
    assert (script.status_code, again.status_code) == (200, 404)
    assert link.partition("=")[2] not in bridge.server.log
    make_tree(tmp_path, {"bin/uv": '#!/bin/sh\nfor last; do :; done; cp "$last" "$HOME/got.whl"\n'})
    (tmp_path / "bin/uv").chmod(0o755)
    environment = {"HOME": str(tmp_path), "PATH": f"{tmp_path}/bin:{os.environ['PATH']}"}
    subprocess.run(["sh"], input=script.content, env=environment, check=True)
    with zipfile.ZipFile(tmp_path / "got.whl") as wheel:
        assert not any(TOKEN.encode() in wheel.read(name) for name in wheel.namelist())
        wheel.extractall(tmp_path / "site")
    code = "import toolcrib.doors.bridge.skill as skill; print(skill.__file__)"
    found = subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path / "site", text=True)
    assert "site/toolcrib" in found


def test_drop_ins_are_behind_the_token_and_a_broken_one_is_skipped(
    make_bridge, root, tmp_path, keep
):
    planted = GREET.replace("greet", "planted")
    config = json.dumps({"repositories": {"box": {"path": "."}}})
    make_tree(root, {"a.txt": "a", "config.json": config, "routes/x/planted.py": planted})
    old = "from auth import require_auth\n"
    make_tree(tmp_path / "state/routes", {"mine/greet.py": GREET, "mine/a_old.py": old})
    bridge = make_bridge("--config", root / "config.json")
    assert bridge.post("/greet/Jo", path="a.txt").json() == {"hello": "Jo", "text": "a"}
    assert "outside" in bridge.fails(400, "/greet/Jo", path="../a.txt")
    assert keep(BridgeClient(bridge.server, "wrong")).fails(401, "/greet/Jo") == "Unauthorized"
    reader = cli_json("token", "create", "--mode", "read-only")["token"]
    keep(BridgeClient(bridge.server, reader)).fails(403, "/greet/Jo", path="a.txt")
    assert bridge.post("/planted/Jo", path="a.txt").status_code == 404
    assert "A model could have written it" in bridge.server.log
    assert "Drop @require_auth" in bridge.server.log
    assert "GET, POST /greet/<name>" in bridge.http.get("/SKILL.md").text
