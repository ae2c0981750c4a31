"""Respells the names in a query that has failed. A query that runs is never changed."""

import difflib
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from toolcrib.formats.tables.kinds import literal

_TEXT = r"'(?:[^']|'')*+'"
_QUOTED = r'"(?:[^"]|"")*+"|`[^`]*+`|\[[^\]\[]*+\]'
_UNIT_SUFFIX = re.compile(r"\s*[(\[][^()\[\]]*[)\]]$")
_TABLE_REFERENCE = re.compile(
    rf"(?i){_TEXT}|\b(?:from|join)\s+({_QUOTED}|{_TEXT}|[\w.]++)(?!\s*\()"
)
# Even where a column has one of these names, the bare word is more likely part of the statement.
_KEYWORDS = re.compile(
    r"(?i)select|from|where|as|on|in|is|and|or|not|by|desc|asc|case|when|then|end|limit|left|all"
)
# And these are the column, though SQL takes them only in quotes.
_RESERVED = re.compile(r"(?i)group|order|to|table|column|default|primary|check|unique|key|rank")
_NUMERIC = re.compile(r"(?i)\w*int|double|decimal|real")
_READ_FUNCTION = re.compile(
    rf"(?i)\bread_(?:csv|json|parquet|xlsx)(?:_auto)?\(\s*(?!'\w+://)({_TEXT})\s*\)"
)


@dataclass
class Schema:
    tables: dict[str, list[tuple[str, str]]] = field(default_factory=dict)
    """Each table's columns and their types, or none where it has not been opened."""
    only_table: str = ""
    """Set where the source has just one."""
    file_name: str = ""
    quote: str = '"'
    minds_case: bool = False

    def quoted(self, name: str) -> str:
        return self.quote + name.replace(self.quote, self.quote * 2) + self.quote


def repaired(sql: str, error: str, schema: Schema) -> tuple[str, list[str]]:
    """The query, and a note if its table is a guess."""
    columns = _by_loose_name(name for each in schema.tables.values() for name, _ in each)
    if schema.only_table and schema.file_name:
        stem, _, ending = map(re.escape, schema.file_name.rpartition("."))
        unquoted = rf"(?i)(\bfrom\s+){stem}(\.{ending})?(?![\w.])"
        sql = re.sub(unquoted, lambda it: it[1] + schema.quoted(schema.only_table), sql)
        if not re.search(r"(?i)\bfrom\b", sql) and re.match(r"(?i)select\b", sql):
            sql = f"FROM {schema.quoted(schema.only_table)} {sql}"
    sql = _READ_FUNCTION.sub(r"\1", sql)
    notes = []
    if wrong := _wrong_table(sql, error, schema, columns):
        as_table = (
            rf"(?i)(\bfrom\s+){re.escape(wrong)}(?!\w)|{_TEXT}|(?<!\w){re.escape(wrong)}(?=\.)"
        )
        right = schema.quoted(schema.only_table)
        sql = re.sub(as_table, lambda it: it[0] if it[0][0] == "'" else (it[1] or "") + right, sql)
        notes.append(f"There is no table {wrong}, so this is from {schema.only_table}.")
    return _with_a_measure(_with_columns_respelled(sql, schema, columns), schema, columns), notes


def _with_a_measure(sql: str, schema: Schema, columns: dict[str, str]) -> str:
    """`sum(costs) FROM costs` can only mean the table's figures, if it has one column of them."""

    def measured(call: re.Match[str]) -> str:
        own = schema.tables.get(call[2], []) if _loose(call[2]) not in columns else []
        figures = [name for name, kind in own if _NUMERIC.match(kind)]
        return f"{call[1]}({schema.quoted(figures[0])})" if len(figures) == 1 else call[0]

    return re.sub(r"(?i)\b(sum|avg)\((\w+)\)", measured, sql)


def _loose(name: str) -> str:
    """Without case, accents, spaces and punctuation."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", name).casefold()))


def _by_loose_name(names: Iterable[str]) -> dict[str, str]:
    """`Weight (kg)` goes by weightkg and weight. A name that two columns share is left out."""
    full, short = defaultdict(set), defaultdict(set)
    for name in names:
        full[_loose(name)].add(name)
        short[_loose(_UNIT_SUFFIX.sub("", name))].add(name)
    found = {**short, **full}.items()
    return {key: each.pop() for key, each in found if len(each) == 1 and re.search(r"\D", key)}


def _wrong_table(sql: str, error: str, schema: Schema, columns: dict[str, str]) -> str:
    """The one table that the query names, if it can only mean the source's."""
    defined = {_loose(name) for name in re.findall(r"(?i)\b(\w+)\s+as\s*\(", sql)}
    named = {
        name
        for name in _TABLE_REFERENCE.findall(sql)
        if name and _loose(name) not in defined and _loose(name) not in columns
    }
    if not schema.only_table or len(named) != 1:
        return ""
    name: str = named.pop()
    bare = name.strip("\"'`[]")
    others = [_loose(table) for table in schema.tables if table != schema.only_table]
    is_at_fault = re.search(
        rf"(?i)(table:?|relation|near) \W?(\w+\.)?{re.escape(bare)}(?!\w)", error
    )
    could_be_another = "." in bare or difflib.get_close_matches(_loose(bare), others, cutoff=0.8)
    return name if is_at_fault and not could_be_another else ""


def _with_columns_respelled(sql: str, schema: Schema, columns: dict[str, str]) -> str:
    tables = {_loose(table) for table in schema.tables}
    spaced = sorted((name for name in set(columns.values()) if not name.isidentifier()), key=len)
    phrases = [re.escape(name) for name in reversed(spaced)]
    for name in sorted(set(columns.values()), key=len, reverse=True):
        words = re.findall(r"[^\W_]+", _UNIT_SUFFIX.sub("", name))
        if len(words) > 1:
            phrases.append(r"[ _]+".join(words))
    bare = "|".join([*phrases, r"\w+"])

    def respell(found: re.Match[str]) -> str:
        written, key = found[0], _loose(found[0])
        before = sql[max(found.start() - 40, 0) : found.start()]
        if key not in columns:
            is_value = written[0] == '"' and re.search(r"(?i)(=|like)\s*$", before)
            is_misspelt = is_value and difflib.get_close_matches(key, columns, cutoff=0.8)
            return literal(written[1:-1]) if is_value and not is_misspelt else written
        name = columns[key]
        is_table = key in tables and re.search(r"(?i)(from|join)\s+$", before)
        is_right = written.lower() == (name if schema.minds_case else name.lower())
        if is_right and written.isidentifier() and not _RESERVED.fullmatch(written):
            return written
        is_other = written[0] == "'" or is_table or _KEYWORDS.fullmatch(written)
        return written if is_other else schema.quoted(name)

    return re.sub(rf"(?i){_TEXT}|{_QUOTED}|(?<!\w)(?:{bare})(?!\w|\s*\(|\s+by\b)", respell, sql)
