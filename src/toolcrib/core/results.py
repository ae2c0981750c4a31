"""What tools return, and what doors receive."""

from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class Image:
    content: bytes
    media_type: str


@dataclass(frozen=True)
class Result:
    text: str
    """Compact and plain, for a model."""
    data: dict[str, Any] = field(default_factory=dict)
    """For programs."""
    ok: bool = True
    """False for a failure that still has output and changes to report, such as a command's."""
    images: tuple[Image, ...] = ()
    """For hosts that show images to their model. The text must do without them."""


@dataclass(frozen=True)
class Forward:
    """Run this tool instead, with all of its own checks."""

    name: str
    arguments: dict[str, Any]


@dataclass(frozen=True)
class Outcome:
    tool: str
    arguments: dict[str, Any]
    ok: bool
    text: str
    data: dict[str, Any] = field(default_factory=dict)
    change: int | None = None
    """Its number in the journal, if anything was changed."""
    approval: int | None = None
    """Its number in the queue, if it waits for the owner."""
    refused: bool = False
    """The guard or the owner said no, so trying other arguments is pointless."""
    images: tuple[Image, ...] = ()
    reminder: str = ""
    """For the model, beside the result and never as a part of it."""
