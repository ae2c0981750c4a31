"""Chats, and the pictures that their answers name."""

import os
from collections.abc import Iterator
from itertools import product
from pathlib import Path
from typing import Annotated, Any
from urllib.parse import unquote

from msgspec import Meta

from toolcrib.doors.console.action import Number
from toolcrib.doors.console.chat import Chat
from toolcrib.doors.console.desk import Desk
from toolcrib.doors.console.views import data_url
from toolcrib.errors import ToolError
from toolcrib.guard.approvals import Answer
from toolcrib.guard.workspace import Workspace
from toolcrib.text.wording import byte_size

MAX_CHATS = 50
MAX_RUNNING = 8
MAX_PICTURE_BYTES = 10_000_000
# Not SVG, which can hold scripts.
_PICTURES = {".png": "png", ".jpg": "jpeg", ".jpeg": "jpeg", ".gif": "gif", ".webp": "webp"}


def chats(desk: Desk) -> list[dict[str, str]]:
    return [{"id": name, "title": chat.title} for name, chat in list(desk.chats.items())[::-1]]


def chat_send(
    desk: Desk, text: Annotated[str, Meta(pattern=r"\S", max_length=1_000_000)], chat: str = ""
) -> str:
    """With no `chat`, a new one. Returns which it was."""
    idle = [name for name, each in list(desk.chats.items()) if not each.is_busy]
    if len(desk.chats) - len(idle) >= MAX_RUNNING:
        raise ToolError(f"{MAX_RUNNING} chats are working already. Wait for one, or stop it.")
    current = _chat(desk, chat) if chat else Chat(desk.runtime, text)
    if not chat and len(desk.chats) >= MAX_CHATS:
        desk.chats.pop(idle[0], None)
    current.send(desk.runtime, text.strip())
    desk.chats[current.conversation.id] = current
    return current.conversation.id


def chat_events(desk: Desk, chat: str, after: Number = 0) -> list[dict[str, Any]]:
    """Returns once there are some, or after a while."""
    events = _chat(desk, chat).events
    desk.wait_for(lambda: len(events) > after, 0.03)
    return events[after:]


def chat_answer(desk: Desk, chat: str, event: Number, answer: Answer) -> None:
    _chat(desk, chat).reply(event, answer)


def chat_stop(desk: Desk, chat: str) -> None:
    _chat(desk, chat).stop()


def picture(desk: Desk, path: str) -> str:
    file = next(_pictures_named(desk.runtime.workspace, path.removeprefix("file://")), None)
    if file is None:
        raise ToolError("That is not a picture in the workspace.")
    if file.stat().st_size > MAX_PICTURE_BYTES:
        raise ToolError(f"That picture is over {byte_size(MAX_PICTURE_BYTES)}.")
    return data_url(f"image/{_PICTURES[file.suffix.lower()]}", file.read_bytes())


def _pictures_named(workspace: Workspace, name: str) -> Iterator[Path]:
    for spelling, root in product((name, unquote(name)), workspace.roots):
        named = Path(os.path.abspath(root / spelling))
        # A model chose the name, and on Windows even a look at //host/share contacts that host.
        if workspace.root_of(named) and os.path.isfile(named):
            file = named.resolve()
            is_inside = workspace.root_of(file) and not workspace.is_state(file)
            if is_inside and file.suffix.lower() in _PICTURES:
                yield file


def _chat(desk: Desk, name: str) -> Chat:
    if (chat := desk.chats.get(name)) is None:
        raise ToolError("That chat is gone: chats last until the server stops.")
    return chat


ACTIONS = (chats, chat_send, chat_events, chat_answer, chat_stop, picture)
