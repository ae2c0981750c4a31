import socketserver
import subprocess
import threading

import pytest

from support.files import needs_posix
from support.repositories import Owner, commit, git, needs_git, script
from toolcrib.guard.approvals import Answer

pytestmark = needs_git


@pytest.fixture
def remote(repo, tmp_path):
    """A bare repository outside the root, which has the first commit."""
    git(tmp_path, "clone", "--bare", repo, "remote.git")
    git(repo, "remote", "add", "origin", tmp_path / "remote.git")
    git(repo, "fetch")
    return tmp_path / "remote.git"


@pytest.fixture
def elsewhere(remote, tmp_path):
    git(tmp_path, "clone", remote, "elsewhere")
    return tmp_path / "elsewhere"


@pytest.fixture
def asks_once(make_crib):
    def run(tool, **arguments):
        owner = Owner()
        outcome = make_crib(ask_owner=owner).call(tool, **arguments)
        assert len(owner.asked) == 1, (owner.asked, outcome.text)
        return outcome

    return run


def test_a_push_waits_for_the_owner(crib, asks_once, repo, remote):
    commit(repo, "Mine", {"c": ""})
    assert crib.call("git_push").approval
    assert git(remote, "log", "-1", "--format=%s", "main") == "Start"
    assert asks_once("git_push", remote="origin").text == "Pushed main to origin."
    assert git(remote, "log", "-1", "--format=%s", "main") == "Mine"
    assert "level with origin/main" in crib.ok("git_status")


@pytest.fixture
def served(repo, remote):
    """The remote, behind git's own daemon on a loopback port."""
    daemon = ["git", "daemon", "--inetd", "--export-all", "--enable=receive-pack"]

    def answer(connection, *_):
        words = [*daemon, "--log-destination=none", f"--base-path={remote.parent}"]
        subprocess.run(words, stdin=connection, stdout=connection, timeout=30)

    with socketserver.TCPServer(("127.0.0.1", 0), answer) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,)).start()
        address = f"git://127.0.0.1:{server.server_address[1]}/remote.git"
        git(repo, "remote", "set-url", "origin", address)
        yield remote
        server.shutdown()


@needs_posix
def test_one_always_covers_later_pushes_but_not_a_forced_one(crib, make_crib, repo, served):
    commit(repo, "First", {"c": ""})
    make_crib(ask_owner=lambda need: Answer.ALWAYS).ok("git_push")
    commit(repo, "Second", {"d": ""})
    assert crib.ok("git_push") == "Pushed main to origin."
    assert git(served, "log", "-1", "--format=%s", "main") == "Second"
    assert crib.call("git_push", force=True).approval


def test_fetch_pull_and_a_remotes_branch(crib, asks_once, repo, elsewhere):
    commit(elsewhere, "Theirs", {"c": "c\n"})
    git(elsewhere, "push", "origin", "main", "main:topic/one")
    commit(repo, "Mine", {"d": ""})
    assert "git_pull first" in asks_once("git_push").text
    assert "origin/main, origin/topic/one" in asks_once("git_pull", fetch_only=True).text
    assert not (repo / "c").exists()
    assert "Pulled origin/main: 1 file changed" in asks_once("git_pull").text
    assert (repo / "c").exists()
    assert "topic/one, level with origin/topic/one" in crib.ok("git_checkout", ref="topic/one")


@pytest.mark.parametrize("rebase", [False, True])
def test_a_pull_that_conflicts_can_be_finished(crib, asks_once, repo, elsewhere, rebase):
    commit(elsewhere, "Theirs", {"a.txt": "theirs\n"})
    git(elsewhere, "push")
    commit(repo, "Mine", {"a.txt": "mine\n"})
    outcome = asks_once("git_pull", rebase=rebase)
    assert not outcome.ok
    assert "Conflicts: a.txt" in outcome.text
    assert "conflict" in crib.fails("git_commit", message="Too soon", all=True)
    (repo / "a.txt").write_text("both\n")
    crib.ok("git_add", path="a.txt")
    text = crib.ok("git_commit", message="Both")
    assert text.endswith("On branch main.\nNo uncommitted changes.")
    assert "Theirs" in git(repo, "log", "--format=%s")


def test_a_forced_push_spares_commits_that_were_never_seen(asks_once, repo, remote, elsewhere):
    commit(elsewhere, "Theirs", {"c": ""})
    git(elsewhere, "push")
    commit(repo, "Mine", {"d": ""})
    assert not asks_once("git_push", force=True).ok
    assert git(remote, "log", "-1", "--format=%s", "main") == "Theirs"


