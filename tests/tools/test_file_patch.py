import base64
import os
import subprocess
import sys
import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st

from support.files import make_tree
from support.processes import TOOLCRIB


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    ("edit", "after"),
    [
        (
            {"operation": "regex", "old": r"^(\w)=(.*)$", "new": r"$2:\1", "all": True},
            "1:a|2:b|café",
        ),
        ({"operation": "regex", "old": r"1\nb", "new": "$$"}, "a=$=2|café"),
        ({"operation": "insert", "line": 1, "new": "x"}, "x|a=1|b=2|café"),
        ({"operation": "insert", "line": 4, "new": "x"}, "a=1|b=2|café|x"),
        ({"operation": "delete_lines", "line": 1, "end_line": 2}, "café"),
        ({"old": "A=1", "new": "z", "case_sensitive": False}, "z|b=2|café"),
        ({"final_newline": True}, "a=1|b=2|café|"),
        (
            {"edits": [{"old": "a=1", "new": "c"}, {"operation": "prepend", "new": "0"}]},
            "0|c|b=2|café",
        ),
    ],
)
def test_patches_keep_the_encoding_and_line_ends(crib, root, encoding, edit, after):
    make_tree(root, {"f.txt": "a=1\r\nb=2\r\ncafé".encode(encoding)})
    crib.ok("file_patch", path="f.txt", **edit)
    assert (root / "f.txt").read_bytes() == after.replace("|", "\r\n").encode(encoding)


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        ({"edits": [{"old": "a", "new": "x"}, {"old": "q", "new": "y"}]}, "Edit 2"),
        ({"edits": [{"old": "a", "neww": "x"}]}, "neww"),
        ({"operation": "regex", "old": "a", "new": "$2"}, "no such group"),
        ({"operation": "delete_lines", "line": 3}, "2 lines"),
        ({"operation": "insert", "old": "a", "line": 1, "new": "x"}, "takes no old"),
    ],
)
def test_a_bad_patch_changes_nothing(crib, root, edit, cause):
    make_tree(root, {"f.txt": "a\nb\n"})
    assert cause in crib.fails("file_patch", path="f.txt", **edit)
    assert (root / "f.txt").read_bytes() == b"a\nb\n"


def test_inserting_and_deleting_a_line_gives_the_file_back(crib, root):
    @given(st.lists(st.sampled_from(["a\n", "\n", "b\r\n", "\t c\n"]), min_size=1), st.data())
    def check(lines, data):
        make_tree(root, {"f.txt": "".join(lines)})
        line = data.draw(st.integers(1, len(lines) + 1))
        crib.ok("file_patch", path="f.txt", operation="insert", line=line, new="new")
        assert (root / "f.txt").read_text().split("\n")[line - 1] == "new"
        crib.ok("file_patch", path="f.txt", operation="delete_lines", line=line)
        assert (root / "f.txt").read_bytes() == "".join(lines).encode()

    check()


def test_a_preview_is_a_diff_and_works_read_only(make_crib, root):
    make_tree(root, {"f.txt": "".join(f"line {number}\n" for number in range(1, 10))})
    crib = make_crib(mode="read-only")
    text = crib.ok("file_edit", path="f.txt", old="line 5", new="five", preview=True)
    assert "@@ -3,5 +3,5 @@\n line 3\n line 4\n-line 5\n+five\n line 6" in text


def test_writing_bytes_and_encodings(crib, root):
    data = bytes(range(256))
    crib.ok("file_write", path="x.png", content=base64.b64encode(data).decode(), base64=True)
    assert (root / "x.png").read_bytes() == data
    assert "base64" in crib.fails("file_write", path="y", content="not base64!", base64=True)
    crib.ok("file_write", path="w.txt", content="é", encoding="utf-16")
    assert (root / "w.txt").read_bytes() == "é".encode("utf-16")
    crib.ok("file_write", path="w.txt", content="é", encoding="cp1252")
    assert (root / "w.txt").read_bytes() == b"\xe9"
    assert "exists" in crib.fails("file_write", path="w.txt", content="x", overwrite=False)


@pytest.mark.parametrize("event", ["os.chmod", "os.rename", "os.remove"])
def test_dying_mid_write_leaves_the_old_file_or_the_new_one(crib, root, event):
    """The process dies, with no clean-up, as the event first touches the workspace."""
    old, new = b"old\n" * 50_000, b"new\n" * 50_000
    make_tree(root, {"f.txt": old})
    program = f"""
        import os, sys
        from toolcrib.doors.cli.main import main

        def die(event, arguments):
            if event == {event!r} and str(arguments[0]).startswith({str(root)!r}):
                os._exit(9)

        sys.addaudithook(die)
        sys.argv[1:] = "call file_edit path=f.txt old=old new=new all=true".split()
        main()
    """
    assert subprocess.run([sys.executable, "-c", textwrap.dedent(program)]).returncode == 9
    assert (root / "f.txt").read_bytes() == (new if event == "os.remove" else old)
    crib.undo()
    assert (root / "f.txt").read_bytes() == old


def test_a_kill_while_the_new_bytes_are_being_written(crib, root):
    old, new = b"old line\n" * 3_000_000, b"new line\n" * 3_000_000
    make_tree(root, {"f.txt": old, "new.txt": new})
    command = [*TOOLCRIB, "call", "file_copy", "path=new.txt", "to=f.txt", "overwrite=true"]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        while process.poll() is None and len(os.listdir(root)) == 2:
            pass
        process.kill()
    is_whole = (root / "f.txt").read_bytes() in (old, new)
    assert is_whole
    crib.ok("file_write", path="f.txt", content="still works")
