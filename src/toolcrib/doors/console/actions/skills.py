"""Skills. They are changed through the same tools that a model has."""

from contextlib import closing
from typing import Any

from toolcrib.core.context import Context
from toolcrib.doors.console.desk import Desk
from toolcrib.tools.skills.library import Library


def skills(desk: Desk) -> dict[str, Any]:
    library = _library(desk)
    facts = [skill.facts for skill in library.skills.values()]
    return {
        "skills": sorted(facts, key=lambda each: (each["source"] == "built-in", each["name"])),
        "broken": [f"{folder.path} is skipped. {reason}" for folder, reason in library.broken],
    }


def skill_text(desk: Desk, name: str) -> str:
    return _library(desk).get(name).document.body


def _library(desk: Desk) -> Library:
    with closing(Context(desk.session, ())) as context:
        return Library(context.files)


ACTIONS = (skills, skill_text)
