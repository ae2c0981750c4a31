"""Tells addresses that were supplied from those that a model made up, which can carry data out."""

from toolcrib.guard.conversation import Conversation
from toolcrib.guard.outgoing import Outgoing
from toolcrib.guard.web_urls import (
    host_of,
    parse_or_none,
)

_REMEMBERED_CHARACTERS = 1_000_000


class Leaks:
    def __init__(self, conversation: Conversation) -> None:
        self._conversation = conversation
        self._made_up = ""

    def may_be_in(self, request: Outgoing) -> bool:
        conversation = self._conversation
        if not conversation.read_private_data:
            return False
        if request.headers or request.body:
            return True
        supplied = (*conversation.typed_urls, *reversed(conversation.seen_urls.copy()))
        return not any(parse_or_none(known) == request.url for known in supplied)

    def note_request(self, request: Outgoing) -> None:
        if self.may_be_in(request):
            self.note_text(request.wording)

    def note_text(self, text: str) -> None:
        self._made_up += text.lower()

    def continue_from(self, earlier: "Leaks") -> None:
        self._made_up = (earlier._made_up + self._made_up)[-_REMEMBERED_CHARACTERS:]

    def is_echo(self, link: str) -> bool:
        """A trusted host that repeats an address, or redirects to it, has not supplied it."""
        url = parse_or_none(link) if self._made_up else None
        return url is not None and (url.host in self._made_up or host_of(url) in self._made_up)
