"""Tables as people save them, and queries as small models write them."""

import pytest

from support.documents import xlsx_of

ITEMS = [["a", 1], ["b", 2], ["c", 4]]
SALES = "Order ID,Unit Price ($),Région,qty,group\n1,2.5,North,3,a\n2,4,South,1,b\n"


def answer(crib, root, text, sql="FROM t", name="t.csv", **how):
    (root / name).write_text(text, encoding="utf-8")
    outcome = crib.call("data_query", sql=sql, source=name, **how)
    assert outcome.ok, outcome.text
    return outcome.data


@pytest.mark.parametrize(
    "body",
    [
        "a,1\nb,2\nc,4\nTotal,7\nAverage,2.3\nSource: a survey",
        "a,1\nb,2\nSubtotal,3\nc,4\nSubtotal,4\nGrand Total,7",
        "a,1\nb,2\nNorth total,3\nc,4\nTotal sales,7",
        "Total,7\na,1\nb,2\nc,4",
        "a,1\nb,2\nc,4\n,7",
        "a,1\nb,2\nc,4\n\nFigures are provisional\nand may change",
        "a,1\nb,2\nc,4\n(3 rows)",
        "name,kg\na,1\nb,2\nc,4",
        ",kilograms\na,1\nb,2\nc,4",
    ],
)
def test_rows_about_the_table_are_left_out_and_named(crib, root, body):
    data = answer(crib, root, f"item,n\n{body}\n")
    assert data["rows"] == ITEMS
    assert "left out" in data["notes"][0].lower()


@pytest.mark.parametrize(
    "body",
    [
        "a,1\nTotal Recall,5\nb,2\nTotal War,9",
        "Male,1\nFemale,5\nTotal,2\nTotal,9",
        "min,1\nmean,3\nmedian,2",
        "a,absent\nb,2\nc,4",
        "a,1\n,2\nb,4\n,7",
        "a,1\nb,2\nc,",
    ],
)
def test_rows_that_only_look_so_are_kept(crib, root, body):
    assert len(answer(crib, root, f"item,n\n{body}\n")["rows"]) == body.count("\n") + 1


def test_totals_can_be_asked_for(crib, root):
    text = "item,n\na,1\nb,2\nTotal sales,3\n"
    assert answer(crib, root, text, "SELECT n FROM t WHERE item = 'Total sales'")["rows"] == [[3]]
    assert answer(crib, root, text, "SELECT count(*) FROM t", every_row=True)["rows"] == [[3]]


def test_a_sheet_with_a_margin_and_a_footer(crib, root):
    table = [["item", "n"], *ITEMS, ["Total", 7], [], ["Checked in March"]]
    (root / "t.xlsx").write_bytes(xlsx_of(Stock=[[None, *row] for row in table]))
    assert crib.call("data_query", sql="FROM t").data["rows"] == ITEMS


@pytest.mark.parametrize("ending", ["Total,40000\n", "All items total,40000\n\nSource: a survey\n"])
@pytest.mark.parametrize("title", ["", "\ufeffStock\n\n", '"Two\nlines"\n'])
def test_the_title_and_footer_of_a_large_file(crib, root, title, ending):
    text = f"{title}item,n\n" + f"{'a' * 50},1\n" * 40_000 + ending
    assert answer(crib, root, text, "SELECT count(*), sum(n) FROM t")["rows"] == [[40_000, 40_000]]


