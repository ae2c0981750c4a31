"""What a small model needs to know of a table: plain column names, and the values asked about."""

import calendar
import re
from functools import cached_property
from typing import Any

from toolcrib.agent.guided.grammar import topic
from toolcrib.models.embedding import Embedder
from toolcrib.text.ranking import FILLER, words

_MOST_VALUES_SHOWN = 4
_ALIKE = 0.4
_RESERVED = {"order", "group", "table", "end", "from", "to", "when", "desc", "in", "limit", "by"}
_EXCLUDING = re.compile(r"\b(?:not|except|other than|excluding|without|apart|outside)\b|n't\b")
_YES, _NO = ("yes", "y", "true"), ("no", "n", "false")


def quoted_name(name: str) -> str:
    is_plain = re.fullmatch(r"[A-Za-z_]\w*", name) and name.lower() not in _RESERVED
    return name if is_plain else '"' + name.replace('"', '""') + '"'


class TableFacts:
    def __init__(
        self, names: list[str], rows: list[list[Any]], question: str, embedder: Embedder | None
    ) -> None:
        self._embedder = embedder
        self._question = question
        self._true_names = {_plain(name, at): name for at, name in enumerate(names)}
        self._columns = {
            _plain(name, at): [row[at] for row in rows] for at, name in enumerate(names)
        }

    @property
    def shape(self) -> str:
        return ", ".join(name + self._described(values) for name, values in self._columns.items())

    @cached_property
    def conditions(self) -> list[str]:
        """One for each column that holds a value which the question names."""
        found = (self._condition(name, values) for name, values in self._columns.items())
        return (
            [] if _EXCLUDING.search(self._question) and not self._flags else [*filter(None, found)]
        )

    def is_number(self, column: str) -> bool:
        return _kind(self._columns.get(column.lower(), [])) == "number"

    def counted_in(self, question: str) -> str:
        """The column of numbers that "how many" is said of, if there is one."""
        counted = re.search(r"\bhow many (\w{4})", question.lower())
        numbers = (name for name, values in self._columns.items() if _kind(values) == "number")
        return next(
            (
                name
                for name in numbers
                if counted and counted[1] in name and "id" not in words(name)
            ),
            "",
        )

    def defining(self, table: str, sql: str) -> str:
        """`sql`, which reads from t, with t made of `table`. A forgotten condition is put in."""
        columns = (f"{quoted_name(true)} AS {name}" for name, true in self._true_names.items())
        is_renamed = any(name != true.lower() for name, true in self._true_names.items())
        source = f"(SELECT {', '.join(columns)} FROM {table})" if is_renamed else table
        forgotten = [each for each in self.conditions if words(each)[-1] not in words(sql)]
        if forgotten:
            source = f"(SELECT * FROM {source} WHERE {' AND '.join(forgotten)})"
        return re.sub(r"\bFROM t\b", lambda _: f"FROM {source}", sql, flags=re.IGNORECASE)

    @cached_property
    def _flags(self) -> dict[str, dict[bool, Any]]:
        """The yes-or-no columns that the question names, with their two values."""
        flags = {}
        for name, values in self._columns.items():
            spelled = {str(value).lower() in _YES: value for value in values if value is not None}
            is_flag = all(str(value).lower() in _YES + _NO for value in values if value is not None)
            if is_flag and len(spelled) == 2 and words(name)[-1] in self._question.lower():
                flags[name] = spelled
        return flags

    def _described(self, values: list[Any]) -> str:
        """Values show only where one may be meant, as a small model filters by any it sees."""
        if (kind := _kind(values)) != "text":
            return f" ({kind})"
        distinct = [value for value in dict.fromkeys(values) if isinstance(value, str)]
        if len(distinct) > _MOST_VALUES_SHOWN or not any(map(self._may_be_meant, distinct)):
            return ""
        return f" ({' or '.join(_literal(value[:30]) for value in distinct)})"

    def _may_be_meant(self, value: str) -> bool:
        """Such as "unpaid", where the question says "outstanding"."""
        if self.conditions or self._embedder is None:
            return False
        asked = [
            word for word in topic(self._question) if word not in words(" ".join(self._columns))
        ]
        return (
            bool(asked)
            and (self._embedder.vectors(asked) @ self._embedder.vector(value)).max() > _ALIKE
        )

    def with_real_names(self, sql: str) -> str:
        """Without filters that nobody asked for, and with the column of names for a made-up one."""

        def kept(test: re.Match[str]) -> str:
            value = test[1].strip("%")
            is_asked = value.lower() in self._question.lower() or any(
                value in each for each in self.conditions
            )
            return (
                test[0] if is_asked or value[:1].isdigit() or self._may_be_meant(value) else "TRUE"
            )

        sql = re.sub(r"\w+ (?:=|LIKE) '([^']*)'", kept, sql, flags=re.IGNORECASE)
        texts = [name for name, values in self._columns.items() if _kind(values) == "text"]
        if texts and "name" not in self._columns:
            return re.sub(r"(?<=SELECT )name\b", texts[0], sql)
        return sql

    def _condition(self, name: str, values: list[Any]) -> str:
        said = self._question.lower()
        if name in self._flags:
            is_denied = _EXCLUDING.search(said) or re.search(rf"\b(?:un|in){words(name)[-1]}", said)
            return f"{name} = {_literal(self._flags[name][not is_denied])}"
        if _kind(values) == "date":
            months = enumerate(month.lower() for month in calendar.month_name[1:])
            named = [at + 1 for at, month in months if re.search(rf"\b{month}\b(?! i\b)", said)]
            return (
                f"month({name}) = {named[0]}"
                if len(named) == 1 and not re.search(r"\d", said)
                else ""
            )
        texts = dict.fromkeys(value for value in values if isinstance(value, str))
        texts = {text: None for text in texts if len(text) > 1 and text.lower() not in FILLER}
        # People are often called by one of their names.
        proper = set(re.findall(r"(?<=\s)[A-Z]\w+", self._question))
        found = [text for text in texts if _is_said(text, said)]
        found = found or [
            text for text in texts if proper & set(text.split()) and len(text.split()) < 4
        ]
        if len(found) > 1:
            return f"{name} IN ({', '.join(map(_literal, found[:20]))})"
        return f"{name} = {_literal(found[0])}" if found else ""


def _plain(name: str, position: int) -> str:
    plain = "_".join(words(name))
    return (
        plain
        if quoted_name(plain) == plain
        else f"{plain}_name".lstrip("0123456789_") or f"c{position}"
    )


def _kind(values: list[Any]) -> str:
    first = next((value for value in values if value is not None), "")
    if isinstance(first, str):
        return "date" if re.match(r"\d{4}-\d\d-\d\d", first) else "text"
    return "text" if isinstance(first, bool) else "number"


def _literal(value: Any) -> str:
    return str(value).lower() if isinstance(value, bool) else "'" + value.replace("'", "''") + "'"


def _is_said(value: str, question: str) -> bool:
    singular = value.lower().removesuffix("s") if len(value) > 3 else value.lower()
    if singular not in question:
        return False
    return re.search(rf"(?<!\w){re.escape(singular)}(?:e?s)?(?!\w)", question) is not None
