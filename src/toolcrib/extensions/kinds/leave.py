"""The checks before code runs that toolcrib can't see into."""

import json
from collections.abc import Mapping
from typing import Any

from toolcrib.core.context import Context
from toolcrib.core.tool import Effect
from toolcrib.extensions.records import Extension, Offer
from toolcrib.guard.permit import DryRun
from toolcrib.guard.policy import Kind, Need
from toolcrib.guard.secrets import Redactor, passwords_in

_NEEDS = {Effect.CHANGES: Kind.COMMAND, Effect.RUNS: Kind.COMMAND, Effect.ACTS: Kind.OUTSIDE}


def require_leave(
    context: Context, extension: Extension, offer: Offer, arguments: dict[str, Any]
) -> None:
    if kind := _NEEDS.get(offer.effect):
        summary = f"Use {offer.name}, of the extension {extension.name}"
        summary += ". What it does can't be undone" * (offer.effect is not Effect.CHANGES)
        shown = json.dumps(arguments, indent=2, ensure_ascii=False, default=str)
        if context.settings.dry_run:
            raise DryRun(f"Dry run, so nothing was run. It would: {summary}.\n{shown}")
        context.require(Need(kind, extension.scope(offer.name), summary, shown))
    # It may answer with anything that the owner can read.
    context.files.conversation.read_private_data = True


def mask_keys(redactor: Redactor, settings: Mapping[str, Any]) -> None:
    """Keeps those of an extension's settings that look secret out of results and logs."""
    for name, value in settings.items():
        if not isinstance(value, str):
            continue
        secrets, labelled = passwords_in(value), f"{name}={value}"
        is_login = name.lower() in ("authorization", "cookie")
        if is_login or (not secrets and redactor.for_log(labelled) != labelled):
            secrets += [value, value.rpartition(" ")[2]]
        for secret in secrets:
            redactor.add(secret)
