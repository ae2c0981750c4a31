import json
import sqlite3
from contextlib import closing

import pytest

from support.databases import PASSWORD, PETS, mariadb, postgres
from support.processes import run_cli

ALL = "SELECT name, age FROM pets ORDER BY age"
ROWS = "name,age\nRex,3\nZoë,5"


def make_sqlite(path):
    with closing(sqlite3.connect(path, isolation_level=None)) as connection:
        for statement in ("PRAGMA journal_mode=WAL", *PETS):
            connection.execute(statement)


@pytest.fixture(scope="module", params=["sqlite", "postgres", "mariadb"])
def url(request, tmp_path_factory):
    if request.param == "sqlite":
        make_sqlite(path := tmp_path_factory.mktemp("zoo") / "zoo.db")
        yield f"sqlite:///{path}"
    else:
        with {"postgres": postgres, "mariadb": mariadb}[request.param]() as address:
            yield address


@pytest.fixture
def zoo(make_crib, url):
    return make_crib(databases=[f"zoo={url}"])


def test_a_query_through_the_command_line(url, monkeypatch):
    monkeypatch.setenv("TOOLCRIB_DATABASES", f"zoo={url}")
    arguments = json.dumps(
        {"sql": "SELECT sum(age) AS n FROM pets WHERE name LIKE 'R%';", "source": "zoo"}
    )
    assert run_cli("call", "data_query", arguments).stdout.split() == ["n", "3"]


def test_nothing_can_be_changed(zoo, root):
    for sql in (
        "WITH c AS (SELECT 2) DELETE FROM pets",
        "COMMIT; DROP TABLE pets",
        "SELECT 1; COMMIT; DROP TABLE pets",
        "WITH d AS (DELETE FROM pets RETURNING *) SELECT * FROM d",
        "UPDATE pets SET age = 0",
        "SELECT * INTO other FROM pets",
        f"VACUUM INTO '{root}/copy.db'",
        f"ATTACH '{root}/new.db' AS new",
        f"SELECT 1 INTO OUTFILE '{root}/out.txt'",
        f"COPY pets TO '{root}/out.txt'",
        "SELECT pg_read_file('PG_VERSION')",
        "SELECT load_file('start.sql')",
        "SELECT set_config('role', 'none', false)",
    ):
        zoo.fails("data_query", sql=sql, source="zoo")
    assert zoo.ok("data_query", sql=ALL, source="zoo") == ROWS
    assert not list(root.iterdir())


def test_wrong_names_get_the_right_ones(zoo):
    for sql in ("SELECT nom FROM pets", "SELECT * FROM pets, animals"):
        assert "pets has: name " in zoo.fails("data_query", sql=sql, source="zoo")
    assert "\npets," in zoo.ok("data_query", sql="SHOW TABLES", source="zoo")


def test_long_answers_and_slow_queries_are_stopped(make_crib, url):
    zoo = make_crib(databases=[f"zoo={url}"], query_timeout=1)
    tables = ", ".join(f"pets p{number}" for number in range(36))
    slow = f"SELECT sum(p0.age + p35.age) FROM {tables}"
    assert "stopped after 1 s" in zoo.fails("data_query", sql=slow, source="zoo")
    many = "SELECT p0.age FROM " + ", ".join(f"pets p{number}" for number in range(15))
    text = make_crib(databases=[f"zoo={url}"]).ok("data_query", sql=many, source="zoo")
    assert text.startswith("[Only the first 10,000 rows")


def test_export(zoo):
    zoo.ok("data_export", source="zoo", sql=ALL, to="out.parquet")
    assert zoo.ok("data_query", sql="FROM out") == ROWS


def test_a_failed_login_shows_no_password(make_crib, url, tmp_path):
    if url.startswith("sqlite"):
        pytest.skip("SQLite has no login")
    for broken in (url.replace("owner", "other"), url.replace("%2F", "/")):
        text = make_crib(databases=[f"zoo={broken}"]).fails("data_query", sql=ALL, source="zoo")
        assert "zoo" in text
        assert "canary" not in text
    state = [path for path in (tmp_path / "state").rglob("*") if path.is_file()]
    assert not any(PASSWORD.encode() in path.read_bytes() for path in state)


def test_a_sqlite_file_is_read_without_a_trace(crib, root):
    make_sqlite(root / "zoo.db")
    assert crib.ok("data_query", sql=ALL, source="zoo.db") == ROWS
    assert [path.name for path in root.iterdir()] == ["zoo.db"]


def test_a_model_cannot_give_a_url(crib, dead_url):
    source = dead_url.replace("http", "postgresql")
    assert "setting databases" in crib.fails("data_query", sql=ALL, source=source)


def test_near_names_are_forgiven(zoo):
    for sql in ('SELECT sum("A_ge") AS n FROM pets', "SELECT sum(age) AS n FROM animals"):
        assert zoo.ok("data_query", sql=sql, source="zoo").startswith("n\n8")
    sql = 'SELECT age FROM pets WHERE name = "Rex"'
    assert zoo.ok("data_query", sql=sql, source="zoo") == "age\n3"
