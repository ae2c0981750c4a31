import re

import pytest

from support.files import make_tree, pdf_of
from toolcrib.text.tokens import count_tokens

LETTER = "Chère Zoé,\nle déjeuner coûte 12 € à côté de l'hôtel.\n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_every_usual_way_of_saving_reads_the_same(crib, root, encoding, line_end):
    make_tree(root, {"a.txt": LETTER.replace("\n", line_end).encode(encoding)})
    assert crib.ok("file_read", path="a.txt") == LETTER


def test_one_huge_line_is_capped_and_can_be_continued(crib, root):
    make_tree(root, {"one.txt": "".join(f"{number}," for number in range(300_000))})
    first = crib.ok("file_read", path="one.txt")
    assert count_tokens(first) <= 1000
    column = re.search(r"offset=1 column=(\d+)", first)[1]
    second = crib.ok("file_read", path="one.txt", column=column)
    assert (root / "one.txt").read_text().startswith(first.split("\n")[0] + second.split("\n")[0])


def test_an_accent_after_a_long_plain_start(crib, root):
    make_tree(root, {"a.txt": "x" * 70_000 + "\nnaïve\n"})
    assert crib.ok("file_read", path="a.txt", offset=-1).startswith("naïve\n")


def test_following_the_notes_reads_every_line_once(crib, root):
    lines = [f"line {number} of the log" for number in range(1, 700)]
    make_tree(root, {"a.log": "\n".join(lines) + "\n"})
    seen, offset = [], [None, 1]
    while offset:
        *shown, note = crib.ok("file_read", path="a.log", offset=offset[1]).split("\n")
        seen += shown
        offset = re.search(r"offset=(\d+)", note)
    assert seen == lines


def test_about_finds_the_passage_in_a_long_file(crib, root):
    filler = "Nothing of note happened on this day.\n" * 5000
    make_tree(root, {"a.txt": filler + "The boiler was serviced by Okafor.\n" + filler})
    text = crib.ok("file_read", path="a.txt", about="Who serviced the boiler?")
    first, last = map(int, re.search(r"lines (\d+)-(\d+)", text).groups())
    assert "Okafor" in text
    assert first <= 5001 <= last


def test_about_names_the_page_of_a_pdf(crib, root):
    pages = ["Routine matters were discussed at length. " * 30] * 20
    pages[11] = "The warranty lasts seven years."
    make_tree(root, {"a.pdf": pdf_of(*pages)})
    text = crib.ok("file_read", path="a.pdf", about="How long is the warranty?")
    assert "page 12" in text
    assert "seven years" in text


def test_a_binary_file_says_so(crib, root):
    make_tree(root, {"a.bin": bytes(range(256)) * 8})
    assert "binary" in crib.fails("file_read", path="a.bin")


def test_a_missing_file_suggests_the_nearest(crib, root):
    make_tree(root, {"notes.txt": "", "deep/plan.md": ""})
    assert "notes.txt" in crib.fails("file_read", path="note.txt")
    assert "deep/plan.md" in crib.fails("file_read", path="plan.md")


def test_a_folder_reads_as_a_list(crib, root):
    make_tree(root, {"a.txt": "12345", "sub/b.txt": ""})
    assert crib.call("file_read", path=".").data["entries"] == ["a.txt", "sub"]


def test_a_wrong_folder_is_an_error_that_shows_the_one_namesake(crib, root):
    make_tree(root, {"notes/plan.txt": "Go north.\n"})
    for path in ("plan.txt", "/home/nobody/plan.txt"):
        assert crib.fails("file_read", path=path).endswith("This is notes/plan.txt:\nGo north.\n")


def test_a_question_wins_over_a_length(crib, root):
    make_tree(root, {"a.txt": "Title\nThe code is 7.\n"})
    assert "The code is 7." in crib.ok("file_read", path="a.txt", about="code", offset=1, length=1)


def test_a_made_up_path_with_a_question_shows_what_other_files_say(crib, root):
    make_tree(root, {"a.txt": "The gate code is 7.\n"})
    assert "a.txt:\nThe gate code is 7." in crib.fails(
        "file_read", path="gate.md", about="gate code"
    )


def test_a_question_wins_over_an_offset_past_the_end(crib, root):
    make_tree(root, {"a.txt": "The gate code is 7.\n"})
    assert "code is 7" in crib.ok("file_read", path="a.txt", about="gate code", offset=10)
    assert "ends before line 10" in crib.fails("file_read", path="a.txt", offset=10)


def test_a_web_address_is_fetched_under_the_rules_for_fetching(make_crib, site):
    url, host = site.page("/a", "<p>Open at nine.</p>"), site.url.removeprefix("http://")
    assert "nine" in make_crib(allow_hosts=(host,)).ok("file_read", path=url)
    assert "deny" in make_crib(allow_hosts=(host,), deny_tools=("web_fetch",)).fails(
        "file_read", path=url
    )
    assert not make_crib().call("file_read", path=url).ok
    assert len(site.visits) == 1
