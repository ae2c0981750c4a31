import io
import os

import docx
import pptx
import pytest
from fpdf import FPDF
from PIL import Image
from pptx.chart.data import CategoryChartData
from pptx.enum.chart import XL_CHART_TYPE

from support import documents as make
from support.files import make_tree, pdf_of
from support.processes import run_cli
from toolcrib.formats.documents import stream_text
from toolcrib.store import text_cache

MAKERS = {
    "pdf": pdf_of,
    "docx": make.docx_of,
    "pptx": make.pptx_of,
    "odt": make.odt_of,
    "epub": make.epub_of,
    "eml": make.mail_of,
    "ipynb": make.notebook_of,
}
FILLER = ["Routine matters were discussed at length. " * 30] * 30


def read(crib, root, name, content, **arguments):
    make_tree(root, {name: content})
    return crib.ok("file_read", path=name, **arguments)


@pytest.mark.parametrize("suffix", MAKERS)
def test_each_format_is_read_searched_and_streamed(crib, root, suffix):
    text = read(crib, root, f"a.{suffix.upper()}", MAKERS[suffix]("Café first", "then tea"))
    assert text.index("Café first") < text.index("then tea")
    assert "".join(stream_text(io.BytesIO(next(root.iterdir()).read_bytes()), None)) == text
    [match] = crib.call("file_search", text="then tea").data["matches"]
    assert "then tea" in text.split("\n")[match["line"] - 1]


@pytest.mark.parametrize(
    ("suffix", "place"),
    [("pdf", "page 31"), ("pptx", "slide 31"), ("epub", "section 31"), ("ipynb", "cell 31")],
)
def test_answers_and_pages_name_their_place(crib, root, suffix, place):
    content = MAKERS[suffix](*FILLER, "The warranty lasts seven years.", "The end.")
    answer = read(crib, root, f"a.{suffix}", content, about="How long is the warranty?")
    assert place in answer
    assert "seven years" in answer
    page = crib.ok("file_read", path=f"a.{suffix}", page=31)
    assert "seven years" in page
    assert "The end." not in page
    assert "has no page '99'" in crib.fails("file_read", path=f"a.{suffix}", page=99)


def test_a_part_of_a_pdf_says_where_it_is(crib, root):
    text = read(crib, root, "a.pdf", pdf_of(*FILLER), offset=3, length=1)
    assert "from page 1, of a PDF of 30 pages" in text


