"""AnythingLLM skills, run unmodified under Deno with only the access that the owner grants."""

import json
import re
from contextlib import closing, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from toolcrib.core.batch import run_function
from toolcrib.core.context import Context
from toolcrib.core.results import Result
from toolcrib.errors import ToolError
from toolcrib.extensions.kinds.deno import SkillProcess
from toolcrib.extensions.kinds.leave import mask_keys, require_leave
from toolcrib.extensions.kinds.replies import result_of
from toolcrib.extensions.records import Extension, Offer
from toolcrib.guard.policy import Kind, Need
from toolcrib.guard.web_urls import host_and_port, is_among, parse_or_none, parse_url
from toolcrib.store.disk import replacing

_MOST_PROGRESS = 100
_MOST_ASKED_HOSTS = 100
_NO_PROGRAMS = "A skill may not start programs, which would be outside its sandbox."
# Skills return their errors as ordinary text, so Deno's words are looked for in every result.
_HINTS = {
    "run again with the --allow-read": "The owner can add the skill again with --allow-read DIR.",
    "run again with the --allow-write": "The owner can add the skill again with --allow-write DIR.",
    "run again with the --allow-run": _NO_PROGRAMS,
    r"\bspawn(Sync)? \S+ ENOENT": _NO_PROGRAMS,
    "^The skill failed: Cannot find module": "The owner can run `npm install` and add it again.",
}


def run(context: Context, extension: Extension, offer: Offer, arguments: dict[str, Any]) -> Result:
    require_leave(context, extension, offer, arguments)
    mask_keys(context.files.redactor, extension.setup["runtimeArgs"])
    hosts = _Hosts(context, extension)
    allowed = hosts.allowed()
    with closing(SkillProcess(extension, context.settings.home, allowed, context.scratch)) as skill:
        try:
            result = _converse(context, extension, hosts, skill, arguments)
        except ToolError as error:
            if type(error) is not ToolError:
                raise
            result = Result(str(error), ok=False)
    for permission, host in sorted(skill.accesses()):
        if permission == "net":
            hosts.require(host)
    hints = [hint for lack, hint in _HINTS.items() if re.search(lack, result.text)]
    return replace(result, text="\n".join([result.text, *hints]), ok=result.ok and not hints)


class _Hosts:
    """Deno must be told its hosts as it starts, so those that were ever asked about are noted."""

    def __init__(self, context: Context, extension: Extension) -> None:
        self._permit, self._extension = context.files.permit, extension
        self._file: Path = extension.files(context.settings.home) / ".asked-hosts"
        self._asked: list[str] = []
        with suppress(FileNotFoundError):
            self._asked = self._file.read_text(encoding="utf-8").split()

    def allowed(self) -> list[str]:
        approved = (host for host in self._asked if self._permit.has(self._need(host)))
        return [*self._extension.hosts, *approved]

    def require(self, address: str) -> None:
        url = parse_or_none(address)
        if url is None or "," in url.host or "*" in url.host or is_among(url, self.allowed()):
            return
        host = host_and_port(url)
        if host not in self._asked:
            self._asked = [*self._asked[-_MOST_ASKED_HOSTS:], host]
            with replacing(self._file) as stream:
                stream.write("\n".join(self._asked).encode())
        self._permit.require(self._need(host))

    def _need(self, host: str) -> Need:
        return Need(
            Kind.RULE,
            self._extension.scope(f"reaching {host}"),
            f"Let the skill {self._extension.name} reach {host} and send it anything",
            "The call starts anew, so whatever the skill did before this is done again.",
        )


def _converse(
    context: Context,
    extension: Extension,
    hosts: _Hosts,
    skill: SkillProcess,
    arguments: dict[str, Any],
) -> Result:
    progress: list[str] = []
    for kind, value in skill.call(**extension.setup, args=arguments):
        if kind == "result":
            result = result_of(value)
            return replace(result, data={**result.data, "progress": progress})
        if kind == "error":
            raise ToolError(f"The skill failed: {value}")
        if kind == "page":
            hosts.require(value)
            skill.send(_page(context, value))
        elif kind == "approval":
            _require_approval(context, extension, value)
            skill.send({"approved": True, "message": "The owner approved."})
        elif len(progress) < _MOST_PROGRESS:
            progress.append(context.files.redactor.text(value))
            if context.has_model:
                context.model.report(progress[-1])
    raise AssertionError("A call ends with a result, or raises.")


def _page(context: Context, address: str) -> dict[str, Any]:
    from toolcrib.tools.web.fetch import web_fetch

    try:
        # The owner has just granted the host. Where a redirect leads is still checked.
        granted = (*context.settings.allow_hosts, host_and_port(parse_url(address)))
        context.web.settings = replace(context.settings, allow_hosts=granted)
        page = run_function(web_fetch, context, {"url": address})
    except ToolError as error:
        return {"success": False, "content": None, "reason": str(error)}
    return {"success": page.ok, "content": page.text}


def _require_approval(context: Context, extension: Extension, request: Any) -> None:
    shown = json.dumps(request, indent=2, ensure_ascii=False)
    summary = f"Let the skill {extension.name} go ahead with this. The call starts anew"
    context.require_outside(extension.scope("what it asks approval for"), summary, shown)
