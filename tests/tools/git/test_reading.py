import pytest
from hypothesis import given
from hypothesis import strategies as st

from support.files import make_tree, needs_posix, snapshot
from support.repositories import commit, git, needs_git, script

pytestmark = needs_git
KEY_LINES = ["MIIEvQIBADANBgkqhkiG9w0BAQEFAASC" + letter * 32 for letter in "wxyz"]


def test_status_groups_every_kind_of_change(crib, repo):
    git(repo, "mv", "docs/b.txt", "docs/c d.txt")
    make_tree(repo, {"a.txt": "new\n", "out/é.txt": "", "staged.txt": "s"})
    git(repo, "add", "staged.txt")
    assert crib.ok("git_status") == (
        "On branch main.\nStaged, renamed: docs/b.txt -> docs/c d.txt\nStaged, new: staged.txt\n"
        "Not staged, modified: a.txt\nUntracked: out/"
    )
    assert crib.ok("git_status", path="a.txt") == "On branch main.\nNot staged, modified: a.txt"


def test_status_counts_commits_against_a_ref(crib, repo):
    git(repo, "branch", "old")
    commit(repo, "More", {"c": ""})
    assert "main, 1 commit ahead of old." in crib.ok("git_status", ref="old")


def test_log_filters_and_follows_a_renamed_file(crib, repo):
    git(repo, "mv", "a.txt", "z.txt")
    commit(repo, "Rename (a)", {})
    commit(repo, "Other", {"c": ""})

    def subjects(**how):
        return [each["subject"] for each in crib.call("git_log", **how).data["commits"]]

    assert subjects() == ["Other", "Rename (a)", "Start"]
    assert subjects(path="z.txt") == subjects(path="a.txt") == ["Rename (a)", "Start"]
    assert subjects(message="rename (") == subjects(ref="HEAD~2..HEAD~1") == ["Rename (a)"]
    assert "older ones" in crib.ok("git_log", limit=1)
    assert "no commit, branch or tag nope." in crib.fails("git_log", ref="nope")


def test_a_day_starts_at_midnight(crib, repo, monkeypatch):
    monkeypatch.setenv("GIT_COMMITTER_DATE", "2099-05-01T00:00:01")
    commit(repo, "Early", {"c": ""})
    assert crib.ok("git_log", since="2099-05-01").endswith(": Early")


def test_a_mistyped_path_is_not_called_clean(crib, repo):
    assert "Did you mean a.txt" in crib.fails("git_status", path="a.text")
    assert "Git knows no file a.text." in crib.fails("git_add", path="a.text")


def test_diff_has_staged_and_unstaged_changes_whatever_the_settings(crib, repo):
    for key in ("diff.noprefix", "diff.mnemonicPrefix", "diff.suppressBlankEmpty", "color.diff"):
        git(repo, "config", key, "true")
    make_tree(repo, {"a.txt": "one\n2\nthree\n", "c.png": b"\0\1"})
    git(repo, "add", "c.png")
    assert crib.ok("git_diff") == (
        "== a.txt (+1 -1)\n@@ -1,3 +1,3 @@\n one\n-two\n+2\n three\n== c.png (new, binary)"
    )
    assert crib.ok("git_diff", staged=True, stat=True).endswith(":\nc.png (new, binary)")


def test_diff_reads_other_encodings_and_line_ends(crib, repo):
    text = "Le café est très bon, déjà prêt à être servi.\r\n"
    make_tree(repo, {"docs/b.txt": text.encode("cp1252")})
    assert crib.ok("git_diff").endswith("+" + text.strip())


def test_a_long_diff_names_every_file_first(crib, repo):
    make_tree(repo, {"a.txt": "line\n" * 3000, "docs/b.txt": "wasp\n"})
    text = crib.ok("git_diff")
    assert text.startswith("2 files changed, +3,001 -4:\na.txt (+3000 -3)\ndocs/b.txt (+1 -1)\n")


