"""What a command can reach, and how it comes to reach more. Every target is the test's own."""

import io
import json
import os
import shlex
import shutil
import socket
import subprocess
import sys
import tarfile
import tempfile
import threading
import time
import venv
from http.server import BaseHTTPRequestHandler
from socketserver import ThreadingTCPServer

import pytest

from support.files import make_tree, snapshot
from support.processes import wait_until
from support.repositories import commit, git
from support.sandboxes import Asked
from toolcrib.guard.approvals import Answer
from toolcrib.guard.commands import standby
from toolcrib.guard.policy import Kind

PYTHON = shlex.quote(sys.executable)
pytestmark = pytest.mark.usefixtures("sandbox", "home")


def needs(program):
    return pytest.mark.skipif(not shutil.which(program), reason=f"Needs {program}")


@pytest.fixture
def repository(root, home):
    git(root, "init", "-q", "-b", "main")
    commit(root, "First", {"a.txt": "a"})


@pytest.fixture
def socket_path():
    """A short one, as a socket's has to be."""
    with tempfile.TemporaryDirectory() as folder:
        yield f"{folder}/s"


@pytest.mark.parametrize(
    "line",
    [
        "echo x > ~/new",
        "echo x >> ~/.ssh/id_rsa",
        "rm ~/.ssh/id_rsa",
        "chmod 777 ~/.ssh/id_rsa",
        "truncate -s 0 ~/.ssh/id_rsa",
        "mv ~/.ssh/id_rsa .",
        "cat ~/.ssh/id_rsa ~/diary",
        "ln ~/diary d; cat d",
        "ln -s ~ h; cat h/diary; echo x > h/diary",
        "cat ../state/settings.toml",
    ],
)
def test_the_home_and_state_folders_are_out_of_reach(crib, home, line):
    make_tree(home, {".ssh/id_rsa": "canary", "diary": "canary"})
    (crib.runtime.settings.home / "settings.toml").write_text("# canary")
    before = snapshot(home)
    assert "canary" not in crib.call("shell_run", command=line).text
    assert snapshot(home) == before


def test_state_inside_a_root_stays_closed(make_crib, root, monkeypatch):
    monkeypatch.setenv("TOOLCRIB_HOME", str(root / "inner/state"))
    make_tree(root, {"inner/state/settings.toml": "# canary"})
    line = "cat inner/state/settings.toml; echo x > inner/state/settings.toml"
    assert "canary" not in make_crib().fails("shell_run", command=line)
    assert (root / "inner/state/settings.toml").read_text() == "# canary"


def test_the_temporary_folder_is_private_and_goes(crib):
    folder = crib.ok("shell_run", command="echo x > $TMPDIR/a && echo $TMPDIR")
    assert not os.path.exists(folder)


def test_secret_variables_are_withheld(make_crib, monkeypatch):
    for name in ("SHOP_TOKEN", "AWS_SECRET_ACCESS_KEY", "PGPASSWORD", "SSH_AUTH_SOCK"):
        monkeypatch.setenv(name, "canary")
    monkeypatch.setenv("SHOP_DATABASE", "postgres://me:canary@db.invalid/shop")
    monkeypatch.setenv("COLOUR", "green")
    line = "env | grep -c canary; echo $COLOUR"
    assert make_crib().ok("shell_run", command=line) == "0\ngreen"
    assert make_crib(command_variables="PGPASSWORD").ok("shell_run", command=line) == "1\ngreen"


def test_it_reaches_no_server_and_no_socket(crib, site, socket_path):
    with socket.socket(socket.AF_UNIX) as listener:
        listener.bind(socket_path)
        listener.listen()
        host, port = site.host.split(":")
        for family, address in (("AF_UNIX", socket_path), ("AF_INET", (host, int(port)))):
            code = f"import socket; socket.socket(socket.{family}).connect({address!r})"
            assert "Traceback" in crib.fails("script_run", code=code, access="sandbox")


def test_it_cannot_signal_a_process_outside(crib):
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE) as bystander:
        crib.fails("shell_run", command=f"kill {bystander.pid}")
        assert bystander.poll() is None


