"""The ways of reading a very large file, tried on one that only counts as large."""

import pytest

from support.files import make_tree
from toolcrib.formats import conversion, large_text
from toolcrib.tools.files import read_text

LINES = [f"request {number} served in {number % 97} ms" for number in range(1, 30_001)]
KEY = "-----BEGIN PRIVATE KEY-----\n" + ("Y2FuYXJ5" * 8 + "\n") * 25 + "-----END PRIVATE KEY-----\n"


@pytest.fixture(autouse=True)
def small_scale(monkeypatch):
    monkeypatch.setattr(read_text, "HASHED_BYTES", 1000)
    monkeypatch.setattr(read_text, "_EARLY_LINES", 10)
    monkeypatch.setattr(large_text, "SECTION_CHARACTERS", 20_000)
    monkeypatch.setattr(large_text, "BLOCK_BYTES", 100_000)
    monkeypatch.setattr(conversion, "BLOCK_BYTES", 20_000)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gb18030"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_any_line_the_end_and_an_answer(crib, root, encoding, line_end):
    lines = [
        *LINES[:20_000],
        "锅炉的保修期是七年,我们已经通知了所有的客户 boilers",
        *LINES[20_000:],
    ]
    make_tree(root, {"a.log": (line_end.join(lines) + line_end).encode(encoding)})
    for offset in (11, 700, 20_001, 30_001, -3, -25_000):
        shown = crib.ok("file_read", path="a.log", offset=offset, length=1)
        assert shown.split("\n")[0] == lines[offset - (offset > 0)]
    assert "30,001 lines" in crib.fails("file_read", path="a.log", offset=30_002)
    for question in ("保修期", "Which boiler?"):
        place, *found = crib.ok("file_read", path="a.log", about=question).split("\n")
        first = int(place.removeprefix("[lines ").partition("-")[0])
        assert first + found.index(lines[20_000]) == 20_001
    assert LINES[12_344] in crib.ok(
        "file_read", path="a.log", about="How long did request 12345 take"
    )


def test_the_end_can_be_read_on(crib, root):
    make_tree(root, {"a.log": "\n".join(LINES)})
    assert "More: offset=-3]" in crib.ok("file_read", path="a.log", offset=-5, length=2)


def test_a_changed_log_is_never_answered_from_its_old_map(crib, root):
    make_tree(root, {"a.log": "\n".join(["alpha", *LINES])})
    assert "alpha" in crib.ok("file_read", path="a.log", about="alpha")
    make_tree(root, {"a.log": "\n".join(["gamma", *LINES, "delta"])})
    assert "No passage" in crib.ok("file_read", path="a.log", about="alpha")
    for word in ("gamma", "delta"):
        answer = crib.ok("file_read", path="a.log", about=word)
        assert answer.startswith("[line")
        assert word in answer


@pytest.mark.parametrize("start", [18_500, 19_000, 19_990, 39_500])
def test_a_key_across_two_blocks_is_masked(crib, root, start):
    make_tree(root, {"a.log": "filler 10\n" * (start // 10) + KEY + "\n".join(LINES)})
    for how in ({"offset": start // 10 + 15}, {"about": "Y2FuYXJ5" * 8}):
        assert "Y2FuYXJ5" not in crib.ok("file_read", path="a.log", **how)
    assert crib.call("file_search", text="Y2FuYXJ5").data["matches"] == []
