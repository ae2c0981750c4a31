"""Questions about a table. Code finds the values that a question names; the model writes SQL."""

import re
from typing import Any

from toolcrib.agent.guided.possible import tables
from toolcrib.agent.guided.step import Finding, Step
from toolcrib.core.results import Outcome
from toolcrib.formats.tables.kinds import table_name
from toolcrib.text.tokens import shorten

_ROWS_SAMPLED = 2000
_INSTRUCTION = "Write one SQL query that answers the question."
_SHOP = "Table t: item (text), shop (text), day (date), price (number)"
_EXAMPLES = (
    (
        f"{_SHOP}\nUse shop = 'Aldi'\nHow much did I spend at aldi?",
        "SELECT sum(price) FROM t WHERE shop = 'Aldi'",
    ),
    (
        f"{_SHOP}\nWhat is the dearest thing?",
        "SELECT item, price FROM t ORDER BY price DESC LIMIT 1",
    ),
    (f"{_SHOP}\nHow many things cost over 5?", "SELECT count(*) FROM t WHERE price > 5"),
    (
        f"{_SHOP}\nWhich shop took the most money?",
        "SELECT shop, sum(price) FROM t GROUP BY shop ORDER BY 2 DESC LIMIT 1",
    ),
    (f"{_SHOP}\nUse item = 'Tea'\nWhere did I buy tea?", "SELECT shop FROM t WHERE item = 'Tea'"),
)
_MONTHS = "january february march april may june july august september october november december"


def query_table(step: Step, source: str = "") -> Finding:
    ground = step.grounding
    source = source or tables(ground)[0].name
    if source.endswith((".db", ".sqlite")):
        listing = step.run("data_query", sql="SHOW TABLES", source=source)
        names = [str(row[0]) for row in listing.data.get("rows", [])] or [""]
        table = max(names, key=lambda name: name.rstrip("s").lower() in step.text.lower())
    else:
        table = table_name(source.rpartition("/")[2].rpartition(".")[0])
    sample = step.run(
        "data_query", sql=f"SELECT * FROM {_quoted(table)} LIMIT {_ROWS_SAMPLED}", source=source
    )
    if not sample.ok:
        return Finding.of(sample)
    question = " ".join(
        ground.without_phrase_of(*[each for each in ground.certain if "." in each.typed])
    )
    columns = {
        name: [row[at] for row in sample.data["rows"]]
        for at, name in enumerate(sample.data["columns"])
    }
    shape = ", ".join(f"{_quoted(name)} ({_kind(values)})" for name, values in columns.items())
    filters = _filters(columns, question)
    hint = [f"Use {' AND '.join(filters)}"] * bool(filters)
    prompt = "\n".join([shorten(f"Table t: {shape}", 400), *hint, question])
    outcome = _ask(step, prompt, table, source)
    if not outcome.ok and not outcome.refused:
        outcome = _ask(
            step, f"{prompt}\nAvoid this error: {shorten(outcome.text, 60)}", table, source
        )
    return _told(outcome, source)


def _ask(step: Step, prompt: str, table: str, source: str) -> Outcome:
    examples = [(asked, {"sql": sql}) for asked, sql in _EXAMPLES]
    schema = {"properties": {"sql": {"type": "string"}}, "required": ["sql"]}
    sql = str(step.turn.choose(_INSTRUCTION, examples, prompt, schema, 200).get("sql"))
    sql = re.sub(r"\bFROM t\b", lambda _: f"FROM {_quoted(table)}", sql, flags=re.IGNORECASE)
    return step.run("data_query", sql=sql, source=source)


def _told(outcome: Outcome, source: str) -> Finding:
    if not outcome.ok:
        return Finding(f"I could not answer that from {source}. {outcome.text}", ok=False)
    rows, names = outcome.data["rows"], outcome.data["columns"]
    if not any(cell is not None for row in rows for cell in row):
        return Finding(f"I could not find a row for that in {source}.", ok=False)
    if len(rows) > 1:
        return Finding(outcome.text, value=outcome.text, about=[source])
    cells = [f"{cell:.12g}" if isinstance(cell, float) else str(cell) for cell in rows[0]]
    said = ", ".join(f"{name}: {cell}" for name, cell in zip(names, cells, strict=True))
    notes = [f"[{note}]" for note in outcome.data["notes"]]
    return Finding(" ".join([said, *notes]), value=", ".join(cells), about=[source])


def _kind(values: list[Any]) -> str:
    first = next((value for value in values if value is not None), "")
    if isinstance(first, str):
        return "date" if re.match(r"\d{4}-\d\d-\d\d", first) else "text"
    return "true or false" if isinstance(first, bool) else "number"


def _filters(columns: dict[str, list[Any]], question: str) -> list[str]:
    """A condition for each column that holds a value which the question names."""
    filters, said = [], question.lower()
    for name, values in columns.items():
        if _kind(values) == "date":
            months = [
                at
                for at, month in enumerate(_MONTHS.split(), 1)
                if re.search(rf"\b(?:in|for|of|during) {month}\b", said)
            ]
            filters += [f"month({_quoted(name)}) = {month}" for month in months[:1]]
        texts = dict.fromkeys(
            value for value in values if isinstance(value, str) and len(value) > 1
        )
        named = [text for text in texts if _is_said(text, said)]
        if not named:
            # People are often called by one of their names.
            proper = set(re.findall(r"(?<=\s)[A-Z]\w+", question))
            named = [
                text for text in texts if len(text.split()) <= 3 and proper & set(text.split())
            ]
        literals = ["'" + text.replace("'", "''") + "'" for text in named[:5]]
        if literals:
            test = f"= {literals[0]}" if len(literals) == 1 else f"IN ({', '.join(literals)})"
            filters.append(f"{_quoted(name)} {test}")
    return filters


def _is_said(value: str, question: str) -> bool:
    singular = value.lower().removesuffix("s") if len(value) > 3 else value.lower()
    return singular in question and bool(
        re.search(rf"(?<!\w){re.escape(singular)}(?:e?s)?(?!\w)", question)
    )


def _quoted(name: str) -> str:
    return (
        name
        if re.fullmatch(r"[A-Za-z_]\w*", name)
        and name.lower() not in ("order", "group", "table", "end", "from", "to", "when", "desc")
        else '"' + name.replace('"', '""') + '"'
    )
