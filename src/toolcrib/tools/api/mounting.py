"""A spec's operations in the shape of ordinary tools, for `toolcrib add URL`."""

import re
from collections import Counter
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

from toolcrib.core.context import Context
from toolcrib.core.results import Result
from toolcrib.tools.api.calling import Wish, client_for, result_of
from toolcrib.tools.api.discovery import load_api
from toolcrib.tools.api.operations import Api, Operation, Parameter

_LONGEST_NAME = 48


class MountedOperation(NamedTuple):
    name: str
    """In snake case, and unique within its API."""
    description: str
    schema: dict[str, Any]
    only_reads: bool
    run: Callable[[Context, dict[str, Any]], Result]


def operations_of(
    context: Context, docs: str, endpoint: str = "", key: str = ""
) -> list[MountedOperation]:
    """The arguments are those of api_call, and each `run` makes all of its checks."""
    api = load_api(context, docs)
    uses: Counter[str] = Counter()
    mounted = []
    for operation in api.operations:
        name = _name(operation)
        uses[name] += 1
        mounted.append(
            MountedOperation(
                name if uses[name] == 1 else f"{name}__{uses[name]}",
                f"{operation.summary} ({operation})".lstrip(),
                _schema(operation),
                operation.only_reads,
                partial(_run, api, operation, Wish(docs, str(operation), endpoint, {}), key),
            )
        )
    return mounted


def _run(
    api: Api, operation: Operation, wish: Wish, key: str, context: Context, given: dict[str, Any]
) -> Result:
    client = client_for(context, api, wish, key)
    return result_of(context, client, client.call(operation, given), wish)


def _name(operation: Operation) -> str:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", operation.identifier or str(operation))
    words = re.findall(r"[a-z0-9]+", spaced.lower()) or [operation.method.lower()]
    return "_".join(words)[:_LONGEST_NAME].rstrip("_")


def _schema(operation: Operation) -> dict[str, Any]:
    named = operation.named
    properties = {name: _flat(each) for name, each in named.items()}
    required = [name for name, each in named.items() if each.required]
    return {"type": "object", "properties": properties} | (
        {"required": required} if required else {}
    )


def _flat(parameter: Parameter) -> dict[str, Any]:
    """Anything nested is free-form, with its fields named in the description."""
    schema = parameter.schema
    item = schema.get("items", schema)
    flat = {name: item[name] for name in ("type", "enum") if name in item}
    if flat["type"] == "array":
        flat["items"] = {}
    fields = f" Fields: {', '.join(item['properties'])}." if "properties" in item else ""
    flat = {"type": "array", "items": flat} if "items" in schema else flat
    description = (parameter.description + fields).strip()
    return flat | ({"description": description} if description else {})
