"""What a small model needs to know of a table: plain column names, and the values asked about."""

import calendar
import re
from functools import cached_property
from itertools import permutations
from typing import Any

from toolcrib.agent.guided.grammar import topic
from toolcrib.agent.guided.numbers import NUMBER
from toolcrib.agent.guided.table_conditions import EXCLUDING, conditions_in, kind_of
from toolcrib.formats.tables.kinds import literal
from toolcrib.models.embedding import Embedder
from toolcrib.text.ranking import FILLER, stem, words

_MOST_VALUES_SHOWN = 4
_CLEARLY_CLOSER = 0.08
_LABEL = re.compile(r"(?:^|_)(?:id|no|number|year|code|ref|invoice|order)(?:_col)?$")
_ALIKE = 0.55
QUANTITY = re.compile(r"qty|quantity|stock|units|on_hand|^count")
_ROW_WORDS = "rows lines entries items kinds types different times orders products"
_A_PART = re.compile(r"paid|used|sold|spent|done|taken|deposit|stored")
_FAIR_PART = 0.2
_WHAT_IS_LEFT = re.compile(
    r"\b(?:ow(?:es?|ed|ing)|behind|arrears|outstanding|left|remain\w*|spare|free|unused)\b", re.I
)
_FILTER = re.compile(
    r"\w+ (?:BETWEEN '[^']+' AND|[<>]?=|[<>]|LIKE) (?:'([^']+)'|([1-9][\d.]*)\b)", re.IGNORECASE
)
_A_TIME_OR_AMOUNT = re.compile(
    rf"\d|\b(?:{NUMBER}|year|month|week|today|yesterday|{'|'.join(calendar.month_name[1:])})\b",
    re.IGNORECASE,
)
_RESERVED = {"order", "group", "table", "end", "from", "to", "when", "desc", "in", "limit", "by"}


def quoted_name(name: str) -> str:
    is_plain = re.fullmatch(r"[A-Za-z_]\w*", name) and name.lower() not in _RESERVED
    return name if is_plain else '"' + name.replace('"', '""') + '"'


