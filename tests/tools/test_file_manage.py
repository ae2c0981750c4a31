import hashlib
import os

import pytest

from support.files import make_tree, needs_posix, snapshot

SECRET = "hunter2-hunter2"


@pytest.fixture(autouse=True)
def before(root):
    files = {"d/1.txt": "same", "d/2.txt": "same", "d/x.jpeg": "photo", "d/in/3.txt": "other"}
    make_tree(root, files)
    os.utime(root / "d/2.txt", (1e9, 1e9))
    return snapshot(root)


def files_now(root):
    return " ".join(sorted(name for name, state in snapshot(root).items() if state != "folder"))


@pytest.mark.parametrize(
    ("tool", "arguments", "after"),
    [
        ("file_copy", {"path": "d/in", "to": "e"}, "d/1.txt d/2.txt d/in/3.txt d/x.jpeg e/3.txt"),
        (
            "file_move",
            {"path": "d/1.txt", "to": "d/2.txt", "overwrite": True},
            "d/2.txt d/in/3.txt d/x.jpeg",
        ),
        (
            "file_rename",
            {"path": "d", "old": ".jpeg", "new": ".jpg"},
            "d/1.txt d/2.txt d/in/3.txt d/x.jpg",
        ),
        (
            "file_rename",
            {
                "file_list": ["d/x.jpeg", "d/1.txt", "d/2.txt"],
                "old": ".*",
                "new": "{n}.txt",
                "regex": True,
            },
            "d/1.txt d/2.txt d/3.txt d/in/3.txt",
        ),
        ("file_dedupe", {}, "d/2.txt d/in/3.txt d/x.jpeg"),
        ("file_dedupe", {"keep": "newest", "to": "z"}, "d/1.txt d/in/3.txt d/x.jpeg z/2.txt"),
        (
            "file_organize",
            {"path": "d", "action": "apply"},
            "d/Documents/1.txt d/Documents/2.txt d/Images/x.jpeg d/in/3.txt",
        ),
        (
            "file_link",
            {"path": "d/1.txt", "to": "h", "hard": True},
            "d/1.txt d/2.txt d/in/3.txt d/x.jpeg h",
        ),
    ],
)
def test_each_change_is_made_and_undone_in_one_step(crib, root, before, tool, arguments, after):
    crib.ok(tool, **arguments)
    assert files_now(root) == after
    undo = crib.call("file_undo")
    assert snapshot(root) == before
    crib.ok("file_undo", change=undo.change)
    assert files_now(root) == after


@pytest.mark.parametrize(
    ("tool", "arguments", "cause"),
    [
        ("file_copy", {"path": "d/1.txt", "to": "d/x.jpeg"}, "exists"),
        ("file_copy", {"path": "d", "to": "d/in"}, "into itself"),
        ("file_link", {"path": "../state", "to": "s"}, "Refused"),
        ("file_mkdir", {"path": "d/1.txt"}, "exists"),
        ("file_rename", {"path": "d", "old": r"\d", "new": "n", "regex": True}, "both become"),
        ("file_rename", {"path": "d", "old": "1", "new": "../1"}, "not a file's name"),
        ("file_touch", {"path": "d", "modified": "03/04/2026"}, "2026-03-04"),
        ("file_info", {"path": "../elsewhere"}, "outside"),
        ("file_restore", {"path": "never"}, "not in the trash"),
    ],
)
def test_refusals(crib, root, before, tool, arguments, cause):
    assert cause in crib.fails(tool, **arguments)
    assert snapshot(root) == before


def test_restore_a_folder_or_one_file_of_it(crib, root, before):
    crib.ok("file_delete", path="d")
    assert crib.ok("file_history", trash=True).startswith("d (deleted")
    crib.ok("file_restore", path="d/in/3.txt", to="back/")
    assert (root / "back/3.txt").read_text() == "other"
    crib.ok("file_undo")
    crib.ok("file_restore", path="d")
    assert snapshot(root) == before
    assert "empty" in crib.ok("file_history", trash=True)


def test_undo_keeps_to_the_roots_the_mode_and_the_users_work(crib, make_crib, root):
    change = crib.call("file_move", path="d/1.txt", to="moved.txt").change
    inner = make_crib(roots=[str(root / "d")])
    assert "moved.txt" not in inner.ok("file_history")
    assert "no change" in inner.fails("file_undo", change=change)
    assert "read-only" in make_crib(mode="read-only").fails("file_undo")
    assert make_crib(mode="ask").call("file_undo").approval
    crib.ok("file_write", path="moved.txt", content="ours")
    (root / "moved.txt").write_text("the user's")
    assert "changed since" in crib.fails("file_undo")
    assert (root / "moved.txt").read_text() == "the user's"


def test_a_saved_plan_is_what_gets_applied(crib, root, before):
    plan = crib.call("file_organize", path="d", by="extension").data["plan"]
    assert snapshot(root) == before
    assert plan in crib.ok("file_organize", action="list_plans")
    make_tree(root, {"d/late.md": ""})
    crib.ok("file_organize", action="apply", plan=plan)
    assert files_now(root) == "d/in/3.txt d/jpeg/x.jpeg d/late.md d/txt/1.txt d/txt/2.txt"


