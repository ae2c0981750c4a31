"""Offers skills to an MCP host: as prompts, and as resources under the Skills extension."""

import logging
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import anyio.to_thread
from mcp.extensions.skills.catalog import SkillCatalog
from mcp.shared.exceptions import MCPError
from mcp_types import (
    GetPromptRequestParams,
    GetPromptResult,
    ListPromptsResult,
    Prompt,
    PromptArgument,
    PromptMessage,
    TextContent,
)
from mcp_types.jsonrpc import INVALID_PARAMS

from toolcrib.core.context import Context
from toolcrib.core.runtime import Session
from toolcrib.errors import Refused, ToolError
from toolcrib.guard.conversation import Conversation
from toolcrib.guard.skill_folders import MAIN_FILE, Source
from toolcrib.guard.tool_rules import need_by_rule, refuse_if_denied
from toolcrib.tools.skills.document import Document
from toolcrib.tools.skills.library import Library, Skill
from toolcrib.tools.skills.reading import instructions

logger = logging.getLogger(__name__)

_REQUEST = PromptArgument(name="request", description="What to use it for.", required=False)
_MAX_SKILL_BYTES = 4_000_000


class SkillOffer:
    """Nothing is read until a host asks, and then in a thread."""

    def __init__(self, session_for: Callable[[Any], Session]) -> None:
        self._session_for = session_for

    async def list_prompts(self, context: Any, _params: Any) -> ListPromptsResult:
        skills = await anyio.to_thread.run_sync(_offered, self._session_for(context.request))
        prompts = [
            Prompt(name=name, description=skill.description, arguments=[_REQUEST])
            for name, skill in skills.items()
        ]
        return ListPromptsResult(prompts=prompts)

    async def get_prompt(self, context: Any, params: GetPromptRequestParams) -> GetPromptResult:
        return await anyio.to_thread.run_sync(_prompt, self._session_for(context.request), params)

    async def catalog(self, context: Any) -> SkillCatalog:
        uri = (context.params or {}).get("uri") if context.method == "resources/read" else None
        return await anyio.to_thread.run_sync(_catalog, self._session_for(context.request), uri)


def _offered(session: Session) -> dict[str, Skill]:
    """None where the owner's rules hold back skill_read, since nobody can be asked here."""
    settings = session.runtime.settings
    try:
        refuse_if_denied("skill_read", settings)
    except Refused:
        return {}
    if need_by_rule("skill_read", {}, settings):
        return {}
    # Hosts list skills as they connect, which must not count as the chat's reading private data.
    library = Library(Context(replace(session, conversation=Conversation()), ()).files)
    return {name.replace("/", "-"): skill for name, skill in library.skills.items()}


def _note_reading(session: Session, skill: Skill) -> None:
    if skill.folder.source is not Source.BUILT_IN:
        session.conversation.read_private_data = True


def _prompt(session: Session, params: GetPromptRequestParams) -> GetPromptResult:
    skill = _offered(session).get(params.name)
    if skill is None:
        raise MCPError(code=INVALID_PARAMS, message=f"There is no skill {params.name[:100]!r}.")
    _note_reading(session, skill)
    request = (params.arguments or {}).get("request")
    text = "\n\n".join(filter(None, [instructions(skill), request]))
    message = PromptMessage(role="user", content=TextContent(type="text", text=text))
    return GetPromptResult(description=skill.description, messages=[message])


def _catalog(session: Session, wanted_uri: str | None) -> SkillCatalog:
    """All skills, or the one that holds `wanted_uri`."""
    catalogs = []
    for name, skill in _offered(session).items():
        if wanted_uri:
            if not wanted_uri.startswith(f"skill://{name}/"):
                continue
            _note_reading(session, skill)
        try:
            catalogs.append(SkillCatalog(_files(name, skill)))
        except (ValueError, OSError, ToolError) as error:
            logger.warning("The skill %s is not offered as a resource: %s", name, error)
    return SkillCatalog(*catalogs)


def _files(name: str, skill: Skill) -> dict[str, bytes]:
    # Hosts are stricter than we are, so the front matter is written anew.
    fields: dict[str, Any] = {"name": name, "description": skill.description}
    for field in ("license", "compatibility", "allowed-tools"):
        if value := skill.document.text(field):
            fields[field] = value
    if metadata := skill.document.metadata:
        fields["metadata"] = metadata
    files = {f"{name}/{MAIN_FILE}": Document(fields, skill.document.body).written().encode()}
    folder, room = skill.folder, _MAX_SKILL_BYTES
    for file in folder.files():
        if file != MAIN_FILE:
            text = folder.read(file).decode(errors="surrogateescape")
            content = folder.reader.masked(folder.entry(file), text).encode(
                errors="surrogateescape"
            )
            if (room := room - len(content)) < 0:
                raise ToolError(f"its files are over {_MAX_SKILL_BYTES:,} bytes")
            files[f"{name}/{file}"] = content
    return files