def test_output_past_the_limit_is_refused_and_not_cut(make_crib, repo):
    make_tree(repo, {"a.txt": "line\n" * 300_000})
    assert "smaller path" in make_crib(command_megabytes=1).fails("git_diff")


def test_show_gives_a_commit_or_an_old_file(crib, repo):
    commit(repo, "Shorten\n\nBecause.", {"a.txt": "one\n"})
    text = crib.ok("git_show")
    assert "Test User <user@example.org>\nShorten\n\nBecause.\n\n== a.txt (+0 -2)" in text
    assert "docs/b.txt (new, +1 -0)" in crib.ok("git_show", ref="HEAD~1")
    assert "Start" not in crib.ok("git_show", path="docs")
    after_the_hash = crib.ok("git_show", path="docs").partition(" ")[2]
    assert "bee" not in after_the_hash
    assert crib.ok("git_show", ref="HEAD~1:a.txt") == "one\ntwo\nthree\n"
    assert crib.ok("git_show", ref="HEAD~1", path="a.txt", content=True) == "one\ntwo\nthree\n"


def test_a_conflict_shows_in_status_and_diff(crib, repo):
    git(repo, "switch", "-c", "side")
    commit(repo, "Side", {"a.txt": "side\n"})
    git(repo, "switch", "main")
    commit(repo, "Main", {"a.txt": "main\n"})
    with pytest.raises(AssertionError):
        git(repo, "merge", "side")
    assert crib.ok("git_status") == "On branch main. A merge is unfinished.\nConflicts: a.txt"
    assert "+<<<<<<< HEAD" in crib.ok("git_diff")


def test_a_repository_without_commits_or_no_repository(crib, root, home):
    assert "git_init makes one" in crib.fails("git_status")
    git(root, "init", "app")
    assert "Give one as path: app" in crib.fails("git_log")
    make_tree(root, {"app/a": "x\n"})
    git(root / "app", "add", "a")
    assert "no commits yet" in crib.ok("git_status", path="app")
    assert "no commits yet" in crib.ok("git_log", path="app")
    assert crib.ok("git_diff", path="app") == "== app/a (new, +1 -0)\n@@ -0,0 +1 @@\n+x"


def test_lists_leave_out_logins(crib, repo):
    git(repo, "remote", "add", "origin", "https://canary-7@example.org/a.git")
    git(repo, "remote", "add", "backup", "git@example.org:a.git")
    git(repo, "tag", "v1")
    remotes = "backup git@example.org:a.git\norigin https://example.org/a.git"
    assert crib.ok("git_list", what="remotes") == remotes
    assert crib.ok("git_list").startswith("* main ")
    assert crib.ok("git_list", what="tags").startswith("v1 ")
    assert "Test User <user@example.org>" in crib.ok("git_list", what="identity")


@pytest.mark.parametrize("tool", ["git_status", "git_log", "git_diff", "git_show", "git_checkout"])
def test_a_ref_is_never_an_option(crib, repo, tool):
    before = snapshot(repo)
    for ref in ("--output=o.txt", " --output=o.txt", "HEAD..--output=o.txt"):
        crib.fails(tool, ref=ref)
    assert snapshot(repo) == before


def test_reading_works_in_read_only_mode_and_writes_nothing(make_crib, repo):
    crib = make_crib(mode="read-only")
    make_tree(repo, {"a.txt": "changed\n"})
    before = snapshot(repo)
    for tool in ("git_status", "git_log", "git_diff", "git_show", "git_list"):
        crib.ok(tool)
    assert "read-only" in crib.fails("git_commit", message="No", all=True)
    assert snapshot(repo) == before


@needs_posix
def test_reading_runs_none_of_the_repositorys_programs(crib, repo):
    program = script(repo / ".git/speak", "echo SPOKEN")
    commit(repo, "Attributes", {".gitattributes": "*.txt filter=f diff=d\n"})
    for key in ("core.fsmonitor", "diff.external", "diff.d.textconv", "filter.f.clean"):
        git(repo, "config", key, program)
    make_tree(repo, {"a.txt": "changed\n"})
    assert crib.ok("git_diff").endswith("-three\n+changed")


