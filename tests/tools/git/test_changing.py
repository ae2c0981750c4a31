import subprocess

import pytest

from support.files import make_tree, needs_posix, snapshot
from support.repositories import Owner, commit, git, needs_git, script

pytestmark = needs_git


def test_everyday_work_asks_nothing_and_is_in_the_users_name(crib, root, home):
    make_tree(root, {"a.txt": "one\n"})
    assert "Untracked: a.txt" in crib.ok("git_init")
    assert "Staged, new: a.txt" in crib.ok("git_add", path="a.txt")
    assert "1 file changed" in crib.ok("git_commit", message="--amend")
    assert "On branch side" in crib.ok("git_branch", name="side")
    make_tree(root, {"a.txt": "two\n"})
    crib.ok("git_stash", message="half done")
    assert (root / "a.txt").read_text() == "one\n"
    assert "half done" in crib.ok("git_list", what="stashes")
    assert "+two" in crib.ok("git_show", ref="stash@{0}")
    assert "On branch main" in crib.ok("git_checkout", ref="main")
    crib.ok("git_stash", action="pop")
    crib.ok("git_commit", message="Two", all=True)
    assert git(root, "log", "--format=%an <%ce> %s").splitlines() == [
        "Test User <user@example.org> Two",
        "Test User <user@example.org> --amend",
    ]
    assert "On no branch" in crib.ok("git_checkout", ref="HEAD~1")


def test_settings_count_when_included_or_beside_a_token(crib, repo, home):
    settings = f'[github]\ntoken = canary-7\n[includeIf "gitdir:{repo.as_posix()}/"]\npath = work\n'
    work = "[user]\nname = At Work\nemail = work@example.org\n[core]\nexcludesfile = ~/skip\n"
    make_tree(home, {".gitconfig": settings + "[commit]\ngpgsign = true\n", "work": work})
    make_tree(home, {"skip": "*.bak\n"})
    make_tree(repo, {"c.txt": "", "c.bak": ""})
    assert "unsigned" in crib.ok("git_commit", message="Work", all=True)
    assert git(repo, "log", "-1", "--format=%an", "--name-only").split() == ["At", "Work", "c.txt"]
    git(repo, "config", "user.name", "This Repository")
    crib.ok("git_commit", message="Again", allow_empty=True)
    assert git(repo, "log", "-1", "--format=%an") == "This Repository"


def test_no_name_is_made_up(crib, repo, home):
    (home / ".gitconfig").unlink()
    assert "git config --global" in crib.fails("git_commit", message="Who", allow_empty=True)


@pytest.mark.parametrize("name", ["--all", "[a].txt"])
def test_a_file_name_is_neither_option_nor_pattern(crib, repo, name):
    make_tree(repo, {name: "x", "a.txt": "changed"})
    crib.ok("git_add", path=name)
    assert git(repo, "diff", "--cached", "--name-only") == name


def test_one_file_is_committed_by_itself(crib, repo):
    make_tree(repo, {"a.txt": "changed", "c.txt": "", "d.txt": ""})
    assert "all=true" in crib.fails("git_commit", message="Nothing")
    crib.ok("git_add", paths=["a.txt", "d.txt"])
    assert "Staged, modified: a.txt" in crib.ok("git_commit", message="C", path="c.txt")
    assert git(repo, "show", "--format=", "--name-only") == "c.txt"


def test_credentials_are_not_staged(make_crib, repo):
    crib = make_crib(ask_owner=Owner())
    make_tree(repo, {"app/.env": "KEY=canary-7\n", "app/.env.example": "KEY=\n"})
    assert "app/.env." in crib.ok("git_commit", message="App", all=True)
    assert git(repo, "show", "--format=", "--name-only") == "app/.env.example"


def test_a_tracked_credential_file_is_neither_changed_nor_in_the_way(make_crib, repo):
    crib = make_crib(ask_owner=Owner())  # Landlock alone can't hide a file from what writes.
    commit(repo, "Settings", {".env": "KEY=canary-7\n"})
    assert crib.ok("git_status").endswith("No uncommitted changes.")
    assert crib.ok("git_diff") == "No differences."
    for tool, how in [("git_stash", {}), ("git_restore", {})]:
        make_tree(repo, {"a.txt": "changed\n"})
        assert crib.ok(tool, path=".", **how).endswith("No uncommitted changes.")
    make_tree(repo, {"a.txt": "changed\n"})
    assert ".env" not in crib.ok("git_commit", message="More", all=True)
    assert git(repo, "show", "HEAD:.env") == git(repo, "show", "stash:.env") == "KEY=canary-7"
    assert (repo / ".env").read_text() == "KEY=canary-7\n"
    make_tree(repo, {".env": "KEY=canary-8\n"})
    assert "modified: .env" in crib.ok("git_status")
    make_tree(repo, {"a.txt": "again\n"})
    text = crib.ok("git_diff")
    assert text.startswith("Left out, for the credentials in it: .env.\n== a.txt")
    assert "canary" not in text
    (repo / ".env").unlink()
    assert "Staged, deleted: .env" in crib.ok("git_add")