@pytest.mark.parametrize("suffix", ["pdf", "docx", "pptx", "odt", "epub", "ipynb"])
def test_a_file_that_was_cut_short_says_so(crib, root, suffix):
    content = MAKERS[suffix]("Some text")
    make_tree(root, {f"a.{suffix}": content[: len(content) // 2]})
    assert "damaged" in crib.fails("file_read", path=f"a.{suffix}")


def test_an_encrypted_pdf_says_so(crib, root):
    document = FPDF()
    document.add_page()
    document.set_encryption(owner_password="owner", user_password="user")
    make_tree(root, {"a.pdf": bytes(document.output())})
    assert "password" in crib.fails("file_read", path="a.pdf")


def test_a_pdf_gives_filled_fields_and_notes(crib, root):
    content = (
        "%PDF-1.4\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj\n"
        "2 0 obj<</Type/Pages/Count 1/Kids[3 0 R]>>endobj\n"
        "3 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 9 9]/Annots["
        "<</Subtype/Widget/FT/Tx/T(Town)/V(Leeds)>><</Subtype/Text/Contents(Check this)>>"
        "]>>endobj\ntrailer<</Root 1 0 R>>"
    )
    assert read(crib, root, "a.pdf", content).endswith("[field Town] Leeds\n[note] Check this\n")


def test_scanned_pages_say_so(crib, root):
    def scan(typed):
        document = FPDF()
        document.add_page()
        document.image(Image.new("L", (9, 9)))
        document.add_page()
        document.set_font("helvetica")
        document.cell(90, text=typed)
        return bytes(document.output())

    assert "[page 1]\n[No text on this page" in read(crib, root, "a.pdf", scan("Typed"))
    make_tree(root, {"a.pdf": scan("")})
    assert "scanned" in crib.fails("file_read", path="a.pdf")


@pytest.mark.parametrize("part", ["word/document.xml", "xl/workbook.xml", "ppt/presentation.xml"])
def test_a_zip_bomb_says_so(crib, root, part):
    make_tree(root, {"a.docx": make.zip_of({part: b" " * 21_000_000})})
    assert "zip bomb" in crib.fails("file_read", path="a.docx")


def test_word_reads_with_tracked_changes_accepted(crib, root):
    body = (
        "<w:r><w:t>Pay in </w:t></w:r><w:del><w:r><w:delText>30</w:delText></w:r></w:del>"
        "<w:ins><w:r><w:t>60</w:t></w:r></w:ins><w:r><w:t> days</w:t></w:r>"
        '<w:moveFrom><w:r><w:t>moved</w:t></w:r></w:moveFrom><w:footnoteReference w:id="2"/>'
    )
    note = '<w:footnote w:id="2"><w:p><w:r><w:t>Working days.</w:t></w:r></w:p></w:footnote>'
    parts = {
        "word/document.xml": f"<w:document {make.WORD}><w:p>{body}</w:p></w:document>",
        "word/footnotes.xml": f"<w:footnotes {make.WORD}>{note}</w:footnotes>",
    }
    text = read(crib, root, "a.docx", make.zip_of(parts))
    assert text == "Pay in 60 days[footnote 2]\n[footnote 2]: Working days.\n"


def test_word_keeps_headings_numbers_tables_and_margins(crib, root):
    document = docx.Document()
    document.add_heading("Terms", 2)
    for text, style in [("Pay", "List Number"), ("Ship", "List Number"), ("Box", "List Bullet")]:
        document.add_paragraph(text, style)
    cells = document.add_table(1, 3).rows[0].cells
    cells[0].merge(cells[1]).text, cells[2].text = "a|b", "c\nd"
    document.sections[0].header.paragraphs[0].text = "Draft"
    assert read(crib, root, "a.docx", make.saved(document)) == (
        "## Terms\n1. Pay\n2. Ship\n- Box\n| a\\|b |  | c d |\n[header] Draft\n"
    )


def test_a_document_cannot_pull_in_another_file(crib, root):
    outside = root.parent / "outside.txt"
    outside.write_text("canary")
    entity = f'<!DOCTYPE d [<!ENTITY e SYSTEM "{outside.as_uri()}">]>'
    body = f"{entity}<w:d {make.WORD}><w:p><w:t>a&e;</w:t></w:p></w:d>"
    assert read(crib, root, "a.docx", make.zip_of({"word/document.xml": body})) == "a\n"


def test_slides_give_groups_charts_and_notes(crib, root):
    deck = pptx.Presentation()
    slide = deck.slides.add_slide(deck.slide_layouts[6])
    slide.shapes.add_group_shape().shapes.add_textbox(0, 0, 9, 9).text = "Grouped"
    figures = CategoryChartData()
    figures.categories = ["May"]
    figures.add_series("Sales", [12.5])
    slide.shapes.add_chart(XL_CHART_TYPE.PIE, 0, 0, 9, 9, figures)
    slide.notes_slide.notes_text_frame.text = "Pause"
    assert read(crib, root, "a.pptx", make.saved(deck)) == (
        "[slide 1]\nGrouped\nChart:\n|  | May |\n| Sales | 12.5 |\nNotes: Pause\n"
    )


def test_mail_gives_headers_and_attachments(crib, root):
    attached = {"terms.pdf": pdf_of("Net 45"), "a.bin": bytes(range(256)), ".env": b"KEY=canary"}
    text = read(crib, root, "a.eml", make.mail_of("See attached.", attachments=attached))
    for expected in ("Subject: Déjeuner", "See attached.", "Net 45", "[attachment a.bin, 256 B]"):
        assert expected in text
    assert "canary" not in text
    assert "secret" in crib.fails("file_read", path="a.eml", view="source")


def test_yaml_is_not_taken_for_mail():
    text = "some name: some value\n" * 100
    assert "".join(stream_text(io.BytesIO(f"name: x\n{text}".encode()), None)).endswith(text)


def test_a_mailbox_is_read_message_by_message(crib, root):
    start = b"From sender@example.org Mon Jan  4 10:00:00 2027\n"
    content = start + make.mail_of("one") + start + make.mail_of("two")
    assert "\ntwo\n" in read(crib, root, "a.mbox", content, page=2)


def test_a_notebook_gives_results_without_pictures_and_its_source_on_request(crib, root):
    outputs = [{"data": {"text/plain": ["42"], "image/png": "AAAA"}}]
    source = make.notebook_of("6 * 7", outputs=outputs)
    text = read(crib, root, "a.ipynb", source)
    assert text == "[cell 1]\n```\n6 * 7\n```\nOutput:\n42 [image/png]\n"
    assert crib.ok("file_read", path="a.ipynb", view="source") == source


@pytest.mark.parametrize(
    ("name", "source"),
    [
        ("a.html", make.html_of("<b>Hi</b> &amp; bye")),
        ("a.csv", 'name;note\n007;"a|b\nc"\n'),
        ("a.json", '{"a":   1.50, "a": "\\u00e9"}'),
        ("a.yaml", "# note\non:   yes\n"),
        ("a.toml", "[a] # note\nb = 0x10\n"),
    ],
)
def test_what_may_be_edited_reads_exactly_as_written(crib, root, name, source):
    assert read(crib, root, name, source) == source


def test_long_html_reads_as_text_and_its_lines_as_source(crib, root):
    source = make.html_of(*FILLER, "The <b>warranty</b> lasts seven years.")
    text = read(crib, root, "a.html", source)
    assert text.startswith("Routine")
    assert "view=text" in text
    assert "**warranty**" in crib.ok("file_read", path="a.html", about="warranty")
    assert crib.ok("file_read", path="a.html", offset=32).startswith("<p>The <b>warranty")
    assert crib.ok("file_read", path="a.html", view="source").startswith("<!doctype")


def test_another_process_answers_from_the_cache_until_the_file_changes(crib, root, tmp_path):
    read(crib, root, "a.pdf", pdf_of(*FILLER, "The code is 1111."), about="code")
    [entry] = (tmp_path / "state" / "text-cache").iterdir()
    entry.write_bytes(entry.read_bytes().replace(b"1111", b"9999"))
    assert "9999" in run_cli("call", "file_read", "path=a.pdf", "about=code").stdout
    before = (root / "a.pdf").stat()
    make_tree(root, {"a.pdf": pdf_of(*FILLER, "The code is 2222.")})
    os.utime(root / "a.pdf", ns=(before.st_atime_ns, before.st_mtime_ns))
    assert "2222" in crib.ok("file_read", path="a.pdf", about="code")


def test_the_cache_is_bounded(tmp_path, monkeypatch):
    monkeypatch.setattr(text_cache, "KEEP_BYTES", 250)
    for key in "abcde":
        text_cache.TextCache(tmp_path).keep(key, [b"x" * 100])
    assert len(list((tmp_path / "text-cache").iterdir())) == 2


@pytest.mark.parametrize(
    ("filler", "fact", "question"),
    [
        ("今天的会议讨论了日常事务。", "锅炉的保修期是七年。", "锅炉保修期多长"),
        ("本日の会議では日常業務を話しました。", "ボイラーの保証は七年です。", "保証は何年ですか"),
        ("Обсуждались текущие дела. ", "Гарантия действует семь лет.", "срок гарантии"),
    ],
)
def test_questions_in_other_scripts(crib, root, filler, fact, question):
    assert fact in read(crib, root, "a.txt", filler * 3000 + fact + filler * 3000, about=question)
