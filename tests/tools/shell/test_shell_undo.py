"""Taking back what a command did."""

import re
import shutil
import subprocess

import psutil
import pytest

from support.files import make_tree, snapshot
from support.processes import TOOLCRIB, wait_until
from support.repositories import commit, git
from support.sandboxes import Asked
from toolcrib.core.deciding import decide
from toolcrib.errors import ToolError
from toolcrib.guard.approvals import Answer
from toolcrib.guard.policy import Kind
from toolcrib.guard.secrets import MASK
from toolcrib.tools.system.processes import is_alive

pytestmark = pytest.mark.usefixtures("sandbox", "home")
TREE = {"src/a.py": "one\r\n", "src/deep/b.bin": b"\0\xff", "notes.txt": "n", "é x\n.txt": "odd"}


@pytest.mark.parametrize(
    "line",
    [
        "rm -rf src notes.txt; touch new",
        "sed -i.old s/one/two/ src/a.py",
        "mv src lib; mkdir src; echo other > src/a.py",
        "rm -r src; echo file > src; rm notes.txt; mkdir notes.txt; touch notes.txt/in",
        "chmod 700 notes.txt src; rmdir empty",
        "rm link; ln -s src link; rm -r src/deep; ln -s .. src/deep",
        "mkdir -p a/b; touch a/b/c; chmod 500 a/b a",
        "cp -p notes.txt $TMPDIR; printf m > notes.txt; touch -r $TMPDIR/notes.txt notes.txt",
        "mkdir node_modules; mv src node_modules",
        "rm ./*.txt; exit 1",
    ],
)
def test_undo_and_redo_are_exact(crib, root, line):
    make_tree(root, TREE)
    (root / "empty").mkdir(mode=0o750)
    (root / "link").symlink_to("notes.txt")
    before = snapshot(root)
    assert crib.call("shell_run", command=line).change
    after = snapshot(root)
    undone = crib.undo()
    assert snapshot(root) == before != after
    assert (root / "empty").stat().st_mode & 0o777 == 0o750
    crib.undo(undone.undo_id)
    assert snapshot(root) == after


@pytest.mark.skipif(not shutil.which("git"), reason="Needs git")
def test_git_and_what_it_ignores_come_back(crib, root):
    git(root, "init", "-q")
    commit(root, "First", {".gitignore": "*.log\n", "a.txt": "a"})
    make_tree(root, {"kept.log": "ignored", "loose.txt": "untracked"})
    before = snapshot(root)
    crib.call("shell_run", command="git clean -qfdx; git commit -q --amend -m Other; rm -rf .git")
    assert not (root / "kept.log").exists()
    crib.undo()
    assert snapshot(root) == before


def test_the_result_lists_what_changed(crib, root):
    make_tree(root, TREE)
    text = crib.ok("shell_run", command="rm -r src; echo x >> notes.txt; touch new")
    assert text == "[Exit code 0. Created new; changed notes.txt; deleted src/.]"


def test_the_users_edits_between_commands_are_what_comes_back(crib, root):
    make_tree(root, TREE)
    crib.ok("shell_run", command="true")
    (root / "src").rename(root / "lib")
    make_tree(root, {"lib/deep/b.bin": "edited", "src/new/c": "c"})
    before = snapshot(root)
    crib.ok("shell_run", command="rm -r lib src")
    crib.undo()
    assert snapshot(root) == before


def test_later_work_is_never_destroyed(crib, root):
    crib.ok("shell_run", command="echo made > a")
    (root / "a").write_text("mine")
    with pytest.raises(ToolError, match="has changed since"):
        crib.undo()


def test_caches_alone_are_no_change(crib):
    assert crib.call("shell_run", command="mkdir __pycache__; touch __pycache__/a").change is None


def test_a_lost_rebuildable_folder_is_named(crib, root):
    make_tree(root, {"node_modules/a/index.js": "x"})
    assert "can't bring back node_modules" in crib.ok("shell_run", command="rm -r node_modules")


def test_too_large_a_root_is_read_only_until_the_owner_agrees(make_crib, root):
    make_tree(root, {"large.bin": bytes(2_000_000)})
    unattended = make_crib(snapshot_megabytes=1)
    assert unattended.ok("shell_run", command="ls") == "large.bin"
    assert "can't be undone" in unattended.fails("shell_run", command="rm large.bin")
    assert (root / "large.bin").exists()
    owner = Asked()
    make_crib(snapshot_megabytes=1, ask_owner=owner).ok("shell_run", command="rm -f large.bin")
    assert owner.kinds == [Kind.LASTING_COMMAND]
    assert not (root / "large.bin").exists()


def test_a_command_can_be_undone_after_toolcrib_is_killed(sandbox, make_crib, root, caplog):
    make_tree(root, {"a.txt": "precious", "docs/b.txt": "bee"})
    before = snapshot(root)
    line = "rm -r docs; touch .mcp.json done; for i in {1..3000}; do echo >> a.txt; sleep .02; done"
    command = [*TOOLCRIB, "call", "shell_run", f"command={line}"]
    with subprocess.Popen(command, stdin=subprocess.DEVNULL) as killed:
        wait_until((root / "done").exists)
        assert not list(make_crib().runtime.journal.history())
        started = psutil.Process(killed.pid).children(recursive=True)
        killed.kill()
    assert "cut off" in make_crib().undo().change.summary
    assert ".mcp.json, which other programs run" in caplog.text
    wait_until(lambda: not any(map(is_alive, started)))
    assert snapshot(root) == before