def test_clone_and_login(crib, asks_once, repo, remote):
    assert "has 1 branch" in asks_once("git_login").text
    assert "Cloned into remote" in asks_once("git_clone", url=remote.as_uri(), depth=1).text
    assert (repo / "remote/docs/b.txt").read_text() == "bee\n"
    assert "not empty" in crib.fails("git_clone", url=str(remote), to="docs")
    assert "outside" in crib.fails("git_clone", url=str(remote), to="../out")
    assert "Refused" in crib.fails("git_clone", url=str(remote), to=".husky")


def test_bad_names_are_refused_before_anyone_is_asked(crib, remote):
    calls = [
        ("git_clone", {"url": "--upload-pack=true"}),
        ("git_clone", {"url": "ext::true", "to": "x"}),
        ("git_clone", {"url": "https://user:canary-7@127.0.0.1/a.git"}),
        ("git_push", {"branch": ":main"}),
        ("git_push", {"branch": "missing"}),
        ("git_push", {"remote": str(remote)}),
        ("git_pull", {"remote": "--upload-pack=true"}),
    ]
    for tool, arguments in calls:
        outcome = crib.call(tool, **arguments)
        assert not outcome.ok
        assert not outcome.approval, arguments


@needs_posix
def test_the_repositorys_hooks_and_programs_stay_out(asks_once, repo, remote, home):
    mark = f"touch {home}/mark"
    commit(repo, "Mine", {"c": ""})
    for hook in ("pre-push", "reference-transaction", "post-merge"):
        script(repo / ".git/hooks" / hook, f"{mark} || true")
    git(repo, "config", "core.fsmonitor", script(repo / ".git/program", mark))
    assert "pre-push hook was not run" in asks_once("git_push").text
    assert asks_once("git_pull").ok
    assert not (home / "mark").exists()


@needs_posix
def test_the_users_ssh_is_used_and_not_the_repositorys(asks_once, repo, remote, home):
    # This stands in for ssh, and runs the remote's side here.
    ssh = script(home / "ssh", 'for last; do :; done; exec sh -c "$last"')
    git(repo, "config", "--global", "core.sshCommand", ssh)
    git(repo, "config", "core.sshCommand", script(repo / ".git/ssh", f"touch {home}/mark"))
    git(repo, "remote", "set-url", "origin", f"localhost:{remote}")
    assert "has 1 branch. The repository's own core.sshcommand" in asks_once("git_login").text
    assert not (home / "mark").exists()


@pytest.mark.parametrize("key", ["remote.origin.uploadpack", "http.proxy", "core.gitProxy"])
def test_settings_that_cannot_be_overruled_are_refused(crib, repo, remote, key):
    (repo / "more").write_text("")
    git(repo, "config", "include.path", "../more")
    assert crib.call("git_pull").approval
    git(repo, "config", "--file", "more", key, "true")
    assert key.lower() in crib.fails("git_pull")


@needs_posix
def test_a_remote_in_the_root_runs_its_hooks_in_the_sandbox(crib, asks_once, repo, home):
    crib.ok("git_init", path="store.git", bare=True)
    script(repo / "store.git/hooks/post-receive", f"touch {home}/mark; echo received")
    git(repo, "remote", "add", "origin", "store")
    assert "received" in asks_once("git_push").text
    assert "Start" in crib.ok("git_log", path="store.git")
    assert not (home / "mark").exists()


def test_one_undo_takes_a_pull_back(crib, asks_once, repo, elsewhere):
    commit(elsewhere, "Theirs", {"c.txt": "theirs"})
    git(elsewhere, "push")
    before = git(repo, "for-each-ref")
    assert asks_once("git_pull").ok
    crib.undo()
    assert git(repo, "for-each-ref") == before
    assert not (repo / "c.txt").exists()


def test_the_owner_is_shown_where_a_push_really_goes(crib, repo, remote):
    git(repo, "remote", "add", "spare", "https://spare.example/tea.git")
    git(repo, "config", f"url.{remote}-moved.pushInsteadOf", str(remote))
    crib.call("git_push", remote="origin")
    [waiting] = crib.runtime.approvals.pending()
    assert f"Remote: {remote}-moved" in waiting.request.need.detail
    assert "spare.example" not in waiting.request.need.detail
