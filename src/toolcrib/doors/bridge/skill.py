"""/SKILL.md: the routes, as this server and this token have them."""

import json
import shlex
from collections.abc import Sequence
from importlib import resources
from string import Template

from toolcrib.doors.bridge.reading import MAX_READ_BYTES
from toolcrib.doors.bridge.repositories import Repositories
from toolcrib.doors.bridge.uploads import ABANDONED_HOURS, MAX_CHUNK_BYTES
from toolcrib.doors.server.callers import Caller
from toolcrib.text.display import one_line
from toolcrib.text.wording import byte_size


class _Page(Template):
    delimiter = "%"


def skill_page(
    url: str, caller: Caller, repositories: Repositories, drop_ins: Sequence[str]
) -> str:
    known, settings = repositories.open_to(caller), caller.runtime.settings
    example = next(iter(known), "")
    page = resources.files(__package__).joinpath("skill.md").read_text(encoding="utf-8")
    return _Page(page).substitute(
        url=shlex.quote(url),
        mode=settings.mode,
        repositories="\n".join(
            one_line(f"- `{name}` {each.description or ''}", 300) for name, each in known.items()
        ),
        in_shell=shlex.quote(example),
        in_json=json.dumps(example).replace("'", "\\u0027"),
        read_limit=byte_size(MAX_READ_BYTES),
        upload_limit=byte_size(MAX_CHUNK_BYTES),
        command_seconds=settings.command_timeout,
        abandoned_hours=ABANDONED_HOURS,
        tools="\n".join(f"- `{tool.usage}`: {tool.summary}" for tool in caller.runtime.listed),
        drop_ins="".join(f"- `{route}`: added by the owner.\n" for route in drop_ins),
    )
