import json

import openpyxl
import pytest

CLEAN = "zip,who,amount,day\n01234,Zoë Müller,1234.5,2026-03-14\n90210,José,-7,2026-04-03"
SAVED_AS = {
    "semicolons": "zip;who;amount;day\n01234;Zoë Müller;1.234,5;14.03.2026\n"
    "90210;José;-7;03.04.2026",
    "title": "Sales, March\n\n" + CLEAN.replace("\n9", "\n\n,,,\n9"),
    "details": "Exported by:,Ann\nRows:,2\n\n" + CLEAN,
    "accountant": 'zip,who,amount,day\n01234,Zoë Müller,"$1,234.50",3/14/26\n'
    "90210,José,($7),4/3/26",
    "units": CLEAN.replace("day\n", "day\n-,,EUR,\n"),
    "tabs": CLEAN.replace(",", "\t").replace("\n", "\r\n"),
    "spaces": CLEAN.replace(",", ", "),
    "total": CLEAN + "\nTotal,,1227.5,",
    "months": CLEAN.replace("2026-03-14", "14 Mar 2026").replace("2026-04-03", "3 April 2026"),
}


def rows(crib, sql, source="", **how):
    outcome = crib.call("data_query", sql=sql, source=source, **how)
    assert outcome.ok, outcome.text
    return outcome.data["rows"]


@pytest.mark.parametrize("form", SAVED_AS)
def test_files_as_people_save_them(crib, root, form):
    expected = [["01234", "Zoë Müller", 1234.5, "2026-03-14"], ["90210", "José", -7, "2026-04-03"]]
    for encoding in ("utf-8-sig", "utf-16", "cp1252"):
        (root / "t.csv").write_bytes(SAVED_AS[form].encode(encoding))
        assert rows(crib, "SELECT * FROM t", "t.csv") == expected


def test_what_is_ambiguous_names_its_argument(crib, root):
    (root / "t.csv").write_text("day;n;id\n03/04/2026;1,234;1\n")
    assert "dates=day-first" in crib.fails("data_query", sql="SELECT day FROM t")
    assert "decimal=comma" in crib.fails("data_query", sql="SELECT n FROM t")
    assert rows(crib, "SELECT id FROM t") == [[1]]
    assert rows(crib, "FROM t", dates="day-first", decimal="comma") == [["2026-04-03", 1.234, 1]]


@pytest.mark.parametrize("ending", ["", "7\n"])
def test_the_last_row_of_a_large_file_still_decides_types(crib, root, ending):
    body = "1,03/04/2026,100,aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa\n" * 55_000
    (root / "t.csv").write_text(f"n,day,zip,x\n{body}0.5,25/04/2026,007,a\n{ending}")
    total = 55_000.5 + (7 if ending else 0)
    assert rows(crib, "SELECT sum(n), min(day), min(zip) FROM t") == [[total, "2026-04-03", "007"]]


@pytest.mark.parametrize(
    ("text", "cause"),
    [("a,b\n1,2\n3,4\n5,6,7\n", "row 4 has 3 cells"), ('a,b\n1,"2\n3,4\n', "quote"), ("", "empty")],
)
def test_broken_files_say_why(crib, root, text, cause):
    (root / "t.csv").write_text(text)
    assert cause in crib.fails("data_query", sql="FROM t")


def test_a_join_across_formats(crib, root):
    (root / "app[1]").mkdir()
    (root / "app[1]/2026 orders.csv").write_text("who,n\n1,5\n1,6\n")
    (root / "people.json").write_text(json.dumps({"data": [{"id": 1, "home": {"city": "Oslo"}}]}))
    book = openpyxl.Workbook()
    book.active.append(["Exported in March"])
    book.create_sheet("Tax rates").append(["city", "rate"])
    book["Tax rates"].append(["Oslo", 0.5])
    book.save(root / "rates.xlsx")
    sql = (
        "WITH p AS (FROM people) SELECT city, sum(n * rate) FROM 'app[1]/2026 orders.csv' "
        "JOIN p ON who = id JOIN rates.tax_rates ON home.city = city GROUP BY 1"
    )
    assert rows(crib, sql) == [["Oslo", 5.5]]
    assert rows(crib, "FROM rates") == [["Oslo", 0.5]]
    assert rows(crib, "SELECT count(*) FROM _2026_orders", "app[1]/2026 orders.csv") == [[2]]


def test_wrong_names_get_the_right_ones(crib, root):
    (root / "sales.csv").write_text("unit price,n\n1.5,2\n")
    assert '"unit price" DOUBLE, n BIGINT' in crib.fails("data_query", sql="SELECT cost FROM sales")
    assert "no table t" in crib.ok("data_query", sql="FROM t", source="sales.csv")


def test_queries_change_nothing_and_stay_inside(crib, root):
    (root / "pets.csv").write_text("name\nRex\n")
    (root / "secrets.json").write_text('[{"key": "canary"}]')
    (root.parent / "out.csv").write_text("a\ncanary\n")
    for sql in (
        "WITH c AS (SELECT 2) DELETE FROM pets",
        "COMMIT; DROP TABLE pets",
        "WITH d AS (DELETE FROM pets RETURNING *) FROM d",
        "COPY (SELECT 1) TO 'pets.csv'",
        "SET enable_external_access = true",
        "FROM '../out.csv'",
        "FROM read_text('../out.csv')",
        "FROM query('FROM ''../out.csv''')",
        "DESCRIBE '../out.csv'",
        "SELECT upper(key) FROM secrets",
    ):
        assert "canary" not in crib.fails("data_query", sql=sql).lower()
    assert (root / "pets.csv").read_text() == "name\nRex\n"


def test_a_slow_query_is_stopped(make_crib):
    sql = "SELECT sum(hash(range)) FROM range(1000000000000)"
    assert "stopped after 1 s" in make_crib(query_timeout=1).fails("data_query", sql=sql)


@pytest.mark.parametrize("ending", ["csv", "tsv", "json", "jsonl", "yaml", "xlsx", "parquet"])
def test_conversion_keeps_every_value(crib, root, ending):
    (root / "t.csv").write_text(CLEAN, encoding="utf-8")
    assert "Wrote 2 rows" in crib.ok("data_export", source="t.csv", to=f"u.{ending}")
    assert rows(crib, "FROM u") == rows(crib, "FROM t")
    assert "already exists" in crib.fails("data_export", source="t.csv", to=f"u.{ending}")
    crib.undo()
    assert not (root / f"u.{ending}").exists()


def test_formulas_stay_text(crib, root):
    (root / "t.csv").write_text("=a,n\n=1+1,-5\n@x,2\n")
    crib.ok("data_export", source="t.csv", to="u.csv")
    assert (root / "u.csv").read_text() == "'=a,n\n'=1+1,-5\n'@x,2\n"
    crib.ok("data_export", source="t.csv", to="u.xlsx")
    cell = openpyxl.load_workbook(root / "u.xlsx").active["A2"]
    assert (cell.value, cell.data_type) == ("=1+1", "s")


def test_the_sum_of_a_table_is_that_of_its_only_figures(crib, root):
    (root / "costs.csv").write_text("item,amount\ntea,3\njam,4\n")
    (root / "two.csv").write_text("price,amount\n1,3\n")
    said = crib.ok("data_query", sql="SELECT sum(costs) FROM costs")
    assert said.splitlines() == ["sum(amount)", "7"]
    assert "two has" in crib.fails("data_query", sql="SELECT sum(two) FROM two")
    assert "costs has" in crib.fails("data_query", sql="SELECT sum(profit) FROM costs")