class TableFacts:
    def __init__(
        self,
        names: list[str],
        rows: list[list[Any]],
        question: str,
        embedder: Embedder | None,
        context: str = "",
        name: str = "",
    ) -> None:
        """`context` may hold the value that "she" or "it" in the question stands for."""
        self._embedder = embedder
        self._question = question
        self._context = context
        self._name = name.lower()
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
        found = conditions_in(self._question, self._columns)
        is_open = not (found or EXCLUDING.search(self._question))
        return conditions_in(self._context, self._columns) if is_open else found

    @cached_property
    def named_columns(self) -> list[str]:
        said = {word[:5].rstrip("s") for word in words(self._question)}
        shares = {
            name: sum(word[:5].rstrip("s") in said for word in words(name) if word not in FILLER)
            for name in self._columns
        }
        return sorted((name for name in shares if shares[name]), key=lambda name: -shares[name])

    @cached_property
    def numbers(self) -> list[str]:
        """The columns of amounts, as against those of ids and years."""
        return [name for name in self._columns if self.is_number(name) and not _LABEL.search(name)]

    @cached_property
    def number_meant(self) -> str:
        """The column of numbers that the question is about, or "" if that is unclear."""
        numbers = self.numbers
        left = _WHAT_IS_LEFT.search(self._question)
        if left and left[0].lower() not in " ".join(self._columns) and (gap := self._gap(numbers)):
            return gap
        if left and not self.conditions:
            numbers = [name for name in numbers if not _A_PART.search(name)]
        if named := [name for name in self.named_columns if name in numbers]:
            return named[0]
        if len(numbers) < 2 or self._embedder is None:
            return numbers[0] if len(numbers) == 1 else ""
        names = self._embedder.vectors([name.replace("_", " ") for name in numbers])
        telling = topic(re.sub(r"\b(?:total|sum|add up|average)\b", "", self._question))
        asked = self._embedder.vectors(telling or [self._question])
        best, second = sorted(zip((names @ asked.T).max(axis=1), numbers, strict=True))[:-3:-1]
        return best[1] if best[0] - second[0] > _CLEARLY_CLOSER else ""

    def _gap(self, numbers: list[str]) -> str:
        """Such as due - paid: in every row one column is a fair part of the other."""
        gaps = []
        for whole, part in permutations(numbers, 2):
            rows = zip(self._columns[whole], self._columns[part], strict=True)
            pairs = [(all_of_it or 0, some or 0) for all_of_it, some in rows]
            total, some = map(sum, zip(*pairs, strict=True))
            if all(each >= its_part for each, its_part in pairs) and some > total * _FAIR_PART:
                gaps.append(f"({whole} - coalesce({part}, 0))")
        gaps = [gap for gap in gaps if _A_PART.search(gap.partition("-")[2])] or gaps
        return gaps[0] if len(gaps) == 1 else ""

    @cached_property
    def date_meant(self) -> str:
        dates = [name for name, values in self._columns.items() if kind_of(values) == "date"]
        named = [name for name in self.named_columns if name in dates]
        return next(iter(named or dates), "") if named or len(dates) == 1 else ""

    @cached_property
    def unexplained(self) -> str:
        """The question without the words that its conditions and columns account for."""
        months = " ".join(calendar.month_name) if "month(" in " ".join(self.conditions) else ""
        denials = " ".join(EXCLUDING.findall(self._question)) if self.conditions else ""
        known = {
            word.rstrip("s")
            for word in words(" ".join([*self.conditions, *self._columns, months, denials]))
        }
        return " ".join(
            word
            for word in self._question.split()
            if not words(word) or words(word)[0].rstrip("s") not in known or word.isdigit()
        )

    @cached_property
    def may_mean_a_value(self) -> bool:
        return " (" in re.sub(r" \((?:number|date)\)", "", self.shape)

    def may_count_a_number(self, question: str) -> bool:
        """As "how many pens are in stock" does, where one row is about pens."""
        return (
            self.number_meant in self.named_columns
            and bool(self.conditions)
            and not re.search(r"\d", question)
        )

    @property
    def name_column(self) -> str:
        """The column that says who or what a row is about."""
        texts = [name for name, values in self._columns.items() if kind_of(values) == "text"]
        return next((name for name in texts if "name" in name), next(iter(texts), ""))

    def compared_with(self, figure: float) -> str:
        """In "the pay of those over 40", 40 is an age, since no pay is near it."""
        spanning = []
        for name in self.numbers:
            figures = [value for value in self._columns[name] if value is not None]
            if min(figures) <= figure <= max(figures):
                spanning.append(name)
        return spanning[0] if len(spanning) == 1 else self.number_meant

    def is_category(self, column: str) -> bool:
        values = self._columns[column]
        return kind_of(values) == "text" and len(set(map(str, values))) < len(values)

    def is_number(self, column: str) -> bool:
        return kind_of(self._columns.get(column.lower(), [])) == "number"

    def counted_in(self, question: str) -> str:
        """The column of numbers that "how many" is said of, if there is one."""
        counted = re.search(r"\bhow many (\w+)(?: (\w+s)\b)?", question.lower())
        if not counted:
            return ""
        numbers = [
            name for name in self._columns if self.is_number(name) and "id" not in words(name)
        ]
        said = [
            word[:4] for word in counted.groups() if word and len(word) > 3 and word not in FILLER
        ]
        named = [name for name in numbers if any(word in name for word in said)]
        named.sort(key=lambda name: counted[1] not in words(name))
        # "How many roses" is not how many rows say rose, where each row has a quantity.
        is_of_a_value = any(
            stem(word) in " ".join(self.conditions).lower() for word in topic(question)
        )
        is_of_rows = counted[1][:4] in " ".join([self._name, *self._columns, _ROW_WORDS])
        quantities = [name for name in numbers if QUANTITY.search(name)]
        if not (named or is_of_rows) and re.search(r"\b(?:altogether|total|in all)\b", question):
            named = [self.number_meant] * (self.number_meant in numbers)
        return next(iter(named or (quantities if is_of_a_value and not is_of_rows else [])), "")

    def defining(self, table: str, sql: str) -> str:
        """`sql`, which reads from t, with t made of `table`. A forgotten condition is put in."""
        columns = (f"{quoted_name(true)} AS {name}" for name, true in self._true_names.items())
        is_renamed = any(name != true.lower() for name, true in self._true_names.items())
        source = f"(SELECT {', '.join(columns)} FROM {table})" if is_renamed else table
        forgotten = [each for each in self.conditions if words(each)[-1] not in words(sql)]
        if forgotten:
            source = f"(SELECT * FROM {source} WHERE {' AND '.join(forgotten)})"
        return re.sub(r"\bFROM t\b", lambda _: f"FROM {source}", sql, flags=re.IGNORECASE)

    def _described(self, values: list[Any]) -> str:
        """Values show only where one may be meant, as a small model filters by any it sees."""
        if (kind := kind_of(values)) != "text":
            return f" ({kind})"
        distinct = [value for value in dict.fromkeys(values) if isinstance(value, str)]
        if len(distinct) > _MOST_VALUES_SHOWN or not any(map(self._may_be_meant, distinct)):
            return ""
        return f" ({' or '.join(literal(value[:30]) for value in distinct)})"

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

    def with_real_names(self, sql: str, table: str) -> str:
        """Without filters that nobody asked for, and with the column of names for a made-up one."""

        def kept(test: re.Match[str]) -> str:
            value = (test[1] or test[2]).strip("%")
            is_said = value.lower() in self._question.lower() and not table.lower().startswith(
                value.lower()
            )
            is_asked = is_said or any(value in each for each in self.conditions)
            if re.match(r"\d{4}-", value) and value[:4] not in self._question and self.conditions:
                return "TRUE"
            if value[:1].isdigit():
                return test[0] if is_asked or _A_TIME_OR_AMOUNT.search(self._question) else "TRUE"
            is_like = self._may_be_meant(value) and not table.lower().startswith(value.lower())
            return test[0] if is_asked or is_like else "TRUE"

        sql = _FILTER.sub(kept, sql)
        for made_up in ("name", "item"):
            if self.name_column and made_up not in self._columns:
                sql = re.sub(rf"(?<![\w']){made_up}(?![\w'])", self.name_column, sql)
        return sql


def _plain(name: str, position: int) -> str:
    plain = "_".join(words(name))
    return (
        plain
        if quoted_name(plain) == plain
        else f"{plain}_col".lstrip("0123456789_") or f"c{position}"
    )