@pytest.fixture
def guards_files(sandbox):
    if sandbox == "landlock":
        pytest.skip("Landlock can't guard one file in a writable folder")


def during_a_job(crib, root, edit, line=":"):
    """What the job reports, when the owner does `edit` before the job runs `line`."""
    job = crib.call("shell_run", command=f"read; {line}", background=True).data["job"]
    edit()
    crib.call("job_input", job=job, text="go")
    return crib.call("job_output", job=job, wait=25)


@pytest.mark.usefixtures("guards_files")
def test_what_the_owner_saves_in_a_guarded_place_during_a_job_stays(crib, root):
    make_tree(root, {".vscode/settings.json": "old", ".mcp.json": "old", ".envrc": "A=old"})
    mine = dict.fromkeys((".vscode/settings.json", ".vscode/new", ".mcp.json", ".envrc"), "A=mine")
    line = "echo x > .vscode/tasks.json; touch made"
    outcome = during_a_job(crib, root, lambda: make_tree(root, mine), line)
    assert "Created made. .vscode is read-only" in outcome.text
    crib.undo()
    assert {name: (root / name).read_text() for name in mine} == mine
    assert not (root / "made").exists()
    assert not (root / ".vscode/tasks.json").exists()


def test_a_guarded_folder_that_the_owner_deleted_is_not_the_jobs_to_fill(crib, root):
    make_tree(root, {".vscode/settings.json": "old"})
    line = "mkdir .vscode; echo x > .vscode/tasks.json"
    during_a_job(crib, root, lambda: shutil.rmtree(root / ".vscode"), line)
    assert not (root / ".vscode/tasks.json").exists()


def test_a_rollback_says_how_to_restore_what_was_the_owners(crib, root, caplog):
    outcome = during_a_job(crib, root, lambda: make_tree(root, {".mcp.json": "mine"}))
    number = re.search(r"`toolcrib undo (\d+)` restores", outcome.text)[1]
    assert f"created .mcp.json. `toolcrib undo {number}`" in caplog.text
    crib.undo(int(number))
    assert (root / ".mcp.json").read_text() == "mine"


@pytest.mark.parametrize("ending", ["", "; true"])
def test_the_owner_is_asked_once_for_a_change_in_a_guarded_folder(make_crib, root, ending):
    make_tree(root, {".vscode/tasks.json": "old"})
    owner = Asked()
    line = f"echo once >> log; echo new > .vscode/tasks.json{ending}"
    make_crib(ask_owner=owner).ok("shell_run", command=line)
    assert owner.kinds == [Kind.RUNS_LATER]
    assert [(root / name).read_text() for name in (".vscode/tasks.json", "log")] == [
        "new\n",
        "once\n",
    ]


@pytest.mark.usefixtures("guards_files")
def test_a_guarded_file_cannot_be_changed_through_a_hard_link(crib, root):
    make_tree(root, {".vscode/tasks.json": "old"})
    crib.call("shell_run", command="ln .vscode/tasks.json x; echo new > x")
    assert (root / ".vscode/tasks.json").read_text() == "old"


@pytest.mark.parametrize(
    ("line", "note"),
    [
        ("cp .env copy", "copy holds masks, not the values"),
        ("tar cf all.tar .e*", "all.tar holds masks, not the values"),
        ("tar czf all.tgz .e*", "Any copy of .env in all.tgz holds masks"),
        ("echo more >> about", None),
    ],
)
def test_a_copy_of_a_credential_file_is_said_to_hold_masks(crib, root, sandbox, line, note):
    if sandbox != "bubblewrap":
        pytest.skip("Only bubblewrap shows a masked stand-in")
    make_tree(root, {".env": "KEY=canary-1\n", "about": MASK})
    text = crib.ok("shell_run", command=line)
    assert note in text if note else "masks" not in text


@pytest.mark.skipif(not shutil.which("git"), reason="Needs git")
@pytest.mark.parametrize("line", ["git checkout -q other", "git reset -q --hard other"])
def test_git_changes_a_guarded_folder_whole_once_the_owner_agrees(make_crib, root, line):
    git(root, "init", "-q")
    commit(root, "First", {".vscode/tasks.json": "other", "a": "other"})
    git(root, "branch", "other")
    commit(root, "Second", {".vscode/tasks.json": "main", "a": "main"})
    owner = Asked()
    make_crib(ask_owner=owner).ok("shell_run", command=line)
    assert owner.kinds == [Kind.RUNS_LATER]
    assert [(root / name).read_text() for name in (".vscode/tasks.json", "a")] == ["other"] * 2


def test_an_approval_names_what_the_failed_try_had_rolled_back(crib, root):
    (root / "try.sh").write_text("touch a; echo Could not resolve host >&2; exit 1")
    assert crib.call("shell_run", command="sh try.sh").approval
    [waiting] = crib.runtime.approvals.pending()
    assert "some may be yours: created a." in waiting.request.need.detail
    decide(crib.runtime, waiting, Answer.ONCE, None)
    assert not crib.call("shell_run", command="sh try.sh").approval
    assert (root / "a").exists()
