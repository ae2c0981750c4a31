"""All that a tool can reach. Each way out has its checks built in, so none can be forgotten."""

from __future__ import annotations

from collections.abc import Collection
from contextlib import ExitStack
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from toolcrib.core.runtime import Session
from toolcrib.errors import ToolError
from toolcrib.guard.permit import Permit
from toolcrib.guard.policy import Kind, Need
from toolcrib.guard.reading import Reader
from toolcrib.guard.writing import Writer

if TYPE_CHECKING:
    from toolcrib.core.finding import Finder
    from toolcrib.core.tool import Tool
    from toolcrib.guard.commands.runner import Commands
    from toolcrib.guard.network import Web
    from toolcrib.models.messages import Asks


class Context:
    def __init__(
        self,
        session: Session,
        approved: Collection[str],
        waived: Collection[Kind] = (),
        *,
        to_the_end: bool = False,
    ) -> None:
        runtime = session.runtime
        self.to_the_end = to_the_end
        """The caller waits however long it takes, and wants whole output in `data`."""
        self._session = session
        self._cleanup = ExitStack()
        self._permit = Permit(runtime.settings.mode, runtime.grants, approved, waived)
        self.settings = runtime.settings
        self.catalogue = runtime.catalogue
        self.budget = session.budget
        self.preferences = session.conversation.preferences
        self.files = Reader(
            runtime.workspace, self._permit, session.conversation, runtime.spills, runtime.redactor
        )
        self.changes = Writer(
            self.files, runtime.journal, runtime.settings.large_delete_files, session.run
        )

    def close(self) -> None:
        self._cleanup.close()

    @cached_property
    def scratch(self) -> Path:
        """A private folder that lasts until the call's changes have been made."""
        import tempfile

        return Path(self._cleanup.enter_context(tempfile.TemporaryDirectory(prefix="toolcrib-")))

    @property
    def listed(self) -> list[Tool]:
        return self._session.listed

    @property
    def finder(self) -> Finder:
        return self._session.runtime.finder

    @cached_property
    def web(self) -> Web:
        from toolcrib.guard.network import Web

        return Web(self.settings, self._permit, self._session.conversation)

    @cached_property
    def commands(self) -> Commands:
        from toolcrib.guard.commands.runner import Commands

        session = self._session
        return Commands(self.settings, self.files, session.runtime.journal, session.run)

    @property
    def command_change(self) -> int | None:
        """The journal's number for what this call's commands changed."""
        return self.commands.change if "commands" in vars(self) else None

    def redacted(self, text: str) -> str:
        """The text with every known secret masked, for sending to a model."""
        return self._session.runtime.redactor.text(text)

    def require(self, need: Need) -> None:
        self._permit.require(need)

    def require_outside(self, scope: str, summary: str, detail: str = "") -> None:
        """Call before an effect that can't be undone. It returns only if that may go ahead.

        `scope` is what "always" remembers, such as "POST example.org" or "clipboard". Once the
        owner agrees the tool starts anew, so the words must come out the same each time.
        """
        self.require(Need(Kind.OUTSIDE, scope, summary, detail))

    @property
    def has_model(self) -> bool:
        return self._session.model is not None

    @property
    def model(self) -> Asks:
        if self._session.model is None:
            raise ToolError("This needs a model, so it works in `toolcrib ask` and the chat API.")
        return self._session.model