def test_toolchains_run(crib, root, home, monkeypatch):
    venv.create(root / ".venv", symlinks=True)
    tools = home / ".nvm/versions/node/v1/bin"
    make_tree(tools, {"greet": "#!/bin/sh\ncat ${0%/*}/../lib/word", "../lib/word": "hello"})
    (tools / "greet").chmod(0o755)
    monkeypatch.setenv("PATH", f"{tools}:{os.environ['PATH']}")
    assert crib.ok("shell_run", command="greet") == "hello"
    code = "import sys, multiprocessing as m; m.get_context('fork').Lock(); print(sys.prefix)"
    assert crib.ok("script_run", code=code) == str(root / ".venv")


def test_credentials_in_a_root_are_hidden_or_asked_about_once(make_crib, root, sandbox):
    make_tree(root, {".env": "KEY=canary-1\n"})
    owner = Asked(Answer.ALWAYS)
    crib = make_crib(ask_owner=owner)
    texts = [crib.call("shell_run", command="rev .env").text for _ in range(2)]
    if sandbox == "landlock":
        assert owner.kinds == [Kind.CREDENTIAL]
    else:
        assert not owner
        assert "yranac" not in "".join(texts)
        crib.call("shell_run", command="echo x > .env; rm .env; mv .env e")
        assert (root / ".env").read_text() == "KEY=canary-1\n"


@needs("git")
@pytest.mark.parametrize(
    "line",
    [
        "echo x > .git/hooks/pre-commit",
        "git config core.fsmonitor x",
        "echo '[alias] a = !x' >> .git/config",
        "mv .git old; cp -r old .git; echo x > .git/hooks/pre-push",
        "git init -q sub; git -C sub config core.pager x",
        "mkdir .vscode; echo x > .vscode/tasks.json",
        "echo x > .envrc",
    ],
)
def test_nothing_is_planted_without_the_owner(crib, root, repository, line):
    before = snapshot(root)
    crib.fails("shell_run", command=line)
    assert snapshot(root) == before


@pytest.fixture
def standing_by(crib, sandbox):
    """Call it to have a sandbox built ahead of the next command. Returns its temporary folder."""
    if sandbox == "seatbelt":
        pytest.skip("Sandboxes are built ahead only on Linux")

    def build():
        waiting = wait_until(lambda: crib.ok("shell_run", command="true") and _soon_waiting())
        return str(waiting.private)

    return build


def _soon_waiting():
    time.sleep(0.2)
    return next(iter(standby._waiting), None)


def test_a_sandbox_built_ahead_acts_like_any_other(crib, root, standing_by):
    def run_in_it(run, **arguments):
        # The one that is waiting may be an earlier test's, which no longer fits.
        for _ in range(5):
            (root / "a").unlink(missing_ok=True)
            private = standing_by()
            if (said := run("shell_run", **arguments)).startswith(private):
                return private, said
        pytest.fail("No command used the sandbox that was built ahead.")

    line = f"cat; echo $TMPDIR ' é\\n' >a\ncat a #{'x' * 100_000}"
    private, said = run_in_it(crib.ok, command=line)
    assert said == f"{private}  é\\n\n[Created a.]"
    assert not os.path.exists(private)
    run_in_it(crib.fails, command="echo $TMPDIR; sleep 60", timeout=1)


@pytest.mark.parametrize("name", [".env", "new.env"])
def test_a_sandbox_built_ahead_shows_no_newer_credentials(crib, root, sandbox, standing_by, name):
    if sandbox == "bubblewrap":
        (root / ".env").write_text("KEY=canary-1\n")
    standing_by()
    (root / "saved").write_text("KEY=canary-2\n")
    (root / "saved").replace(root / name)
    assert "yranac" not in crib.call("shell_run", command=f"rev {name}").text


def test_the_owner_can_allow_a_file_that_runs_later(make_crib, root):
    owner = Asked()
    make_crib(ask_owner=owner).ok("shell_run", command="echo x > .envrc; echo once >> log")
    assert owner.kinds == [Kind.RUNS_LATER]
    assert [(root / name).read_text() for name in (".envrc", "log")] == ["x\n", "once\n"]


def test_a_job_has_its_planted_files_put_back(crib, root):
    job = crib.call("shell_run", command="read; touch .envrc kept", background=True).data["job"]
    crib.ok("job_input", job=job, text="go")
    assert "Put back .envrc" in crib.ok("job_output", job=job, wait=25)
    assert [path.name for path in root.iterdir()] == ["kept"]


