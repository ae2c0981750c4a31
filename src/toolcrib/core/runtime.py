"""The parts that all calls in a process share, and the state of one caller."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

from toolcrib.core.catalogue import Catalogue
from toolcrib.core.profiles import PROFILES, inventory, listed_tools
from toolcrib.core.style import INSTRUCTIONS
from toolcrib.core.tool import Tool
from toolcrib.guard.approvals import Answer, Approvals
from toolcrib.guard.audit import Audit
from toolcrib.guard.conversation import Conversation
from toolcrib.guard.grants import Grants
from toolcrib.guard.journal import Journal
from toolcrib.guard.owner_secrets import OwnerSecrets, secrets_in
from toolcrib.guard.policy import Need
from toolcrib.guard.secrets import Redactor
from toolcrib.guard.unfinished import stop_running
from toolcrib.guard.workspace import Workspace
from toolcrib.settings import Settings, Style
from toolcrib.store.database import Database
from toolcrib.store.spills import Spills

if TYPE_CHECKING:
    from toolcrib.core.finding import Finder
    from toolcrib.models.messages import Asks

AskOwner = Callable[[Need], Answer]


class Runtime:
    def __init__(self, settings: Settings, catalogue: Catalogue) -> None:
        self.settings = settings
        self.catalogue = catalogue
        if settings.profiles or settings.profile not in PROFILES:
            _ = self.listed  # A fault in the owner's profiles is told at the start.
        self.workspace = Workspace(settings.roots, settings.home)
        self.database = Database(settings.home)
        self.grants = Grants(self.database)
        self.secrets = OwnerSecrets(settings, self.grants)
        self.secrets.take_stock()
        self.redactor = Redactor(secrets_in(settings), self.secrets.to_mask)
        self.spills = Spills(settings.home, settings.roots, self.redactor.text)
        self.approvals = Approvals(self.database)
        self.journal = Journal(self.database, settings)
        self.audit = Audit(self.database, self.redactor)
        self._finder: tuple[object, Finder] | None = None

    @cached_property
    def listed(self) -> list[Tool]:
        return listed_tools(self.catalogue, self.settings.profile, self.settings.profiles)

    @property
    def finder(self) -> Finder:
        from toolcrib.core.finding import Finder

        version = self.catalogue.version
        if self._finder is None or self._finder[0] != version:
            self._finder = (version, Finder(self.catalogue, self.settings))
        return self._finder[1]

    def close(self) -> None:
        stop_running(self.journal)
        self.database.close()


@dataclass(frozen=True)
class Session:
    runtime: Runtime
    door: str
    conversation: Conversation = field(default_factory=Conversation)
    ask_owner: AskOwner | None = None
    """Asks at the terminal. Without it, a call that needs approval is queued."""
    result_tokens: int | None = None
    """Overrides the setting, where the model's context is known."""
    run: str | None = None
    """Calls that share this are undone as one."""
    model: Asks | None = None

    @property
    def budget(self) -> int:
        return self.result_tokens or self.runtime.settings.result_tokens

    @property
    def listed(self) -> list[Tool]:
        """The profile's tools, after what this conversation has switched to and asked for."""
        runtime, chosen = self.runtime, self.conversation.preferences
        tools = runtime.listed
        if chosen.profile:
            tools = listed_tools(runtime.catalogue, chosen.profile, runtime.settings.profiles)
        requested = filter(None, map(runtime.catalogue.lookup, chosen.requested_tools))
        return list({tool.name: tool for tool in (*tools, *requested)}.values())

    @property
    def style(self) -> Style:
        return self.conversation.preferences.style or self.runtime.settings.style

    @property
    def briefing(self) -> str:
        """What the owner's settings have a model told at the start. By default, nothing."""
        runtime, parts = self.runtime, [INSTRUCTIONS[self.style]]
        if runtime.settings.tool_inventory:
            parts += ["tool_call runs any of these tools, and tool_help explains one."]
            parts += [inventory(runtime.catalogue, runtime.catalogue)]
        return "\n".join(filter(None, parts))
