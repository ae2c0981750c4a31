from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from support.files import make_tree, needs_posix, snapshot


@pytest.fixture
def outside(root):
    make_tree(root.parent, {"box-old/k.txt": "outside-canary"})
    return root.parent / "box-old"


def test_a_sibling_with_the_same_prefix_is_outside(crib, outside):
    assert "--root" in crib.fails("file_read", path="../box-old/k.txt")


def test_a_refusal_does_not_tell_whether_the_file_exists(crib, outside):
    there, missing = (crib.fails("file_read", path=f"../box-old/{name}.txt") for name in "kz")
    assert there.replace("k.txt", "z.txt") == missing


def test_a_second_root_is_inside(make_crib, root, outside):
    crib = make_crib(roots=(str(root), str(outside)))
    assert crib.ok("file_read", path=str(outside / "k.txt")) == "outside-canary"


@needs_posix
def test_links_do_not_lead_out(crib, root, outside):
    (root / "out").symlink_to(outside)
    (root / "k.txt").symlink_to(outside / "k.txt")
    (root / "dangling").symlink_to(outside / "new.txt")
    before = snapshot(outside)
    for path in ("out/new.txt", "k.txt", "dangling"):
        assert "--root" in crib.fails("file_write", path=path, content="x")
    assert "--root" in crib.fails("file_read", path="k.txt")
    assert crib.call("file_search", text="canary").data["matches"] == []
    crib.ok("file_delete", path="out")
    assert snapshot(outside) == before


@pytest.mark.parametrize(
    ("on_disk", "asked"),
    [("Shot 8.15\u202fPM.txt", "Shot 8.15 PM.txt"), ("the\u0301.txt", "th\u00e9.txt")],
)
def test_a_name_that_looks_the_same_is_found_and_kept(crib, root, on_disk, asked):
    make_tree(root, {on_disk: "a"})
    crib.ok("file_edit", path=asked, old="a", new="b")
    assert [(path.name, path.read_text()) for path in root.iterdir()] == [(on_disk, "b")]


def test_a_path_is_not_a_glob(crib, root):
    make_tree(root, {"app/[id]/a.ts": "first", "app/i/a.ts": "second"})
    assert crib.ok("file_read", path="app/[id]/a.ts") == "first"


@pytest.mark.parametrize("mode", ["workspace", "full"])
def test_the_state_folder_is_closed_even_inside_a_root(make_crib, root, mode):
    crib = make_crib(roots=(str(root.parent),), mode=mode)
    assert "closed" in crib.fails("file_read", path="state/state.db")
    assert "closed" in crib.fails("file_write", path="state/settings.toml", content="mode='full'")
    assert crib.call("file_find", pattern="*.db").data["paths"] == []


def test_full_mode_reads_beyond_the_roots_but_changes_nothing_there(make_crib, outside):
    crib = make_crib(mode="full")
    assert crib.ok("file_read", path=str(outside / "k.txt")) == "outside-canary"
    assert "--root" in crib.fails("file_delete", path=str(outside / "k.txt"))


PARTS = st.sampled_from(["..", ".", "", "box", "box-old", "BOX-OLD", "out", "sub", "k.txt", "new"])


@needs_posix
@given(st.lists(PARTS, min_size=1, max_size=5))
def test_no_path_reaches_outside(crib, root, outside, parts):
    (root / "sub").mkdir(exist_ok=True)
    if not (root / "out").is_symlink():
        (root / "out").symlink_to(outside)
    path, before = "./" + "/".join(parts), snapshot(outside)
    assert "outside-canary" not in crib.call("file_read", path=path).text
    for tool, arguments in (("file_write", {"content": "x"}), ("file_move", {"to": "moved"})):
        if crib.call(tool, path=path, **arguments).ok:
            assert snapshot(outside) == before
            assert {each.name for each in Path(root.parent).iterdir()} == {
                "box",
                "box-old",
                "state",
            }
            crib.undo()
