"""The three kinds of item. The types state the limits, which every write is checked against."""

from dataclasses import dataclass
from typing import Annotated, ClassVar, Literal

from msgspec import Meta

EVERYWHERE = ""
"""The root of an item that every workspace sees."""

MAX_TEXT = 4000
MAX_OUTPUT = 1_000_000
MAX_STEPS = 200

Text = Annotated[str, Meta(min_length=1, max_length=MAX_TEXT)]
Tag = Annotated[str, Meta(min_length=1, max_length=60)]
Status = Literal["pending", "running", "blocked", "done", "cancelled"]


@dataclass(frozen=True, kw_only=True)
class Item:
    kind: ClassVar[str]
    plural: ClassVar[str]

    text: Text
    id: int = 0
    root: str = EVERYWHERE
    at: Annotated[float, Meta(ge=0, le=1e10)] = 0
    """When it was last changed, in seconds since 1970."""


@dataclass(frozen=True, kw_only=True)
class Memory(Item):
    kind, plural = "memory", "memories"

    tags: Annotated[tuple[Tag, ...], Meta(max_length=20)] = ()


@dataclass(frozen=True, kw_only=True)
class Todo(Item):
    kind, plural = "todo", "todos"

    done: bool = False


@dataclass(frozen=True)
class Step:
    text: Text
    status: Status = "pending"


@dataclass(frozen=True, kw_only=True)
class Task(Item):
    kind, plural = "task", "tasks"

    status: Status = "pending"
    steps: Annotated[tuple[Step, ...], Meta(max_length=MAX_STEPS)] = ()
    output: Annotated[str, Meta(max_length=MAX_OUTPUT)] = ""

    @property
    def is_open(self) -> bool:
        return self.status not in ("done", "cancelled")

    @property
    def next_step(self) -> int | None:
        """The number, from 1, of the first step that is neither done nor cancelled."""
        numbered = enumerate(self.steps, 1)
        return next((n for n, step in numbered if step.status not in ("done", "cancelled")), None)


KINDS: tuple[type[Item], ...] = (Memory, Todo, Task)
