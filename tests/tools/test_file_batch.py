import pytest

from support.files import make_tree, snapshot

FILES = {
    "a/one.txt": "red\n",
    "a/two.TXT": "red red\n",
    "a/sub/one.txt": "blue\n",
    "a/.hidden.txt": "red\n",
    "a/logo.png": b"\x89PNG\r\n\x1a\n" + bytes(40),
}


@pytest.fixture(autouse=True)
def before(root):
    make_tree(root, FILES)
    return snapshot(root)


@pytest.mark.parametrize(
    ("selection", "paths"),
    [
        ({"file_pattern": r"\.txt$"}, ["a/one.txt", "a/sub/one.txt"]),
        ({"path": "a", "file_pattern": "^TWO", "file_pattern_flags": "i"}, ["a/two.TXT"]),
        ({"folder_list": "a", "file_pattern": "one", "folder_recursive": False}, ["a/one.txt"]),
        ({"file_pattern": "hidden", "include_hidden": True}, ["a/.hidden.txt"]),
        ({"file_list": ["a/two.TXT"], "folder_list": ["a/sub"]}, ["a/two.TXT", "a/sub/one.txt"]),
    ],
)
def test_selection(crib, selection, paths):
    results = crib.call("file_read", **selection).data["results"]
    assert [each["path"] for each in results] == paths


def test_a_batch_is_one_change_and_passes_over_what_has_no_match(crib, root, before):
    text = crib.ok("file_edit", folder_list=["a"], old="red", new="green", all=True)
    assert text.startswith("2 files (2 more had nothing to change)")
    assert (root / "a/two.TXT").read_text() == "green green\n"
    crib.undo()
    assert snapshot(root) == before


@pytest.mark.parametrize(
    ("tool", "arguments", "cause"),
    [
        ("file_edit", {"folder_list": ["a"], "old": "red", "new": "x"}, "2 times"),
        ("file_delete", {"file_list": ["a/one.txt", "missing"]}, "does not exist"),
        ("file_delete", {"file_list": ["a/one.txt", "../other"]}, "outside"),
        ("file_delete", {"folder_list": ["a"], "file_limit": 2}, "file_limit"),
        ("file_delete", {"file_pattern": "("}, "regular expression"),
        ("file_dedupe", {"file_list": []}, "No file is selected"),
        ("file_move", {"file_pattern": "one", "to": "out/"}, "both become"),
    ],
)
def test_a_batch_is_all_or_nothing(crib, root, before, tool, arguments, cause):
    assert cause in crib.fails(tool, **arguments)
    assert snapshot(root) == before


def test_many_small_deletions_are_asked_as_one_large_one(make_crib, root, before):
    assert make_crib(large_delete_files=2).call("file_delete", folder_list=["a"]).approval
    assert snapshot(root) == before


def test_a_search_takes_the_whole_selection(crib):
    assert crib.ok("file_search", text="red", file_pattern="one") == (
        "1 matching line:\na/one.txt:1: red"
    )


def test_selection_shows_in_help_but_not_in_schemas(crib):
    assert "folder_list" in crib.ok("tool_help", name="file_search")
    assert "selected" not in crib.ok("tool_help", name="file_search")
    assert "folder_list" not in str(crib.runtime.catalogue.get("file_search").schema)


def test_a_file_named_like_the_home_folder_is_still_that_file(crib, root):
    make_tree(root, {"~": "tilde"})
    assert "tilde" in crib.ok("file_read", file_pattern="^~$")