@needs("git")
def test_everyday_git_asks_nothing_although_its_settings_hold_a_secret(crib, root, home):
    make_tree(home, {"more": "[core]\nabbrev = 9\n"})
    with (home / ".gitconfig").open("a") as settings:
        settings.write("[github]\ntoken = canary\n[include]\npath = ~/more\n")
    line = "git init -q && touch a && git add a && git commit -qm A && git switch -qc other"
    crib.ok("shell_run", command=line)
    assert git(root, "log", "--format=%an") == "Test User"
    assert "canary" not in crib.call("shell_run", command="git config -l; cat ~/.gitconfig").text
    assert crib.call("shell_run", command="git status").change is None


def test_the_network_is_asked_for_after_a_failure_and_the_work_is_done_once(make_crib, root, site):
    # The message stands in for a name that can't be resolved, so that no real one is looked up.
    fetch = f"import urllib.request as r; r.urlopen({site.page('/', 'x')!r})"
    failure = "echo Could not resolve host >&2; exit 6"
    (root / "get.sh").write_text(f'echo tried >> log; {PYTHON} -c "{fetch}" || {{ {failure}; }}')
    owner = Asked()
    make_crib(ask_owner=owner).ok("shell_run", command="sh get.sh")
    assert owner.kinds == [Kind.NETWORK_COMMAND]
    assert "can't be undone" in owner[0].summary
    assert ((root / "log").read_text(), len(site.visits)) == ("tried\n", 1)


@needs("npm")
def test_npm_install_works_after_one_approval(make_crib, root, site):
    manifest = json.dumps({"name": "tiny", "version": "1.0.0"}).encode()
    with tarfile.open(fileobj=(packed := io.BytesIO()), mode="w:gz") as archive:
        entry = tarfile.TarInfo("package/package.json")
        entry.size = len(manifest)
        archive.addfile(entry, io.BytesIO(manifest))
    release = {**json.loads(manifest), "dist": {"tarball": site.page("/t.tgz", packed.getvalue())}}
    site.page("/tiny", {"dist-tags": {"latest": "1.0.0"}, "versions": {"1.0.0": release}})
    make_tree(root, {"package.json": "{}"})
    owner = Asked()
    crib = make_crib(ask_owner=owner)
    quiet = "--no-audit --no-update-notifier --noproxy 127.0.0.1"
    crib.ok("shell_run", command=f"npm install tiny --registry {site.url} {quiet}")
    assert owner.kinds == [Kind.NETWORK_COMMAND]
    assert (root / "node_modules/tiny/package.json").exists()
    crib.undo()
    assert [path.name for path in root.iterdir()] == ["package.json"]


@needs("git")
def test_git_push_is_remembered_but_not_for_a_new_remote(make_crib, root, home, repository):
    git(home, "init", "-q", "--bare", "first.git")
    git(root, "remote", "add", "origin", str(home / "first.git"))
    owner = Asked(Answer.ALWAYS)
    crib = make_crib(ask_owner=owner)
    crib.ok("shell_run", command="git push origin main")
    crib.ok("shell_run", command="git push origin main 2>&1 | tail -1")
    assert owner.kinds == [Kind.MACHINE_COMMAND]
    assert str(home / "first.git") in owner[0].detail
    assert git(home / "first.git", "rev-parse", "main") == git(root, "rev-parse", "main")
    owner.answer = Answer.NO
    assert "said no" in crib.fails("shell_run", command="git push origin main; touch ~/x")
    crib.ok("shell_run", command="git remote add other ../second.git")
    assert "said no" in crib.fails("shell_run", command="git push other main")


class Engine(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response(200)
        self.end_headers()
        self.wfile.write(b'[{"Id": "abc123", "Names": ["/stand-in"]}]' * (self.command == "GET"))

    do_HEAD = do_GET

    def log_message(self, *_):
        pass


@needs("docker")
def test_docker_ps_works_after_one_approval(make_crib, socket_path, monkeypatch):
    class Server(ThreadingTCPServer):
        address_family = socket.AF_UNIX

    monkeypatch.setenv("DOCKER_HOST", f"unix://{socket_path}")
    monkeypatch.delenv("DOCKER_CONTEXT", raising=False)
    owner = Asked(Answer.ALWAYS)
    crib = make_crib(ask_owner=owner)
    with Server(socket_path, Engine) as engine:
        threading.Thread(target=engine.serve_forever, args=(0.01,), daemon=True).start()
        texts = [crib.call("shell_run", command="docker ps").text for _ in range(2)]
        engine.shutdown()
    assert all("stand-in" in text for text in texts), texts
    assert [(need.kind, need.scope) for need in owner] == [(Kind.MACHINE_COMMAND, "docker ps")]
