"""The lines, pages and passages of file_read."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

from toolcrib.core.results import Result
from toolcrib.errors import ToolError
from toolcrib.formats.documents import opened, text_as
from toolcrib.formats.kinds import Kind
from toolcrib.guard.reading import Entry, Reader
from toolcrib.store.text_cache import HASHED_BYTES
from toolcrib.text.excerpts import Excerpt, count_lines, excerpt
from toolcrib.text.passages import NOTHING_FOUND, best_passages
from toolcrib.text.places import places
from toolcrib.text.wording import byte_size, counted, listed

if TYPE_CHECKING:
    from toolcrib.formats.large_text import LargeText

# Lines up to here are reached sooner by reading than by mapping the file.
_EARLY_LINES = 100_000


@dataclass
class Reading:
    files: Reader
    file: Entry
    kind: Kind
    encoding: str | None
    budget: int
    repeated: str = ""
    """Arguments that the next call needs too, with a leading space."""

    def part(self, offset: int, column: int = 1, length: int = 0) -> Excerpt:
        """The end of a large file is numbered from the end, which takes no counting."""
        if offset < 0 and self._large and (end := self._large.last_lines(-offset)):
            return replace(excerpt([end], 1, column, length, self.budget), line=offset)
        if offset > 1:
            self._extract_all()
        line = max(self._line_count() + offset + 1 if offset < 0 else offset, 1)
        blocks, first = self._blocks(), 1
        if self._large and line > _EARLY_LINES:
            blocks, first = self._large.near(line)
        part = excerpt(blocks, line - first + 1, column, length, self.budget)
        if not part.text and (lines := self._line_count()):
            where = f"line {line}" if line > lines else "that column"
            raise ToolError(
                f"{self.file.name} ends before {where}: it has {counted(lines, 'line')}."
            )
        return replace(part, line=line)

    def page(self, name: str) -> Excerpt:
        """One page, slide or sheet: by its name, or else by its number."""
        self._extract_all()
        wanted = name.strip().casefold()
        found: list[tuple[str, int]] = []
        at = None
        for place, line in places(self._blocks()):
            found.append((place, line))
            if at is not None:
                break
            if wanted in (place.casefold(), place.casefold().partition(" ")[2]):
                at = len(found) - 1
        if at is None and wanted.isdecimal() and len(wanted) < 10 and 0 < int(wanted) <= len(found):
            at = int(wanted) - 1
        if at is None:
            names = [place for place, _ in found]
            has = f"It has {listed(names)}." if names else "It has none: use offset for lines."
            raise ToolError(f"{self.file.name} has no page {name[:60]!r}. {has}")
        line = found[at][1]
        return self.part(line, length=found[at + 1][1] - line if at + 1 < len(found) else 0)

    def answer(self, question: str, start: Excerpt) -> Result:
        if self._large:
            passages = self._large.passages(question, self.budget)
        else:
            passages = best_passages(self._blocks(), question, self.budget)
        if passages and self.repeated:
            passages += f"\n[These lines are those of{self.repeated}]"
        text = passages or f"{NOTHING_FOUND}\n{self._with_note(start)}"
        return Result(text, {**self.facts, "complete": False})

    def result(self, part: Excerpt) -> Result:
        if not part.text:
            state = "has no text" if self.facts["size"] else "is empty"
            return Result(f"{self.file.name} {state}.", {**self.facts, "complete": True})
        complete = part.line == 1 and part.column == 1 and not part.more_follows
        lines = {"first_line": part.line, "last_line": part.last_line, "complete": complete}
        return Result(part.text if complete else self._with_note(part), self.facts | lines)

    @cached_property
    def start(self) -> Excerpt:
        return self.part(1)

    @cached_property
    def facts(self) -> dict[str, Any]:
        return {"path": self.file.name, "size": self.file.path.stat().st_size}

    @cached_property
    def _large(self) -> "LargeText | None":
        if self.kind is not Kind.TEXT or self.facts["size"] <= HASHED_BYTES:
            return None
        from toolcrib.formats.large_text import LargeText

        return LargeText(self.files, self.file, self.encoding)

    def _blocks(self) -> Iterator[str]:
        return text_as(self.files, self.file, self.kind, self.encoding)

    def _extract_all(self) -> None:
        """Only a whole text is cached, and whoever reads past the start is likely to go on."""
        if self.kind not in (Kind.TEXT, Kind.WORKBOOK, Kind.EMAIL):
            self._line_count()

    def _line_count(self) -> int:
        return self._large.line_count() if self._large else count_lines(self._blocks())

    def _with_note(self, part: Excerpt) -> str:
        note = f"Lines {part.line}{'-' if part.line > 0 else ' to '}{part.last_line}"
        has_places = self.kind is not Kind.TEXT and part.line > 1
        if has_places and (earlier := list(places(self._blocks(), part.line))):
            note += f", from {earlier[-1][0]}" + "," * part.more_follows
        if part.more_follows:
            note += f" of {self._extent()}. More: {part.continuation}{self.repeated}"
        else:
            note += ", the end of the file"
        return part.text.removesuffix("\n") + f"\n[{note}]"

    def _extent(self) -> str:
        if self.kind is not Kind.PDF:
            return f"a {byte_size(self.facts['size'])} file"
        from toolcrib.formats.pdf import page_count

        with opened(self.files, self.file) as stream:
            return f"a PDF of {counted(page_count(stream), 'page')}"
