"""What every kind of database gives back, and the limits that they share."""

import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Protocol

from toolcrib.errors import Refused, ToolError

BATCH_ROWS = 1000


@dataclass(frozen=True)
class Answer:
    columns: list[str]
    rows: Iterator[Sequence[Any]]
    notes: list[str] = field(default_factory=list)
    to_parquet: Callable[[Path], int] | None = None
    """Where the engine can write that itself, with exact types."""


class BadQuery(ToolError):
    """The database did not understand a query, perhaps for a wrong name."""


class Connection(Protocol):
    columns_sql: str
    """Lists every column as its table, its name and its type."""
    quote: str
    """What goes around a name."""
    minds_case: bool
    """Whether a name with capitals has to be quoted."""

    def query(self, sql: str) -> Answer: ...
    def close(self) -> None: ...


def not_one_query() -> Refused:
    return Refused("Refused: this is read-only. Give one SELECT; data_export saves its result.")


def beyond_the_tables(word: str) -> Refused:
    return Refused(f"Refused: {word} reaches beyond the database's tables.")


def too_slow(seconds: int) -> ToolError:
    return ToolError(
        f"The query was stopped after {seconds} s. Narrow it, or have the owner raise the setting "
        "query_timeout."
    )


@contextmanager
def time_limit(seconds: float, interrupt: Callable[[], object]) -> Iterator[None]:
    done = threading.Event()

    def watch() -> None:
        # An interrupt that falls between two statements is lost, so it is repeated.
        pause = seconds
        while not done.wait(pause):
            interrupt()
            pause = 0.05

    watcher = threading.Thread(target=watch, daemon=True)
    watcher.start()
    try:
        yield
    finally:
        done.set()
        watcher.join()
