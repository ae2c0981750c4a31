"""System information, by field."""

import re

from toolcrib.core.context import Context
from toolcrib.core.results import Result
from toolcrib.core.tool import Effect, tool
from toolcrib.errors import ToolError
from toolcrib.text.lists import split_list

_USUAL = ("os", "cpu", "memory", "disk", "battery")
_MAX_CHARACTERS = 5000
_SAME_AS = {"ram": "memory", "drive": "disk", "storage": "disk", "processor": "cpu"}
_SAME_AS |= {"usage": "used", "available": "free", "ip": "address", "space": "", "speed": ""}
_NO_SENSORS = (
    "On Windows, sensors need LibreHardwareMonitor's web server in the setting services, "
    "as librehardwaremonitor=http://localhost:8085."
)


@tool(
    Effect.READS,
    keywords="computer machine specs hardware os version cpu ram memory disk space free battery "
    "temperature fan sensors uptime hostname username ip address",
    examples=[("How much disk space is free?", {"fields": "disk free"})],
    verbatim=True,
)
def system_info(context: Context, fields: str = "", *, help: str = "") -> Result:
    """Show this computer's system, CPU, memory, disks, battery, network or sensors.

    Args:
        fields: Words to look for, with commas between, such as username, gpu temperature; or all.
        help: List the fields' names: true for all, or a word such as fan.
    """
    if len(fields) + len(help) > _MAX_CHARACTERS:
        raise ToolError(f"fields and help are at most {_MAX_CHARACTERS:,} characters together.")
    context.files.conversation.read_private_data = True
    is_help = help.lower() not in ("", "false")
    wanted = split_list(help if is_help else fields) or list(_USUAL)
    wanted = [""] if wanted[0].lower() in ("true", "all") else wanted
    facts, problems = _gather(context, wanted)
    found = {each: [name for name in facts if _matches(each, name)] for each in wanted}
    if not (fields or is_help):
        found = {"": list(facts)}
    names = list(dict.fromkeys(name for group in found.values() for name in group))
    if missing := [each for each, group in found.items() if not group]:
        problems.append(
            f"This machine has no field like {', '.join(missing)}; help=true lists them."
        )
        problems += [_NO_SENSORS] * bool(re.search("temp|fan|gpu|sensor", str(missing).lower()))
    lines = names if is_help else [f"{name}: {facts[name]!s}" for name in names]
    values = {name: facts[name] for name in names}
    return Result(
        "\n".join(lines + problems), {"fields": names if is_help else _plain(values)}, bool(names)
    )


def _gather(context: Context, wanted: list[str]) -> tuple[dict[str, object], list[str]]:
    from toolcrib.tools.system.facts import GROUPS

    facts: dict[str, object] = {}
    problems = []
    for group in wanted if set(wanted) <= set(GROUPS) else GROUPS:
        try:
            facts.update((f"{group}.{name}", value) for name, value in GROUPS[group](context))
        except ToolError as error:
            problems.append(f"{group}: {error}")
    return facts, problems


def _matches(wanted: str, name: str) -> bool:
    """Each wanted word starts a word of the name."""
    parts = _words(name)
    words = (word.removesuffix("s") if len(word) > 3 else word for word in _words(wanted))
    return all(any(part.startswith(_SAME_AS.get(word, word)) for part in parts) for word in words)


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", text.lower())


def _plain(values: dict[str, object]) -> dict[str, object]:
    from toolcrib.tools.system.facts import Bytes

    return {name: int(each) if isinstance(each, Bytes) else each for name, each in values.items()}
