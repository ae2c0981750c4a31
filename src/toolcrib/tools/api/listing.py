"""Operations as text for a model."""

from toolcrib.core.results import Result
from toolcrib.text.wording import counted, listed
from toolcrib.tools.api.operations import Api, Operation, Parameter
from toolcrib.tools.api.ranking import Ranking

_SHOWN_PARAMETERS = 10


def listing(api: Api, goal: str, limit: int) -> Result:
    goal = goal.strip()
    if found := [each for each in api.operations if str(each) == goal]:
        lines = [details(found[0])]
    else:
        found = Ranking(api.operations, goal).with_suppliers(limit)
        note = "" if found or not goal else " None matches the goal's words; these are the first."
        found = found or api.operations[:limit]
        total = counted(len(api.operations), "operation")
        base = api.base if "://" in api.base else "not given (pass endpoint to api_call)"
        lines = [*map(brief, found), f"[{len(found)} of {total}. Base URL: {base}.{note}]"]
    data = {"title": api.title, "base": api.base, "operations": list(map(str, found))}
    return Result("\n".join(lines), data)


def brief(operation: Operation) -> str:
    others = {name: each for name, each in operation.named.items() if each.place != "path"}
    names = sorted(others, key=lambda name: not others[name].required)
    shown = listed([name + "*" * others[name].required for name in names], _SHOWN_PARAMETERS)
    summary = f" - {operation.summary}" if operation.summary else ""
    return f"{operation}{summary}" + (f" ({shown})" if names else "")


def details(operation: Operation) -> str:
    lines = [f"{operation} - {operation.description or operation.summary}".rstrip(" -")]
    for name, each in operation.named.items():
        label = f"{name}{'*' * each.required} ({each.place}, {_kind(each)})"
        lines.append(f"  {label}: {each.description}".rstrip(": "))
    return "\n".join(lines)


def _kind(parameter: Parameter) -> str:
    item = parameter.schema.get("items", parameter.schema)
    kind = listed(item["enum"], 20).replace(", ", "|") if "enum" in item else item["type"]
    kind += f" with {listed(list(item['properties']), 20)}" if "properties" in item else ""
    return f"list of {kind}" if "items" in parameter.schema else str(kind)
