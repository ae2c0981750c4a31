"""Each conversation's browser, kept between calls. A browser ends when this process does."""

from __future__ import annotations

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from toolcrib.core.context import Context
from toolcrib.errors import ToolError

if TYPE_CHECKING:
    from toolcrib.tools.browser.window import Window

MAX_WINDOWS = 4
IDLE_SECONDS = 15 * 60


@dataclass
class _Slot:
    lock: threading.Lock = field(default_factory=threading.Lock)
    window: Window | None = None
    timer: threading.Timer | None = None


_slots: dict[str, _Slot] = {}
_lock = threading.Lock()


@contextmanager
def window_of(context: Context, *, start: bool = False) -> Iterator[Window]:
    """The conversation's window, for one call at a time."""
    from toolcrib.tools.browser.window import Window

    key = context.web.conversation.id
    slot = _slot_for(key, start)
    with slot.lock:
        if slot.timer:
            slot.timer.cancel()
        slot.timer = threading.Timer(IDLE_SECONDS, close_window, [key])
        slot.timer.daemon = True
        slot.timer.start()
        if slot.window and not slot.window.is_alive:
            slot.window.close()
            slot.window = None
        if slot.window is None:
            if not start:
                raise _no_page()
            slot.window = Window(context)
        elif slot.window.context is not context:
            context.web.continue_from(slot.window.context.web)
            slot.window.context = context
        yield slot.window


def close_window(key: str) -> None:
    with _lock:
        slot = _slots.pop(key, None)
    if slot is None:
        return
    with slot.lock:
        if slot.timer:
            slot.timer.cancel()
        if slot.window:
            slot.window.close()
            slot.window = None


def _slot_for(key: str, start: bool) -> _Slot:
    with _lock:
        if not (start or key in _slots):
            raise _no_page()
        slot = _slots[key] = _slots.pop(key, _Slot())
        longest_unused = list(_slots)[:-MAX_WINDOWS]
    for other in longest_unused:
        close_window(other)
    return slot


def _no_page() -> ToolError:
    return ToolError(
        "No page is open. Use browser_open first; a page lasts for one conversation, "
        "and so not from one `toolcrib call` to the next."
    )