@pytest.mark.parametrize(
    ("cell", "value"),
    [
        ("\uffe5\uff11\uff0c\uff12\uff10\uff10", 1200),
        ("\uff0d\uff13\uff0e\uff15", -3.5),
        ("2026年1月2日", "2026-01-02"),
        ("2026.01.02", "2026-01-02"),
        ("03.04.2026", "2026-04-03"),
        ("14.03.26", "2026-03-14"),
        ("1.2.10", "1.2.10"),
        ("14 Sept 2026", "2026-09-14"),
        ("14/03/2026 3:05pm", "2026-03-14 15:05:00"),
        ("+4912345678", "+4912345678"),
        ('="007"', "007"),
    ],
)
def test_spellings(crib, root, cell, value):
    assert answer(crib, root, f"item,n\na,{cell}\n")["rows"] == [["a", value]]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("t.csv", "a,1\nb,2\nc,4\n"),
        ("t.csv", "| item | n |\n|---|---|\n| a | 1 |\n| b | 2 |\n| c | 4 |\n"),
        ("t.json", '[["item", "n"], ["a", 1], ["b", 2], ["c", 4]]'),
        ("t.yaml", "a: {n: 1}\nb: {n: 2}\nc: {n: 4}\n"),
        ("t.yaml", "data:\n  items: [{i: a, n: 1}, {i: b, n: 2}, {i: c, n: 4}]\n"),
    ],
)
def test_shapes(crib, root, name, text):
    assert answer(crib, root, text, name=name)["rows"] == ITEMS


def test_separators_inside_cells(crib, root):
    data = answer(crib, root, 'a,b\nx|y,1\n"p\nq",2\n')
    assert data["rows"] == [["x|y", 1], ["p\nq", 2]]


@pytest.mark.parametrize(
    ("sql", "value"),
    [
        ("SELECT sum(qty) FROM data", 4),
        ("SELECT sum(data.qty) FROM data", 4),
        ("SELECT sum(qty) FROM table", 4),
        ("SELECT sum(qty)", 4),
        ("SELECT sum(qty) FROM Sales 2026.csv", 4),
        ("SELECT sum(qty) FROM read_csv('Sales 2026.csv')", 4),
        ("```sql\nSELECT sum(qty) FROM sales_2026;\n```", 4),
        ("WITH big AS (SELECT * FROM t WHERE qty > 1) SELECT max(orderid) FROM big", 1),
        ("SELECT sum(unit_price) FROM t", 6.5),
        ("SELECT sum(Unit Price ($)) FROM sales_2026", 6.5),
        ("SELECT Order ID FROM sales_2026 ORDER BY [unit price] DESC LIMIT 1", 2),
        ('SELECT group FROM sales_2026 WHERE region = "North" GROUP BY group', "a"),
        ("SELECT 'order_id from t' FROM t WHERE order_id = 1", "order_id from t"),
    ],
)
def test_slips_in_a_query_are_forgiven(crib, root, sql, value):
    assert answer(crib, root, SALES, sql, "Sales 2026.csv")["rows"] == [[value]]


def test_no_guess_where_another_table_or_column_could_be_meant(crib, root):
    (root / "sales.csv").write_text("cost (EUR),cost (USD)\n1,2\n")
    (root / "customers.csv").write_text("id\n1\n")
    (root / "book.xlsx").write_bytes(xlsx_of(North=ITEMS, South=ITEMS))
    for sql, source, told in [
        ("SELECT count(*) FROM customer", "sales.csv", "customers"),
        ("SELECT count(*) FROM sales JOIN stock ON true", "sales.csv", "no table stock"),
        ("SELECT count(*) FROM 'stock.csv'", "sales.csv", "does not exist"),
        ("SELECT cost FROM sales", "sales.csv", '"cost (USD)"'),
        ("SELECT count(*) FROM east", "book.xlsx", "North, South"),
    ]:
        assert told in crib.fails("data_query", sql=sql, source=source)


def test_slips_that_run_get_a_note(crib, root):
    sql = "SELECT count(*) FROM t WHERE Région = 'north'"
    assert "has 'North'" in answer(crib, root, SALES, sql)["notes"][0]
    assert '"Order ID"' in answer(crib, root, SALES, "SELECT 'Order ID' FROM t")["notes"][0]
    assert crib.ok("data_query", sql="SELECT count(*) FROM t", source="t") == "count(*)\n2"


def test_a_large_file_with_old_mac_line_ends(crib, root):
    (root / "t.csv").write_bytes(b"item,n\r" + (b"a" * 100 + b",1\r") * 21_000)
    assert crib.call("data_query", sql="SELECT sum(n) FROM t").data["rows"] == [[21_000]]
