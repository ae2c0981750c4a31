"""How a door follows a request while the loop works on it."""

from typing import Any

from toolcrib.core.results import Outcome
from toolcrib.errors import ModelError


class Stopped(ModelError):
    """Raised by a listener whose reader has gone, to end the request."""


class Listener:
    """Hears everything and does nothing. A door overrides what it shows."""

    def text(self, piece: str) -> None:
        """More of the answer. Also called with nothing, as a chance to stop."""

    def tool_started(self, name: str, arguments: dict[str, Any]) -> None:
        """Called before the tool has any effect."""

    def tool_finished(self, outcome: Outcome) -> None:
        """Called for failures and refusals too."""

    def notice(self, text: str) -> None:
        """Progress that is no part of the answer."""
