import io
import re
import zipfile
from contextlib import closing

import openpyxl
import pytest

from toolcrib.core.context import Context
from toolcrib.formats.tables.overview import table_overview
from toolcrib.formats.tables.workbooks import workbook_text


@pytest.fixture
def overview(crib):
    with closing(Context(crib.session, ())) as context:
        yield lambda name: table_overview(context, context.files.locate(name))


def saved(book):
    stream = io.BytesIO()
    book.save(stream)
    return stream


def test_cells_read_as_displayed():
    book = openpyxl.Workbook()
    book.active.append(["NA", None, 98765432.125, 0.125, 501, 1234.5])
    for cell, code in {"D1": "0.0%", "E1": "00000", "F1": '"$"#,##0.00'}.items():
        book.active[cell].number_format = code
    text = "".join(workbook_text(saved(book)))
    assert text == '[sheet Sheet]\nNA,,98765432.125,12.5%,00501,"$1,234.50"\n'


def test_a_wrong_stored_size_hides_no_cell():
    book = openpyxl.Workbook()
    for row in ("abc", "def", "ghi"):
        book.active.append(list(row))
    wrong = io.BytesIO()
    with zipfile.ZipFile(saved(book)) as source, zipfile.ZipFile(wrong, "w") as target:
        for name in source.namelist():
            target.writestr(name, re.sub(b'ref="A1:C3"', b'ref="A1"', source.read(name)))
    assert "".join(workbook_text(wrong)) == "[sheet Sheet]\na,b,c\nd,e,f\ng,h,i\n"


def test_pipes_and_line_breaks_in_cells_keep_the_shape(root, overview):
    (root / "my notes.csv").write_text('id,note\n1,a|b\n2,"two\nlines"\n')
    assert overview("my notes.csv").splitlines()[:2] == [
        "Table my_notes (for data_query): 2 rows, 2 columns",
        "id BIGINT, note VARCHAR",
    ]


def test_each_sheet_is_described(root, overview):
    book = openpyxl.Workbook()
    book.active.append(["item", "price"])
    book.active.append(["pen", 1.5])
    book.create_sheet("Q 2").append(["day"])
    book.save(root / "shop.xlsx")
    text = overview("shop.xlsx")
    assert "Table shop (for data_query): 1 row, 2 columns\nitem VARCHAR, price DOUBLE" in text
    assert "[sheet Q 2]\nTable Q_2" in text


def test_a_large_file_is_estimated_from_its_start(root, overview):
    (root / "big.csv").write_text("n,day\n" + "12345678,14/03/2026\n" * 150_000)
    assert "about 150,000 rows, 2 columns\nn BIGINT, day DATE" in overview("big.csv")


def test_other_files_are_not_tables(root, overview):
    (root / "a.txt").write_text("a,b\n1,2\n")
    (root / "empty.csv").write_text("")
    assert overview("a.txt") is None
    assert overview("empty.csv") is None
