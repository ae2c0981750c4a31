import codecs

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from support.files import needs_posix


def test_new_lines_take_the_files_line_ends(crib, root):
    (root / "a.txt").write_bytes(b"a\r\nb\r\nc\r\n")
    crib.ok("file_edit", path="a.txt", old="a\nb", new="a\nx\nb")
    assert (root / "a.txt").read_bytes() == b"a\r\nx\r\nb\r\nc\r\n"


@pytest.mark.parametrize(
    ("mark", "encoding"),
    [
        (codecs.BOM_UTF8, "utf-8"),
        (codecs.BOM_UTF16_LE, "utf-16-le"),
        (codecs.BOM_UTF16_BE, "utf-16-be"),
        (b"", "cp1252"),
    ],
)
def test_the_encoding_is_kept(crib, root, mark, encoding):
    (root / "a.txt").write_bytes(mark + "n=1 é".encode(encoding))
    crib.ok("file_edit", path="a.txt", old="1", new="2")
    assert (root / "a.txt").read_bytes() == mark + "n=2 é".encode(encoding)


def test_a_character_that_the_encoding_lacks_is_refused(crib, root):
    before = "Le café est fermé à midi, désolé.\n".encode("cp1252")
    (root / "a.txt").write_bytes(before)
    assert "can't hold" in crib.fails("file_edit", path="a.txt", old="midi", new="正午")
    assert (root / "a.txt").read_bytes() == before


def test_the_replacement_is_literal(crib, root):
    (root / "a.txt").write_text("x")
    crib.ok("file_edit", path="a.txt", old="x", new=r"$$ $& \1 \g<0>")
    assert (root / "a.txt").read_text() == r"$$ $& \1 \g<0>"


def test_an_ambiguous_match_names_its_lines(crib, root):
    before = b"a\nport=80\nc\nd\ne\nf\nport=80\n"
    (root / "a.ini").write_bytes(before)
    assert "lines 2, 7" in crib.fails("file_edit", path="a.ini", old="port=80", new="port=81")
    assert (root / "a.ini").read_bytes() == before
    crib.ok("file_edit", path="a.ini", old="port=80", new="port=81", all=True)
    assert (root / "a.ini").read_bytes() == before.replace(b"80", b"81")


def test_a_miss_shows_the_closest_text(crib, root):
    (root / "a.ini").write_text("host = here\ntimeout = 30\n")
    assert "timeout = 30" in crib.fails("file_edit", path="a.ini", old="timeout=30", new="x")


@needs_posix
def test_a_script_stays_executable(crib, root):
    script = root / "run.sh"
    script.write_text("echo a\n")
    script.chmod(0o755)
    crib.ok("file_edit", path="run.sh", old="a", new="b")
    crib.ok("file_write", path="run.sh", content="echo c\n")
    assert script.stat().st_mode & 0o777 == 0o755


def test_a_tab_survives(crib, root):
    (root / "Makefile").write_bytes(b"all:\n\techo a\n")
    crib.ok("file_edit", path="Makefile", old="echo a", new="echo b")
    assert (root / "Makefile").read_bytes() == b"all:\n\techo b\n"


PROSE = st.text("ab \t\r\né€ß", max_size=30)


@given(PROSE, PROSE, st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]))
def test_no_other_byte_changes(crib, root, before, after, encoding):
    file = root / "a.txt"
    file.write_bytes(original := f"{before} OLD {after}".encode(encoding))
    if not crib.call("file_edit", path="a.txt", old="OLD", new="NEW").ok:
        assert file.read_bytes() == original
        assume(False)
    assert file.read_bytes() == f"{before} NEW {after}".encode(encoding)
