"""What every search source is asked, and what it gives."""

from collections.abc import Callable
from dataclasses import dataclass

from toolcrib.tools.web.service import Api, Service


@dataclass(frozen=True)
class Query:
    text: str
    count: int
    page: int
    images: bool = False

    @property
    def start(self) -> int:
        """How many results come before this page."""
        return (self.page - 1) * self.count


@dataclass(frozen=True)
class Hit:
    title: str
    url: str
    snippet: str = ""
    image: str = ""
    """The picture itself; `url` is the page that shows it."""


@dataclass(frozen=True)
class Source:
    api: Api
    search: Callable[[Service, Query], list[Hit]]


def from_own_pages(query: Query, next_page: Callable[[int, int], list[Hit]]) -> list[Hit]:
    """For a source that sets its own page size. `next_page` gets its number and the hits so far."""
    found: dict[tuple[str, str], Hit] = {}
    number = 0
    while len(found) < query.start + query.count and number < 10:
        number, before = number + 1, len(found)
        found |= {(hit.url, hit.image): hit for hit in next_page(number, before)}
        if len(found) == before:
            break
    return list(found.values())[query.start : query.start + query.count]
