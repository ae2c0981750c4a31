"""The one item that a number or a few words mean."""

import re
from collections.abc import Sequence

from toolcrib.core.context import Context
from toolcrib.errors import ToolError
from toolcrib.store.kept.items import MAX_TEXT
from toolcrib.store.kept.shelf import Shelf, T
from toolcrib.text.ranking import FILLER, keywords, spaced, words
from toolcrib.text.tokens import shorten
from toolcrib.tools.memory.searching import search

_SURE_SCORE = 0.6
_SURE_LEAD = 0.2
_DETAIL = re.compile(r"\d+(?:[.:]\d+)*|[a-z][+#]+")


def number_in(text: str) -> int | None:
    found = re.fullmatch(r"#?([0-9]{1,12})", text.strip())
    return int(found[1]) if found else None


def choose(context: Context, shelf: Shelf[T], wanted: str, among: Sequence[T] = ()) -> T:
    """It refuses to guess between close matches. `among` is looked at first."""
    if (number := number_in(wanted)) is not None:
        return shelf.get(number)
    if len(wanted) > MAX_TEXT:
        raise ToolError(f"Name the {shelf.type.kind} by its number or a few of its words.")
    items, wanted_words = shelf.all(), words(wanted)
    for candidates in (among, items):
        group = [item for item in candidates if _details_agree(wanted, item)]
        same = [item for item in group if words(item.text) == wanted_words]
        if len(holding := same or _holding_every_word(wanted, group)) == 1:
            return holding[0]
        if holding:
            raise _unsure(f"Several {shelf.type.plural} match", holding)
    found = search(wanted, shelf, context.settings)
    best, second, *_ = [score for _item, score in found] + [0, 0]
    if best >= _SURE_SCORE and best - second >= _SURE_LEAD and _details_agree(wanted, found[0][0]):
        return found[0][0]
    if found:
        raise _unsure(f"No {shelf.type.kind} clearly matches", [item for item, _score in found])
    raise ToolError(f"No {shelf.type.kind} matches {wanted[:100]!r}. Nothing was changed.")


def _holding_every_word(wanted: str, items: Sequence[T]) -> list[T]:
    needed = set(keywords(wanted)) - FILLER
    return [item for item in items if needed and needed <= set(words(spaced(item.text)))]


def _details_agree(wanted: str, item: T) -> bool:
    """An embedding hardly tells "invoice 12" from "invoice 13", nor words "C#" from "C++"."""
    return set(_DETAIL.findall(wanted.lower())) <= set(_DETAIL.findall(item.text.lower()))


def _unsure(cause: str, items: Sequence[T]) -> ToolError:
    lines = [f"#{item.id} {shorten(item.text, 40)}" for item in items[:5]]
    return ToolError("\n".join([f"{cause}, so nothing was changed. Give its number:", *lines]))
