"""Agentic Studio's names for settings, and what each stands for here."""

import os
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from toolcrib.errors import SetupError
from toolcrib.values import ValueType


class Counterpart(NamedTuple):
    setting: str
    convert: Callable[[Any], Any] = lambda value: value
    """Gives None where the value asks for what toolcrib does anyway."""


def _choice(values: dict[str, Any], otherwise: str = "") -> Callable[[Any], Any]:
    def convert(value: Any) -> Any:
        word = str(value).strip().lower()
        if word not in values:
            raise ValueError(f"must be {' or '.join(values)}. {otherwise}".rstrip(". "))
        return values[word]

    return convert


def _divided(by: int, least: int = 1) -> Callable[[Any], int]:
    return lambda value: max(least, round(ValueType(float).convert(value) / by))


def _as_roots(folder: str) -> list[str]:
    if not os.path.isabs(os.path.expanduser(str(folder))):
        raise ValueError("must be a full path")
    return [folder]


def _entry(setting: str, name: str) -> Counterpart:
    return Counterpart(setting, lambda value: [f"{name}={value}"])


_PROGRAMS = {
    "pythonInterpreter": "python",
    "nodeExecutable": "node",
    "denoExecutable": "deno",
    "exiftoolPath": "exiftool",
    "ffmpegPath": "ffmpeg",
    "ffprobePath": "ffprobe",
    "ytDlpPath": "yt-dlp",
    "autoHotkeyPath": "autohotkey",
    "mkvmergePath": "mkvmerge",
    "mkvpropeditPath": "mkvpropedit",
    "mkvextractPath": "mkvextract",
}
# Where two set one setting, the later one wins.
COUNTERPARTS = {
    "defaultToolProfile": Counterpart("profile"),
    "informAgentOfAllTools": Counterpart("tool_inventory"),
    "allowIndividualToolRequests": Counterpart("tool_requests"),
    "enableToolAliases": Counterpart("tool_aliases"),
    "cavemanSkillProfile": Counterpart("style"),
    "cavemanifyToolResults": Counterpart("style_results"),
    "workspacePath": Counterpart("roots", _as_roots),
    "allowFullFilesystemAccess": Counterpart(
        "roots", _choice({"false": None}, "Add folders to roots, or set mode to full")
    ),
    "allowAutoExecution": Counterpart("other_commands", _choice({"true": None, "false": "ask"})),
    "executionPolicy": Counterpart(
        "other_commands", _choice({"allow_all": None, "allow_only": "deny"})
    ),
    "allowedCommands": Counterpart("allow_commands"),
    "forbiddenCommands": Counterpart("deny_commands"),
    "testMode": Counterpart("dry_run"),
    "fileDeletionMode": Counterpart(
        "journal_days", _choice({"trash": None}, "What is deleted is kept for journal_days")
    ),
    "directoryDeleteConfirmationCount": Counterpart("large_delete_files", _divided(1)),
    "defaultTimeoutMs": Counterpart("command_timeout", _divided(1000)),
    "maxOutputBytes": Counterpart("command_megabytes", _divided(1_000_000)),
    "lmStudioEndpoint": Counterpart("model_url"),
    "browserAutomationBackend": Counterpart(
        "browser", _choice({"playwright": None}, "Set browser to another browser's endpoint")
    ),
    "enableSecondaryAgent": Counterpart("second_model", _choice({"true": "auto", "false": None})),
    "subAgentModelId": Counterpart("second_model"),
    "firecrawlBaseUrl": _entry("services", "firecrawl"),
    "qbittorrentUrl": _entry("services", "qbittorrent"),
    "seerrUrl": _entry("services", "seerr"),
    **{theirs: _entry("programs", program) for theirs, program in _PROGRAMS.items()},
}
_UNNEEDED = "Remove it: toolcrib needs no such setting."
UPGRADE_STEPS = {
    "firecrawlApiKey": "Run `toolcrib secret set firecrawl_api_key --host api.firecrawl.dev`.",
    "qbittorrentPassword": "Run `toolcrib secret set qbittorrent_password --host HOST`.",
    "seerrApiKey": "Run `toolcrib secret set seerr_api_key --host HOST`.",
    "qbittorrentUsername": "Put it in the address, as in http://admin@127.0.0.1:8080.",
    "camofoxHomeDirectory": "Set browser to a browser's program or endpoint.",
    **dict.fromkeys(("psqlPath", "mysqlPath"), "Name each database in the setting databases."),
    **dict.fromkeys(
        ("enablePerAppAutomationGuidance", "imageMagickPath", "pdfToTextPath"), _UNNEEDED
    ),
}


def translated(theirs: dict[str, Any], source: str) -> Iterator[tuple[str, str, Any]]:
    """Their name, ours and our value, for each that changes something."""
    for name, value in theirs.items():
        if value == "" or _is_dormant(name, theirs):
            continue
        setting, convert = COUNTERPARTS[name]
        try:
            converted = convert(value)
        except ValueError as error:
            raise SetupError(f"The setting {name} (in {source}) {error}.") from None
        if converted is not None:
            yield name, setting, converted


def _is_dormant(name: str, theirs: dict[str, Any]) -> bool:
    """There, these have no effect until another setting turns them on."""
    if name == "allowedCommands":
        return theirs.get("executionPolicy") != "allow_only"
    return name == "subAgentModelId" and str(theirs.get("enableSecondaryAgent")).lower() == "false"


def advice(name: str) -> str:
    """A sentence with a leading space, if this is one of Agentic Studio's names."""
    if name in COUNTERPARTS:
        return f" Here it is part of {COUNTERPARTS[name].setting}."
    return f" {UPGRADE_STEPS[name]}" if name in UPGRADE_STEPS else ""