@pytest.mark.parametrize("is_merging", [False, True])
def test_a_hard_reset_goes_round_a_tracked_credential_file(make_crib, repo, is_merging):
    crib = make_crib(ask_owner=Owner())
    commit(repo, "Settings", {".env": "KEY=canary-7\n"})
    git(repo, "switch", "--create", "other")
    commit(repo, "Theirs", {"a.txt": "theirs\n", "docs/b.txt": "theirs\n", "theirs.txt": ""})
    git(repo, "switch", "main")
    git(repo, "rm", "docs/b.txt")
    commit(repo, "Mine", {"a.txt": "mine\n", "mine.txt": ""})
    if is_merging:
        subprocess.run(["git", "-C", repo, "merge", "other"], capture_output=True)
    before = snapshot(repo)
    assert crib.ok("git_reset", ref="HEAD~1", mode="hard").endswith("No uncommitted changes.")
    assert git(repo, "status", "--short") == ""
    assert git(repo, "log", "-1", "--format=%s") == "Settings"
    assert not (repo / ".git/MERGE_HEAD").exists()
    crib.undo()
    assert (repo / "a.txt").read_bytes() == before["a.txt"][0]


@needs_posix
def test_hooks_run_but_only_inside_the_sandbox(crib, repo, home):
    script(repo / ".git/hooks/pre-commit", f"touch {home}/mark; echo Fix the style; exit 1")
    assert "Fix the style" in crib.fails("git_commit", message="No", allow_empty=True)
    assert not (home / "mark").exists()
    crib.ok("git_commit", message="Yes", allow_empty=True, no_verify=True)


def test_checkout_keeps_changes_that_are_in_the_way(crib, repo):
    git(repo, "branch", "old")
    commit(repo, "Newer", {"a.txt": "newer\n"})
    make_tree(repo, {"a.txt": "mine\n"})
    assert "would be overwritten" in crib.fails("git_checkout", ref="old")
    assert "no commit, branch or tag" in crib.fails("git_checkout", ref="a.txt")
    assert (repo / "a.txt").read_text() == "mine\n"


@pytest.mark.parametrize(
    ("tool", "arguments"),
    [
        ("git_restore", {"path": "a.txt"}),
        ("git_reset", {"ref": "HEAD~1", "mode": "hard"}),
        ("git_checkout", {"ref": "HEAD~1", "force": True}),
        ("git_clean", {"ignored": True}),
        ("git_stash", {"action": "drop"}),
        ("git_commit", {"message": "Empty", "allow_empty": True}),
    ],
)
def test_one_undo_takes_an_action_back(crib, repo, tool, arguments):
    commit(repo, "Second", {".gitignore": "node_modules\n"})
    make_tree(repo, {"a.txt": "stashed\n"})
    git(repo, "stash")
    make_tree(repo, {"a.txt": "unsaved\n", "new/c.txt": "new", "node_modules/d.js": "d"})
    before = snapshot(repo)
    crib.ok(tool, **arguments)
    assert snapshot(repo) != before
    crib.undo()
    assert snapshot(repo) == before


def test_clean_keeps_credentials_ignored_files_and_other_repositories(crib, repo):
    commit(repo, "Ignore", {".gitignore": "*.log\n"})
    make_tree(repo, {"x/.env": "A=1", "x/junk": "", "y/keep.log": "", "y/junk": "", "z/junk": ""})
    git(repo, "init", "inner")
    assert crib.ok("git_clean", dry_run=True).startswith("Would delete x/junk, y/junk, z/.")
    assert (repo / "z").exists()
    crib.ok("git_clean")
    assert not (repo / "z").exists()
    assert all((repo / name).exists() for name in ("x/.env", "y/keep.log", "inner/.git"))


def test_a_stash_that_is_missing_or_conflicts_says_so(crib, repo):
    assert "There is no stash@{0}" in crib.fails("git_stash", action="pop")
    make_tree(repo, {"a.txt": "stashed\n"})
    crib.ok("git_stash")
    commit(repo, "Meanwhile", {"a.txt": "committed\n"})
    assert "Conflicts: a.txt" in crib.fails("git_stash", action="pop")
    assert "conflict markers" in crib.fails("git_add")


def test_a_linked_worktree_is_changed_once_its_store_is_a_root(make_crib, repo, tmp_path):
    linked = tmp_path / "linked"
    git(repo, "worktree", "add", linked)
    make_tree(linked, {"a.txt": "changed\n"})
    assert "--root" in make_crib(roots=[str(linked)]).fails("git_commit", message="No", all=True)
    make_crib(roots=[str(linked), str(repo)]).ok("git_commit", message="Linked", all=True)
    assert git(repo, "log", "-1", "--format=%s", "linked") == "Linked"


def test_a_commit_of_everything_is_taken_back_at_once(crib, repo):
    make_tree(repo, {"a.txt": "changed\n", "c.txt": ""})
    before = snapshot(repo)
    crib.ok("git_commit", message="Everything", all=True)
    crib.undo()
    assert snapshot(repo) == before


def test_unstaging_keeps_the_file(crib, repo):
    make_tree(repo, {"a.txt": "mine\n"})
    crib.ok("git_add")
    assert "Not staged, modified: a.txt" in crib.ok("git_restore", path="a.txt", unstage=True)
    assert "git_restore" in crib.fails("git_reset", path="a.txt", mode="hard")
    assert (repo / "a.txt").read_text() == "mine\n"


def test_in_ask_mode_a_commit_is_made_once(make_crib, repo):
    make_tree(repo, {"a.txt": "changed\n"})
    make_crib(mode="ask", ask_owner=Owner()).ok("git_commit", message="Asked", all=True)
    assert git(repo, "log", "--format=%s").split() == ["Asked", "Start"]