def test_credentials_are_masked_in_every_version(crib, repo):
    commit(repo, "Add", {".env": "FIRST=canary-1\n" + "A=1\n" * 9 + "LAST=canary-2\n"})
    commit(repo, "Change", {".env": "FIRST=canary-1\n" + "A=1\n" * 9 + "LAST=canary-3\n"})
    git(repo, "mv", ".env", "old.txt")
    commit(repo, "Move", {"old.txt": "FIRST=canary-1\n" + "A=1\n" * 9 + "LAST=canary-4\n"})
    assert "+LAST=[masked secret]" in crib.ok("git_show", ref="HEAD~1")
    blob = git(repo, "rev-parse", "HEAD~1:.env")
    calls = [
        *(("git_show", ref) for ref in ("HEAD", "HEAD~1", "HEAD~2", "HEAD~1:.env", blob)),
        *(("git_diff", ref) for ref in ("HEAD~3..HEAD~1", "HEAD~1:.env..HEAD:a.txt", blob)),
    ]
    for tool, ref in calls:
        assert "canary" not in str(crib.call(tool, ref=ref))


def test_part_of_a_private_key_is_masked(crib, repo):
    def pem(lines):
        return "\n".join(["-----BEGIN PRIVATE KEY-----", *lines, "-----END PRIVATE KEY-----\n"])

    commit(repo, "Key", {"tls.txt": pem([*KEY_LINES[:2], "Tail0123=="])})
    commit(repo, "New key", {"tls.txt": pem([*KEY_LINES[2:], "Tail4567=="])})
    for ref in ("HEAD", "HEAD~1"):
        text = crib.ok("git_show", ref=ref, context_lines=0)
        assert "MIIE" not in text
        assert "Tail" not in text


def test_a_root_inside_a_repository_sees_only_itself(make_crib, repo):
    commit(repo, "Elsewhere", {"a.txt": "private\n"})
    make_tree(repo, {"docs/b.txt": "wasp\n", "a.txt": "more private\n"})
    crib = make_crib(roots=[str(repo / "docs")])
    assert crib.ok("git_status") == "On branch main.\nNot staged, modified: b.txt"
    assert crib.ok("git_diff", ref="HEAD~1") == "== b.txt (+1 -1)\n@@ -1 +1 @@\n-bee\n+wasp"
    assert "Elsewhere" not in crib.ok("git_log")
    assert "private" not in str(crib.call("git_show"))
    make_tree(repo, {"docs/new.txt": "", "outside.txt": ""})
    assert crib.ok("git_status").endswith("b.txt\nUntracked: new.txt")
    assert "--root" in crib.fails("git_show", ref="HEAD:a.txt")
    assert "--root" in crib.fails("git_commit", message="No", all=True)


def test_a_linked_worktree_is_read_but_a_stray_pointer_is_not(make_crib, repo, tmp_path):
    git(repo, "worktree", "add", tmp_path / "linked")
    assert "Start" in make_crib(roots=[str(tmp_path / "linked")]).ok("git_log")
    make_tree(tmp_path, {"stray/.git": f"gitdir: {repo}/.git"})
    assert "--root" in make_crib(roots=[str(tmp_path / "stray")]).fails("git_log")


@needs_posix
def test_any_file_name_comes_back_as_it_is(crib, repo):
    @given(st.text(' \t"\\*[:-é\nab', min_size=1, max_size=6).filter(lambda name: name.strip()))
    def check(name):
        (repo / name).write_text("x\n")
        git(repo, "--literal-pathspecs", "add", "--", name)
        assert crib.call("git_status").data["staged"] == {name: "new"}
        assert [each["path"] for each in crib.call("git_diff", path=name).data["files"]] == [name]
        assert crib.ok("git_status").count("\n") == 1
        git(repo, "reset", "--hard")

    check()
