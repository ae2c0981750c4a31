"""What one conversation has been told and has seen, which decides what it may do next."""

import secrets
from collections import deque
from dataclasses import dataclass, field
from pathlib import Path

from toolcrib.settings import Style

REMEMBERED_LINKS = 10_000


@dataclass
class Preferences:
    """What a model chose for its own conversation. None of it changes what is allowed."""

    profile: str | None = None
    requested_tools: tuple[str, ...] = ()
    style: Style | None = None
    spare_next_result: bool = False


@dataclass
class Conversation:
    """One chat, one stdio process, or one token until it idles."""

    id: str = field(default_factory=lambda: secrets.token_hex(6))
    consented_paths: set[Path] = field(default_factory=set)
    """Typed by the owner at the terminal: readable wherever they are."""
    mentioned_paths: set[Path] = field(default_factory=set)
    """Typed in a chat message: outside the roots, the owner is asked."""
    typed_urls: set[str] = field(default_factory=set)
    seen_urls: deque[str] = field(default_factory=lambda: deque(maxlen=REMEMBERED_LINKS))
    """Links that fetched pages supplied."""
    own_spills: set[Path] = field(default_factory=set)
    read_private_data: bool = False
    preferences: Preferences = field(default_factory=Preferences)
