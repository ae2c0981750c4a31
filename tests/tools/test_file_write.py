import pytest

from support.files import make_tree, needs_posix, snapshot


def test_missing_folders_are_made(crib, root):
    crib.ok("file_write", path="a/b/c.txt", content="héllo\n")
    assert (root / "a/b/c.txt").read_bytes() == "héllo\n".encode()


@pytest.mark.parametrize(
    ("before", "after"),
    [(b"a\n", b"a\nb\n"), (b"a", b"a\nb\n"), (b"a\r\n", b"a\r\nb\r\n"), (b"", b"b\n")],
)
def test_an_addition_starts_on_its_own_line(crib, root, before, after):
    (root / "list.txt").write_bytes(before)
    crib.ok("file_write", path="list.txt", content="b\n", append=True)
    assert (root / "list.txt").read_bytes() == after


def test_an_overwritten_diary_comes_back(crib, root):
    make_tree(root, {"diary.md": "entry\n" * 200})
    before = snapshot(root)
    assert "Replaced all" in crib.ok("file_write", path="diary.md", content="one line")
    crib.undo()
    assert snapshot(root) == before


def test_text_is_not_written_over_a_document(crib, root):
    make_tree(root, {"plan.docx": b"PK\x03\x04\x00\x00"})
    assert "not a text file" in crib.fails("file_write", path="plan.docx", content="plain")
    assert (root / "plan.docx").read_bytes() == b"PK\x03\x04\x00\x00"


@needs_posix
def test_a_read_only_file_is_left_alone(crib, root):
    make_tree(root, {"a.txt": "old"})
    (root / "a.txt").chmod(0o444)
    assert "read-only" in crib.fails("file_write", path="a.txt", content="new")


def test_a_move_never_overwrites(crib, root):
    make_tree(root, {"a.txt": "a", "b.txt": "b"})
    before = snapshot(root)
    assert "already exists" in crib.fails("file_move", path="a.txt", to="b.txt")
    assert snapshot(root) == before


def test_a_move_into_a_folder_keeps_the_name(crib, root):
    make_tree(root, {"a.txt": "a"})
    crib.ok("file_move", path="a.txt", to="old/")
    assert (root / "old/a.txt").read_text() == "a"


def test_the_root_cannot_be_deleted(crib, root):
    assert "must stay" in crib.fails("file_delete", path=".")
    assert root.is_dir()
