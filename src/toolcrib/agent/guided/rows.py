"""New and changed rows of a CSV file, with each value in its own column."""

import csv
import io
import re
from dataclasses import dataclass

from toolcrib.agent.guided.copying import span_schema
from toolcrib.agent.guided.evidence import lines_of
from toolcrib.agent.guided.step import Step
from toolcrib.formats.tables.writing import inert
from toolcrib.text.ranking import FILLER, words

_ROWS_SAMPLED = 50
_MOST_COLUMNS_FILLED = 8
_FIGURE = re.compile(r"-?\d+(?:\.\d+)?")
_NEW_VALUE = re.compile(r".*\b(?:to|as|is now|should be) \W?(.+?)['\"]?(?: now| instead)?\.?")


@dataclass(frozen=True)
class Sheet:
    separator: str
    columns: list[str]
    rows: list[list[str]]

    @classmethod
    def of(cls, step: Step, path: str) -> "Sheet | None":
        """None for anything but a table with its header on the first line."""
        if not path.lower().endswith((".csv", ".tsv")):
            return None
        outcome = step.run("file_read", path=path, length=_ROWS_SAMPLED)
        lines = lines_of(outcome.text) if outcome.ok else []
        separator = max(",;\t", key="".join(lines[:1]).count)
        columns, *rows = list(csv.reader(lines, delimiter=separator)) or [[]]
        rows = [row for row in rows if len(row) == len(columns)]
        return cls(separator, columns, rows) if len(columns) > 1 else None

    def new_row(self, step: Step, text: str) -> str:
        parts = self._cells(text) if self.separator in text else text.split(", ")
        if len(parts) != len(self.columns):
            parts = self._sorted_by_model(step, text) or parts
        if len(parts) != len(self.columns):
            return text
        return self._line([inert(self._bare(part, at)) for at, part in enumerate(parts)])

    def changed_row(self, wish: str, line: str) -> str | None:
        """The column is the one that is named, or the one that has the new value already."""
        cells, new = self._cells(line), _NEW_VALUE.fullmatch(wish)
        if not new or len(cells) != len(self.columns):
            return None
        said = {word.rstrip("s") for word in words(wish[: new.start(1)])} - FILLER
        places = range(len(cells))
        named = [
            at for at in places if said & {word.rstrip("s") for word in words(self.columns[at])}
        ]
        known = [at for at in places if any(row[at].lower() == new[1].lower() for row in self.rows)]
        # A column whose cell is said as well only tells which row is meant.
        named = [at for at in named if not set(words(cells[at])) <= said]
        meant = [at for at in named if at in known] or named or known
        if len(meant) != 1:
            return None
        cells[meant[0]] = inert(self._bare(new[1], meant[0]))
        return self._line(cells)

    def _bare(self, part: str, at: int) -> str:
        """Without its column's name or a unit, and spelled as the other rows spell it."""
        others = [row[at] for row in self.rows if row[at]]
        figures = _FIGURE.findall(re.sub(r"(?<=\d),(?=\d{3}\b)", "", part))
        if others and all(map(_FIGURE.fullmatch, others)) and len(figures) == 1:
            return str(figures[0])
        label = "|".join(map(re.escape, words(self.columns[at]))) or "$^"
        bare = re.sub(rf"^(?:(?:{label})(?: is)?:? )+", "", part.strip(), flags=re.IGNORECASE)
        return next((other for other in others if other.lower() == bare.lower()), bare)

    def _sorted_by_model(self, step: Step, text: str) -> list[str]:
        if len(set(self.columns)) != len(self.columns) or len(self.columns) > _MOST_COLUMNS_FILLED:
            return []
        choices = span_schema(text.split(", "))
        choices |= {"enum": [*choices["enum"], ""]} if "enum" in choices else {}
        schema = {"properties": dict.fromkeys(self.columns, choices), "required": self.columns}
        examples = [
            (" ".join(reversed(row)), dict(zip(self.columns, row, strict=True)))
            for row in self.rows[:2]
        ]
        chosen = step.turn.choose("Give each field's value.", examples, text, schema, 300)
        cells = [str(chosen.get(column, "")) for column in self.columns]
        return cells if sum(map(len, cells)) <= len(text) else []

    def _cells(self, line: str) -> list[str]:
        return next(csv.reader([line], delimiter=self.separator))

    def _line(self, cells: list[str]) -> str:
        line = io.StringIO()
        csv.writer(line, delimiter=self.separator, lineterminator="").writerow(cells)
        return line.getvalue()
