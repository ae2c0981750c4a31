"""Finding text inside files."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass
from functools import partial
from itertools import chain, islice, zip_longest
from typing import Annotated
from unicodedata import normalize

from msgspec import Meta

from toolcrib.core.context import Context
from toolcrib.core.results import Result
from toolcrib.core.tool import Effect, tool
from toolcrib.errors import ToolError
from toolcrib.formats.documents import BLOCK_BYTES, file_text
from toolcrib.guard.reading import Entry
from toolcrib.text.closest import closest, stems_in
from toolcrib.text.patterns import compile_pattern, required_text
from toolcrib.text.ranking import keywords, stem
from toolcrib.text.wording import counted
from toolcrib.tools.files.sweep import Sweep

MAX_MATCHES = 5000
_CLOSEST_SHOWN = 8
_CLOSEST_A_FILE = 5
_MOST_WEIGHED_A_FILE = 50_000
_CHARACTERS_AROUND = 150

Locate = Callable[[str], Iterator[int]]
"""Given some lines, yields where each match starts."""
Keep = Callable[[Iterable["Match"]], Iterable["Match"]]


@dataclass(frozen=True, order=True)
class Match:
    path: str
    line: int
    text: str

    def __str__(self) -> str:
        return f"{self.path}:{self.line}: {self.text}"


@tool(
    Effect.READS,
    keywords="grep look for mention contain containing word phrase occurrences which where",
    examples=[
        ("Which file mentions penguins?", {"text": "penguins"}),
        ("When is my dentist appointment?", {"text": "dentist appointment"}),
    ],
)
def file_search(
    context: Context,
    text: str,
    path: str = ".",
    regex: bool = False,
    *,
    case_sensitive: bool = False,
    ignored: bool = False,
    limit: Annotated[int, Meta(ge=1, le=MAX_MATCHES)] = MAX_MATCHES,
    selected: Sequence[str] = (),
) -> Result:
    """Search all files for words. Use it when no file is named.

    Gives each matching line with its file and number. Where a phrase stands nowhere, gives the
    lines that share most of its words.

    Args:
        text: What to look for.
        path: The file or folder to look in. By default, every root.
        regex: Take `text` as a regular expression.
        case_sensitive: Tell capitals from small letters.
        ignored: Include what git ignores.
        limit: Stop at this many lines.
    """
    from toolcrib.guard.sieve import Sieve

    if not text:
        raise ToolError("text is empty. Give the words to look for.")
    sweep = Sweep(context, path, limit, selected)

    def search(needles: list[str], locate: Locate, keep: Keep = iter) -> list[Match]:
        def look(file: Entry) -> Iterable[Match]:
            return keep(_search_file(context, sweep, locate, file))

        walk = partial(Sieve(needles).candidates, context.files, deadline=sweep.deadline)
        return sorted(sweep.collect(walk, look, ignored=ignored, widen=False)) if needles else []

    if regex:
        matches = search([required_text(text)], _by_regex(text, case_sensitive, sweep))
    else:
        # An accent may be saved as part of its letter, or after it.
        spellings = list({text, normalize("NFC", text), normalize("NFD", text)})
        matches = search(spellings, _by_text(spellings, case_sensitive))
    heading = counted(len(matches), "matching line") + ":"
    exact = bool(matches)
    if not matches and not regex and len(text.split()) > 1:
        stems = [stem(word) for word in keywords(text)]
        loose = search(stems, _by_text(stems, case_sensitive=False), partial(_fullest, stems))
        matches = closest(loose, stems, _CLOSEST_SHOWN)
        heading = "No line has that exact text. The closest:"
    if not matches:
        skipped = "" if ignored or sweep.is_one_file else " What git ignores needs ignored=true."
        heading = f"No file contains {text!r}.{skipped}"
    data = {"exact": exact, "matches": [asdict(match) for match in matches]}
    return Result("\n".join([heading + sweep.note, *map(str, matches)]), data)


def _fullest(stems: list[str], matches: Iterable[Match]) -> list[Match]:
    """A file's best few lines, so that a word on every line of a log crowds out no other file."""
    alike: dict[frozenset[str], list[Match]] = defaultdict(list)
    for match in islice(matches, _MOST_WEIGHED_A_FILE):
        alike[stems_in(match.text, stems)].append(match)
    fullest = sorted(filter(None, alike), key=lambda held: (-len(held), len(alike[held])))
    # One line for each set of words comes before a second line for any.
    in_turn = chain.from_iterable(zip_longest(*(alike[held] for held in fullest)))
    return list(islice(filter(None, in_turn), _CLOSEST_A_FILE))


def _by_text(needles: list[str], case_sensitive: bool) -> Locate:
    def fold(text: str) -> str:
        # This is the one letter whose small form is longer, which would shift every position.
        return text if case_sensitive else text.replace("\u0130", "i").lower()

    def locate(lines: str) -> Iterator[int]:
        lines = fold(lines)
        starts = []
        for needle in map(fold, needles):
            at = lines.find(needle)
            while at >= 0:
                starts.append(at)
                line_end = lines.find("\n", at)
                at = lines.find(needle, line_end + 1) if line_end >= 0 else -1
        return iter(sorted(starts))

    return locate


def _by_regex(expression: str, case_sensitive: bool, sweep: Sweep) -> Locate:
    pattern = compile_pattern(expression, "text", case_sensitive=case_sensitive)
    return lambda lines: (
        match.start() for match in pattern.finditer(lines, timeout=sweep.seconds_left)
    )


def _search_file(context: Context, sweep: Sweep, locate: Locate, file: Entry) -> Iterator[Match]:
    try:
        yield from _matching_lines(file.name, file_text(context.files, file), locate)
    except (ToolError, PermissionError, FileNotFoundError):
        # In a folder, what isn't readable text is passed over.
        if sweep.is_one_file:
            raise


def _matching_lines(name: str, blocks: Iterable[str], locate: Locate) -> Iterator[Match]:
    number, reported, uncounted = 1, 0, ""
    for lines in _whole_lines(blocks):
        # Counted only when another block follows, which most files never have.
        number += uncounted.count("\n")
        counted_to = 0
        for at in locate(lines):
            number += lines.count("\n", counted_to, at)
            counted_to = at
            if number != reported and at < len(lines):
                reported = number
                yield Match(name, number, _line_around(lines, at))
        uncounted = lines[counted_to:]


def _whole_lines(blocks: Iterable[str]) -> Iterator[str]:
    """Blocks that end where a line ends, so that no match is split between two."""
    rest = ""
    for block in blocks:
        text = rest + block
        end = text.rfind("\n") + 1
        if end:
            yield text[:end]
        elif len(text) > BLOCK_BYTES:
            yield text
            end = len(text) - 4096  # An endless line is searched in overlapping stretches.
        rest = text[end:]
    if rest:
        yield rest


def _line_around(lines: str, at: int) -> str:
    before = lines[max(at - _CHARACTERS_AROUND, 0) : at].rpartition("\n")[2]
    after = lines[at : at + _CHARACTERS_AROUND].partition("\n")[0]
    start = "…" * (len(before) == _CHARACTERS_AROUND)
    end = "…" * (len(after) == _CHARACTERS_AROUND)
    return (start + before + after + end).strip()
