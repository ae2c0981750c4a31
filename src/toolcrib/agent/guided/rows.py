"""New and changed rows of a CSV file, with each value in its own column."""

import csv
import io
import re
from collections import Counter
from dataclasses import dataclass

from toolcrib.agent.guided.copying import span_schema
from toolcrib.agent.guided.evidence import lines_of
from toolcrib.agent.guided.grammar import topic
from toolcrib.agent.guided.hints import telling_words
from toolcrib.agent.guided.numbers import plain_figures
from toolcrib.agent.guided.step import Step
from toolcrib.agent.turn import GiveUp
from toolcrib.formats.tables.writing import inert
from toolcrib.text.ranking import stem, words

_ROWS_SAMPLED = 50
_MOST_COLUMNS_FILLED = 8
_FIGURE = re.compile(r"-?\d+(?:\.\d+)?")
_NEW_VALUE = re.compile(
    r"(?P<row>.*?)(?: from (?P<old>\S+))? (?:to|as|is now|should be) "
    r"['\"]?(?P<new>(?:(?!\. | to ).)+?)"
    r"['\"]?(?: now| instead)?(?:\.?$|\. )"
)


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
        is_whole = len(parts) == len(self.columns)
        parts = self._by_label(parts) if is_whole else self._sorted_by_model(step, text)
        line = self._line([self._bare(part, at) for at, part in enumerate(parts)])
        if not self.fits(line) or sum(map(bool, parts)) < 2:
            raise GiveUp(f"Nothing was written: give the row as {', '.join(self.columns)}.")
        return line

    def changed_rows(self, wish: str, lines: list[str]) -> dict[str, str]:
        """Each old line with its new one. Empty unless it is plain which column is meant."""
        if not (change := _NEW_VALUE.match(wish)):
            return {}
        changed = {}
        for line in self.lines_meant(change["row"], lines):
            cells = self._cells(line)
            if (at := self._column_meant(change["row"], change["new"], cells)) is None:
                return {}
            if change["old"] and change["old"].lower() != cells[at].lower():
                raise GiveUp(f"Nothing was changed: that row has {cells[at]}, not {change['old']}.")
            cells[at] = self._bare(change["new"], at)
            changed[line] = self._line(cells)
        return changed

    def lines_meant(self, wish: str, lines: list[str]) -> list[str]:
        said = [stem(word) for word in topic(wish)]
        rows = [line for line in lines if self._cells(line) != self.columns and self.fits(line)]
        held = [{*map(stem, words(line))} & {*said} for line in rows]
        rows_with = Counter(word for found in held for word in found)
        # A word that one row has says more than one that many have.
        scores = [sum(1 / rows_with[word] for word in sorted(found)) for found in held]
        return [line for line, score in zip(rows, scores, strict=True) if 0 < score == max(scores)]

    def fits(self, line: str) -> bool:
        """It has every column, and numbers where the other rows have them."""
        cells = self._cells(line)
        return len(cells) == len(self.columns) and all(
            not cell or _FIGURE.fullmatch(cell) or not self._has_figures(at)
            for at, cell in enumerate(cells)
        )

    def _column_meant(self, said: str, new: str, cells: list[str]) -> int | None:
        """The one that is named, or the one that has the new value already."""
        spoken, places = set(telling_words(said)), range(len(cells))
        named = [at for at in places if spoken & set(telling_words(self.columns[at]))]
        # A column whose cell is said as well only tells which row is meant.
        named = [at for at in named if not set(telling_words(cells[at])) <= spoken or not cells[at]]
        named = [at for at in named if _FIGURE.search(new) or not self._has_figures(at)]
        known = [at for at in places if any(row[at].lower() == new.lower() for row in self.rows)]
        meant = [at for at in named if at in known] or named or known
        return meant[0] if len(meant) == 1 else None

    def _by_label(self, parts: list[str]) -> list[str]:
        """A part such as "price 8" goes to its column, and the others fill the rest in order."""
        labelled: dict[int, str] = {}
        for at, column in enumerate(self.columns):
            label = rf"\s*{re.escape(column)}:? \S"
            if found := [part for part in parts if re.match(label, part, re.IGNORECASE)]:
                labelled[at] = found[0]
        others = iter([part for part in parts if part not in labelled.values()])
        return [labelled.get(at) or next(others, "") for at in range(len(parts))]

    def _has_figures(self, at: int) -> bool:
        cells = [row[at] for row in self.rows if row[at]]
        return bool(cells) and all(map(_FIGURE.fullmatch, cells))

    def _bare(self, part: str, at: int) -> str:
        """Without its column's name or a unit, and spelled as the other rows spell it."""
        figures = _FIGURE.findall(plain_figures(part))
        if self._has_figures(at) and len(figures) == 1:
            return str(figures[0])
        label = "|".join(map(re.escape, words(self.columns[at]))) or "$^"
        bare = re.sub(rf"^(?:(?:{label})(?: is)?:? )+", "", part.strip(), flags=re.IGNORECASE)
        return next((row[at] for row in self.rows if row[at].lower() == bare.lower()), inert(bare))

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
        return next(csv.reader([line], delimiter=self.separator), [])

    def _line(self, cells: list[str]) -> str:
        line = io.StringIO()
        csv.writer(line, delimiter=self.separator, lineterminator="").writerow(cells)
        return line.getvalue()