def test_times_are_set_found_and_undone(crib, root):
    crib.ok("file_touch", path="d/2.txt", modified="1990-01-02T03:04")
    assert "1990-01-02 03:04" in crib.ok("file_info", path="d/2.txt")
    found = crib.call("file_find", pattern="*", modified_before="1995-01-01")
    assert found.data["paths"] == ["d/2.txt"]
    crib.ok("file_undo")
    assert (root / "d/2.txt").stat().st_mtime == 1e9


def test_looking(crib, root):
    assert crib.ok("file_info", path="nope") == "nope does not exist."
    assert "4 files, 18 B" in crib.ok("file_info", path="d")
    assert hashlib.md5(b"same").hexdigest() in crib.ok("file_info", path="d/1.txt", hash="md5")
    assert (
        crib.ok("file_tree", depth=2)
        == "./\n  d/\n    1.txt\n    2.txt\n    in/ (1 entry)\n    x.jpeg"
    )
    assert crib.call("file_duplicates").data["groups"] == [["d/2.txt", "d/1.txt"]]
    assert "identical" in crib.ok("file_compare", path="d/1.txt", to="d/2.txt")
    assert "-same\n+other" in crib.ok("file_compare", path="d/1.txt", to="d/in/3.txt")
    make_tree(root, {"e/1.txt": "same", "e/2.txt": "sane", "e/new": ""})
    data = crib.call("file_compare", path="d", to="e").data
    assert (data["different"], data["only_in_second"]) == (["2.txt"], ["new"])


def test_a_watch_outlasts_the_process_that_began_it(crib, make_crib, root):
    crib.ok("file_watch", path="d")
    make_tree(root, {"d/new.txt": "", "d/1.txt": "longer"})
    (root / "d/2.txt").unlink()
    changes = "added: d/new.txt\nchanged: d/1.txt\nremoved: d/2.txt"
    assert make_crib().ok("file_watch", path="d") == changes
    assert "Nothing" in crib.ok("file_watch", path="d")
    crib.ok("file_watch", path="d", action="remove")
    assert "none" in crib.ok("file_watch", action="list")


@pytest.mark.parametrize(
    ("tool", "arguments"),
    [
        ("file_copy", {"path": "app/.env", "to": "plain.txt"}),
        ("file_copy", {"path": "home/.aws", "to": "plain"}),
        ("file_link", {"path": "app/.env", "to": "plain.txt", "hard": True}),
        ("file_link", {"path": "repo/.git/config", "to": "plain.txt", "hard": True}),
        ("file_rename", {"path": "app/.env", "old": ".env", "new": "plain"}),
        ("file_patch", {"path": "app/.env", "old": "hunter", "new": "x", "preview": True}),
        ("file_copy", {"path": "repo", "to": "planted"}),
        ("file_move", {"path": "repo", "to": "planted"}),
        ("file_move", {"path": "d", "to": ".githooks"}),
    ],
)
def test_what_would_unmask_or_plant_is_asked_first(crib, root, tool, arguments):
    secrets = {"app/.env": f"KEY={SECRET}\n", "home/.aws/config": SECRET, "repo/.git/config": ""}
    make_tree(root, secrets)
    before = snapshot(root)
    assert crib.call(tool, **arguments).approval
    assert snapshot(root) == before


def test_credentials_stay_masked_and_cannot_be_guessed(crib, root):
    line = f"KEY={SECRET}\n"
    make_tree(root, {"app/.env": line, "guess/right": line, "guess/wrong": "KEY=no\n"})
    crib.ok("file_copy", path="app", to="app2")
    assert SECRET not in crib.ok("file_read", path="app2/.env")
    summed = hashlib.sha256(line.encode()).hexdigest()
    assert summed not in str(crib.call("file_info", path="app/.env", hash="sha256"))
    for guess in ("guess/right", "guess/wrong"):
        assert crib.call("file_compare", path="app/.env", to=guess).data["same"] is None
    assert "no duplicates" in crib.ok("file_duplicates", file_list=["app/.env", "guess/right"])
    assert "app" not in crib.ok("file_search", text=SECRET)
    crib.ok("file_delete", path="app")
    assert crib.call("file_restore", path="app/.env", to="plain.txt").approval


@needs_posix
def test_copies_keep_links_and_modes_and_do_not_follow_links_out(crib, root, tmp_path):
    make_tree(tmp_path, {"outside/private.txt": "private"})
    (root / "d/out").symlink_to(tmp_path / "outside")
    (root / "d/1.txt").chmod(0o755)
    crib.ok("file_copy", path="d", to="e")
    assert snapshot(root / "e") == snapshot(root / "d")
    crib.ok("file_link", path="d/in/3.txt", to="links/three")
    assert os.readlink(root / "links/three") == "../d/in/3.txt"
    make_tree(root, {"new/e/out/planted.txt": ""})
    assert "link" in crib.fails("file_copy", path="new/e", to=".", overwrite=True)
    crib.ok("file_delete", path="e")
    assert "not in the trash" in crib.fails("file_restore", path="e/out/private.txt", to="got")
