import io

import duckdb
import openpyxl

from support.documents import saved, xlsx_of
from support.files import make_tree
from toolcrib.formats.documents import stream_text

ROWS = [["item", "price"], *([f"part{number}", number + 0.5] for number in range(1, 2001))]


def test_a_long_csv_reads_as_its_shape_and_its_rows_stay_in_reach(crib, root):
    make_tree(root, {"a.csv": "".join(f"{item},{price}\n" for item, price in ROWS)})
    text = crib.ok("file_read", path="a.csv")
    assert "2,000 rows" in text
    assert "data_query" in text
    assert crib.ok("file_read", path="a.csv", offset=1501, length=1).startswith("part1500,1500.5\n")
    assert "part1777,1777.5" in crib.ok("file_read", path="a.csv", about="price of part1777")
    assert crib.ok("file_read", path="a.csv", view="source").startswith("item,price\npart1,1.5\n")


def test_a_long_workbook_gives_its_shape_and_every_row_on_request(crib, root):
    content = xlsx_of(Stock=ROWS, Notes=[["note"], ["recount"]])
    make_tree(root, {"a.xlsx": content})
    assert "2,000 rows" in crib.ok("file_read", path="a.xlsx")
    assert "[sheet Stock, lines" in crib.ok("file_read", path="a.xlsx", about="part1777")
    for page in ("notes", 2):
        assert crib.ok("file_read", path="a.xlsx", page=page).startswith("[sheet Notes]\nnote\n")
    assert "".join(stream_text(io.BytesIO(content), None)).count("part") == 2000
    assert crib.call("file_search", text="part2000").data["matches"][0]["line"] == 2002


def test_a_short_workbook_gives_its_shape_and_every_cell(crib, root):
    make_tree(root, {"a.xlsx": xlsx_of(Stock=ROWS[:10])})
    text = crib.ok("file_read", path="a.xlsx")
    assert "9 rows" in text
    assert "part9,9.5" in text


def test_cells_read_as_they_are_displayed(crib, root):
    book = openpyxl.Workbook()
    book.active.append(["NA", None, 98765432.125, 0.125])
    book.active["D1"].number_format = "0.0%"
    make_tree(root, {"a.xlsx": saved(book)})
    assert "NA,,98765432.125,12.5%" in crib.ok("file_read", path="a.xlsx")


def test_parquet_reads_as_its_shape(crib, root):
    duckdb.sql("SELECT * FROM range(50)").write_parquet(str(root / "a.parquet"))
    assert "50 rows" in crib.ok("file_read", path="a.parquet")
