"""What is saved about an extension: enough to list and find its tools without running anything."""

import re
from pathlib import Path
from typing import Any, Literal

from msgspec import Struct

from toolcrib.core.tool import Effect

ExtensionKind = Literal["python", "skill", "mcp", "api"]
FOLDER = "extensions"
MAX_TOOLS = 5000
LONGEST_NAME = 64
"""Hosts and model servers refuse a longer name for a tool."""


class Offer(Struct, frozen=True, omit_defaults=True):
    """One tool."""

    name: str
    target: str
    """What the extension itself calls it."""
    description: str
    schema: dict[str, Any]
    effect: Effect
    keywords: str = ""
    examples: dict[str, dict[str, Any]] = {}
    verbatim: bool = False
    triggers: tuple[str, ...] | None = None
    """Only a BaseAgent has these."""


class Extension(Struct, frozen=True, omit_defaults=True):
    name: str
    kind: ExtensionKind
    source: str
    offers: tuple[Offer, ...] = ()
    hosts: tuple[str, ...] = ()
    readable: tuple[str, ...] = ()
    writable: tuple[str, ...] = ()
    trusted: bool = False
    timeout: float = 60
    setup: dict[str, Any] = {}
    """The kind's own settings. They may hold keys, so they are never shown."""
    added_at: float = 0
    edition: str = ""
    """New each time that it is added, so that a running process loads it anew."""

    def files(self, home: Path) -> Path:
        """This edition's own copy of its code."""
        return home / FOLDER / self.name / self.edition

    def storage(self, home: Path) -> Path:
        """For its data, which outlasts an edition."""
        return home / FOLDER / self.name / "storage"

    def scope(self, what: str) -> str:
        """What an "always" remembers. Such grants go when the extension does."""
        return f"extension {self.name}: {what}"


def plain_name(text: str) -> str:
    """Fit for a tool and for a folder. Lower case, as the owner's rules for tools are."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", "_", text)
    return re.sub(r"[^a-z0-9_-]+", "_", spaced.lower()).strip("_-")[:LONGEST_NAME] or "unnamed"
