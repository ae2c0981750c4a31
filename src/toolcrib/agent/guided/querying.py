"""Questions about a table. Code writes the SQL for plain ones, and checks the model's."""

import re

from toolcrib.agent.guided.grammar import leans_on_context
from toolcrib.agent.guided.plain_queries import plain_query
from toolcrib.agent.guided.possible import tables
from toolcrib.agent.guided.step import Finding, Step
from toolcrib.agent.guided.table_facts import TableFacts, quoted_name
from toolcrib.core.results import Outcome
from toolcrib.formats.tables.kinds import table_name
from toolcrib.text.tokens import shorten

_ROWS_SAMPLED = 2000
_INSTRUCTION = "Write one SQL query that answers the question."
_SHOP = "Table t: item, shop, price (number)"
_EXAMPLES = {
    "Use shop = 'Aldi'\nHow much did I spend at aldi?": "sum(price) FROM t WHERE shop = 'Aldi'",
    "What is the dearest thing?": "* FROM t ORDER BY price DESC LIMIT 1",
    "How many things cost over 5?": "count(*) FROM t WHERE price > 5",
    "Which shop took the most money in total?": (
        "shop, sum(price) FROM t GROUP BY shop ORDER BY 2 DESC LIMIT 1"
    ),
    "Use item = 'Tea'\nWhere did I buy tea?": "shop FROM t WHERE item = 'Tea'",
}
_COUNTING = re.compile(r"\bcount\((?:\*|\w+)\)", re.IGNORECASE)


def query_table(step: Step, source: str = "") -> Finding:
    source = source or tables(step.grounding)[0].name
    table = quoted_name(_table_in(step, source))
    sample = step.run(
        "data_query", sql=f"SELECT * FROM {table} LIMIT {_ROWS_SAMPLED}", source=source
    )
    if not sample.ok:
        return Finding.of(sample)
    question = _evened_out(step.asked.request)
    context = step.asked.remarks if leans_on_context(question) else ""
    embedder = step.turn.session.runtime.finder.embedder
    facts = TableFacts(
        sample.data["columns"], sample.data["rows"], question, embedder, context, table
    )
    hint = [f"Use {' AND '.join(facts.conditions)}"] * bool(facts.conditions)
    prompt = "\n".join([shorten(f"Table t: {facts.shape}", 400), *hint, question])

    def attempt(prompt: str) -> Outcome:
        sql = _mended(facts.with_real_names(_written_sql(step, prompt), table), facts, question)
        return step.run("data_query", sql=facts.defining(table, sql), source=source)

    if sql := plain_query(facts, question):
        outcome = step.run("data_query", sql=facts.defining(table, sql), source=source)
    else:
        outcome = attempt(prompt)
    if not outcome.ok and not outcome.refused:
        outcome = attempt(f"{prompt}\nAvoid this error: {shorten(outcome.text, 60)}")
    return _told(outcome, source, facts.conditions)


def _evened_out(question: str) -> str:
    """With "not" spelled out, and no capital that would pass for a name's."""
    question = re.sub(r"(?<=[a-z])n['\u2019]t\b|(?<=have|.has|.did|.are)nt\b", " not", question)
    return re.sub(r"[.?!] [A-Z]", lambda start: start[0].lower(), question)


def _table_in(step: Step, source: str) -> str:
    if not source.endswith((".db", ".sqlite")):
        return table_name(source.rpartition("/")[2].rpartition(".")[0])
    listing = step.run("data_query", sql="SHOW TABLES", source=source)
    names = [str(row[0]) for row in listing.data.get("rows", [])] or [""]
    return max(names, key=lambda name: name.rstrip("s").lower() in step.text.lower())


def _written_sql(step: Step, prompt: str) -> str:
    examples = [(f"{_SHOP}\n{ask}", {"sql": f"SELECT {sql}"}) for ask, sql in _EXAMPLES.items()]
    schema = {"properties": {"sql": {"type": "string"}}, "required": ["sql"]}
    return str(step.turn.choose(_INSTRUCTION, examples, prompt, schema, 200).get("sql")).strip("; ")


def _mended(sql: str, facts: TableFacts, question: str) -> str:
    """Slips that give a wrong answer and no error."""
    # "How many hours" asks for the sum of a column of hours, not for a count of rows.
    if (column := facts.counted_in(question)) and not re.search(r"\b(?:sum|avg)\(", sql, re.I):
        sql = _COUNTING.sub(f"sum({column})", sql)
    # A name beside a maximum is only right if the rows are sorted.
    beside = re.fullmatch(r"SELECT [\w, ]+, (max|min)\((\w+)\)(?: AS \w+)? (FROM t.*)", sql, re.I)
    if beside and not re.search(r"\b(?:each|per|by)\b", question, re.IGNORECASE):
        rest = re.split(r" (?:GROUP|ORDER) BY | LIMIT ", beside[3], flags=re.IGNORECASE)[0]
        direction = "DESC" if beside[1].lower() == "max" else "ASC"
        return f"SELECT * {rest} ORDER BY {beside[2]} {direction} NULLS LAST LIMIT 1"
    return sql


def _told(outcome: Outcome, source: str, conditions: list[str]) -> Finding:
    if not outcome.ok:
        return Finding(f"I could not answer that from {source}. {outcome.text}", ok=False)
    rows, names = outcome.data["rows"], outcome.data["columns"]
    if not any(cell is not None for row in rows for cell in row):
        return Finding(f"I could not find a row for that in {source}.", ok=False)
    columns = {name: [_shown(row[at]) for row in rows] for at, name in enumerate(names)}
    if len(rows) > 1:
        value = "\n".join(columns[names[0]]) if len(names) == 1 else outcome.text
        return Finding(outcome.text, value=value, about=[source], columns=columns)
    cells = list(map(_shown, rows[0]))
    labels = [name.replace("count(*)", "count") for name in names]
    said = ", ".join(f"{label}: {cell}" for label, cell in zip(labels, cells, strict=True))
    notes = [f"(Where {' and '.join(conditions)}.)"] * bool(conditions)
    notes += [f"[{note}]" for note in outcome.data["notes"]]
    return Finding(
        " ".join([said, *notes]), value=", ".join(cells), about=[source], columns=columns
    )


def _shown(cell: object) -> str:
    return f"{cell:.12g}" if isinstance(cell, float) else str(cell)
