"""Folders, mode, profile and model, and what `doctor` finds."""

import os
from dataclasses import replace
from pathlib import Path
from typing import Any, Literal

from toolcrib.doors.cli.checks import Finding, Status, run_checks
from toolcrib.doors.console.desk import Desk
from toolcrib.doors.owner.settings import checked_setting, save_settings, shown_settings
from toolcrib.errors import SetupError, ToolcribError
from toolcrib.models.connect import locate_model
from toolcrib.models.discovery import local_models, models_at
from toolcrib.models.hub import DEFAULT_MODEL, ModelShelf
from toolcrib.models.info import ASSUMED_CONTEXT_TOKENS, ModelInfo
from toolcrib.settings import Settings

Changeable = Literal["roots", "mode", "profile", "model", "model_url", "model_api_key"]


def settings(desk: Desk) -> dict[str, Any]:
    return shown_settings(desk.runtime.settings)


def change_settings(desk: Desk, values: dict[Changeable, Any]) -> None:
    """They hold for this server at once, and are saved."""
    current = desk.runtime.settings
    changes: dict[str, Any] = {
        name: checked_setting(name, value, "the console") for name, value in values.items()
    }
    if "roots" in changes:
        changes["roots"] = _checked_roots(changes["roots"])
    if changes.get("model_url", current.model_url) != current.model_url:
        changes.setdefault("model_api_key", "")  # It was meant for the other server.
    changed = replace(current, **changes)
    desk.callers.runtime_for(changed)  # What it would refuse is refused before anything is saved.
    saved = {name: value or None for name, value in changes.items()}
    if changes.get("model_api_key"):
        saved["model_url"] = changed.model_url or None  # A key is saved with its own server.
    save_settings(saved)
    desk.use(changed)


def models(desk: Desk) -> dict[str, Any]:
    """Nothing is loaded or downloaded."""
    current = desk.runtime.settings
    running = _running(current)
    files = sorted(ModelShelf.of(current).folder.glob("*/*.gguf"))
    choices = [{"value": each.name, "label": f"{each.name} ({each.server})"} for each in running]
    choices += [
        {"value": str(file), "label": f"{file.stem} (built-in engine)"}
        for file in files
        if file.parent.suffix != ".unfinished"
    ]
    return {"chosen": current.model, "choices": choices, **_in_use(current)}


def doctor(desk: Desk) -> list[Finding]:
    # The check for a free port would find this very server in the way.
    serving = Finding("Server", Status.OK, f"serving {desk.address.url}")
    findings = run_checks(lambda: desk.runtime)
    return [serving if each.subject == serving.subject else each for each in findings]


def _checked_roots(roots: tuple[str, ...]) -> tuple[str, ...]:
    if not roots:
        raise SetupError("Tools need at least one folder.")
    for root in roots:
        if not os.path.isdir(root):
            raise SetupError(f"{root} is not a folder.")
    return tuple(dict.fromkeys(map(os.path.realpath, roots)))


def _running(current: Settings) -> list[ModelInfo]:
    if not current.model_url:
        return [model for url in current.model_servers for model in local_models(url)]
    try:
        return models_at(current.model_url, current.model_api_key) or []
    except ToolcribError:
        return []  # `_in_use` names the cause.


def _in_use(current: Settings) -> dict[str, Any]:
    context = current.context_tokens or ASSUMED_CONTEXT_TOKENS
    try:
        found = locate_model(current)
    except ToolcribError as error:
        return {"problem": str(error), "context": context}
    if isinstance(found, ModelInfo):
        known = [size for size in (current.context_tokens, found.context_tokens) if size]
        facts = {"context": min(known, default=context), "is_context_assumed": not known}
        return {"name": found.name, "server": found.server, **facts}
    if isinstance(found, Path):
        return {"name": found.stem, "server": "the built-in engine", "context": context}
    return {"download": current.model or DEFAULT_MODEL, "context": context}


ACTIONS = (settings, change_settings, models, doctor)
