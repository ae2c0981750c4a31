"""The file agent: summarises a file, or saves the result of the step before."""

import os
import re
from itertools import chain, count
from pathlib import PurePath

from toolcrib.agent.request import Request
from toolcrib.agent.triggers.base import Action, Agent, tool_text
from toolcrib.agent.triggers.summaries import file_summary
from toolcrib.agent.turn import Turn
from toolcrib.errors import ToolError

_SAVE = re.compile(
    r"(?:please )?(?P<verb>save|overwrite|write(?= (?:it|this|that|them|the|to|into) ))"
    r"(?: (?:it|this|that|them|the (?:results?|summary|output|answer)))?"
    r"(?: (?:to|as|in|into))?(?: (?:a |the )?file)? (?:file:)?"
    r"""(?:(?P<quote>["'`])(?P<quoted>.+?)(?P=quote)|(?P<bare>\S+\.\w+))"""
    r"(?P<overwrite>[ ,(]+(?:and )?overwrit\w+(?: it)?\)?)?[.!]?",
    re.IGNORECASE,
)
_SAVE_FOLDER = "artefacts"


def _match(turn: Turn, request: Request, text: str) -> Action | None:
    wish = _SAVE.fullmatch(text)
    if wish is None:
        return file_summary(turn, request, text)
    has_answer = any(message["role"] == "assistant" for message in request.messages)
    if text == request.question.strip() and not has_answer:
        return None
    overwrite = bool(wish["overwrite"]) or wish["verb"].lower() == "overwrite"

    def save(previous: str) -> str:
        path = _destination(turn, wish["quoted"] or wish["bare"], overwrite)
        return tool_text(turn, "file_write", path=path, content=previous.rstrip() + "\n")

    return save


def _destination(turn: Turn, name: str, overwrite: bool) -> str:
    path = PurePath(os.path.expanduser(name))
    if path.name in ("", ".."):
        raise ToolError(f"{name} is no name for a file. Give one such as notes.md.")
    if not path.is_absolute() and path.parts[0] != _SAVE_FOLDER:
        path = _SAVE_FOLDER / path
    numbered = (path.with_stem(f"{path.stem}_{number}") for number in count(1))
    names = (each.as_posix() for each in chain([path], numbered))
    named = turn.session.runtime.workspace.named
    return next(each for each in names if overwrite or not os.path.lexists(named(each)))


FILE_AGENT = Agent(
    "file_agent",
    "Summarises a whole file, or saves a result under artefacts/.",
    "Summarise file:report.pdf and save to summary.md",
    ("file:<path>", "~/<path>", "save to <name>"),
    _match,
)
