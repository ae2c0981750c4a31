"""A bounded pass over everything below a path, for the tools that look for something."""

import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TypeVar

from toolcrib.core.context import Context
from toolcrib.guard.reading import Entry

# Some hosts give up on a call after 30 s.
MAX_SECONDS = 20

Found = TypeVar("Found")
Walk = Callable[[Entry, bool], Iterable[Entry]]
"""Given a folder and whether to include what git ignores, yields what is worth a look."""


class Sweep:
    def __init__(
        self, context: Context, path: str, limit: int, selected: Sequence[str] = ()
    ) -> None:
        names = selected or (context.settings.roots if path == "." else [path])
        self.note = ""
        """Says why the sweep stopped early, with a leading space."""
        self._places = [context.files.locate(name) for name in names]
        self._limit = limit
        self.deadline = time.monotonic() + MAX_SECONDS

    @property
    def seconds_left(self) -> float:
        return max(self.deadline - time.monotonic(), 0.001)

    @property
    def is_one_file(self) -> bool:
        return len(self._places) == 1 and not self._places[0].path.is_dir()

    def collect(
        self,
        walk: Walk,
        look: Callable[[Entry], Iterable[Found]],
        *,
        ignored: bool,
        widen: bool = True,
    ) -> list[Found]:
        """With `widen`, what git ignores is looked at too if nothing else gives anything."""
        found: list[Found] = []
        seen: set[str] = set()
        try:
            for with_ignored in [False, True] if widen and not ignored else [ignored]:
                for entry in self._entries(walk, with_ignored):
                    if entry.name not in seen:
                        seen.add(entry.name)
                        self._gather(look(entry), found)
                if found:
                    break
        except TimeoutError:
            self.note = f" (Stopped after {MAX_SECONDS} s; name a smaller folder.)"
        except OverflowError:
            self.note = f" (Stopped at {self._limit:,}; there are more.)"
        return found

    def _gather(self, items: Iterable[Found], found: list[Found]) -> None:
        if time.monotonic() > self.deadline:
            raise TimeoutError
        for item in items:
            if len(found) == self._limit:
                raise OverflowError
            found.append(item)

    def _entries(self, walk: Walk, ignored: bool) -> Iterator[Entry]:
        for place in self._places:
            yield from walk(place, ignored) if place.path.is_dir() else [place]
