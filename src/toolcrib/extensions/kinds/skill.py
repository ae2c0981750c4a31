"""AnythingLLM skills, run unmodified under Deno with only the access that the owner grants."""

import json
import re
from contextlib import closing
from dataclasses import replace
from typing import Any

from toolcrib.core.batch import run_function
from toolcrib.core.context import Context
from toolcrib.core.results import Result
from toolcrib.errors import ToolError
from toolcrib.extensions.kinds.deno import SkillProcess
from toolcrib.extensions.kinds.leave import mask_keys, require_leave
from toolcrib.extensions.kinds.replies import result_of
from toolcrib.extensions.kinds.skill_hosts import Hosts, Reach
from toolcrib.extensions.records import Extension, Offer
from toolcrib.guard.web_urls import parse_url

_MOST_PROGRESS = 100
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
    hosts = Hosts(context, extension)
    home = context.settings.home
    with closing(SkillProcess(extension, home, hosts.reach, context.scratch)) as skill:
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


def _converse(
    context: Context,
    extension: Extension,
    hosts: Hosts,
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
            skill.send(_page(context, hosts.reach, value))
        elif kind == "approval":
            _require_approval(context, extension, value)
            skill.send({"approved": True, "message": "The owner approved."})
        elif len(progress) < _MOST_PROGRESS:
            progress.append(context.files.redactor.text(value))
            if context.has_model:
                context.model.report(progress[-1])
    raise AssertionError("A call ends with a result, or raises.")


def _page(context: Context, reach: Reach, address: str) -> dict[str, Any]:
    from toolcrib.tools.web.fetch import web_fetch

    try:
        # The owner has granted the host. Its address, and where a redirect leads, are checked.
        context.web.note_links(str(parse_url(address)))
        granted = (*context.settings.allow_hosts, *reach.private)
        context.web.settings = replace(context.settings, allow_hosts=granted)
        page = run_function(web_fetch, context, {"url": address})
    except ToolError as error:
        return {"success": False, "content": None, "reason": str(error)}
    return {"success": page.ok, "content": page.text}


def _require_approval(context: Context, extension: Extension, request: Any) -> None:
    shown = json.dumps(request, indent=2, ensure_ascii=False)
    summary = f"Let the skill {extension.name} go ahead with this. The call starts anew"
    context.require_outside(extension.scope("what it asks approval for"), summary, shown)
