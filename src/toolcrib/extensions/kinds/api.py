"""A web API's operations as tools. Each call makes all of api_call's checks."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from toolcrib.core.context import Context
from toolcrib.core.results import Result
from toolcrib.core.tool import Effect
from toolcrib.errors import ToolError
from toolcrib.extensions.kinds.replies import with_whole_numbers
from toolcrib.extensions.records import Extension, Offer, plain_name
from toolcrib.tools.api.mounting import MountedOperation, operations_of


def describe(context: Context, extension: Extension) -> list[Offer]:
    return [
        Offer(
            plain_name(f"{extension.name}_{each.name}"),
            each.name,
            each.description,
            each.schema,
            Effect.FETCHES if each.only_reads else Effect.ACTS,
        )
        for each in _operations(context, extension)
    ]


def run(context: Context, extension: Extension, offer: Offer, arguments: dict[str, Any]) -> Result:
    for operation in _operations(context, extension):
        if operation.name == offer.target:
            return operation.run(context, with_whole_numbers(arguments))
    raise ToolError(f"The API no longer has {offer.target}. The owner can add it again.")


def _operations(context: Context, extension: Extension) -> list[MountedOperation]:
    """The owner typed the spec's place and the hosts, so this call may use them."""
    hosts = (*context.settings.allow_hosts, *extension.hosts)
    context.settings = replace(context.settings, allow_hosts=hosts)
    if "://" not in extension.source:
        context.files.conversation.consented_paths.add(Path(extension.source))
    return operations_of(context, extension.source, extension.setup["endpoint"])
