"""Asks the loop in this process, with a scripted model."""

import json

from toolcrib.agent.listener import Listener
from toolcrib.agent.loop import answer
from toolcrib.agent.mentions import note_mentions
from toolcrib.agent.request import Request, user
from toolcrib.agent.turn import Turn
from toolcrib.models.connect import connect


def ask_scripted(crib, model, question, *replies, history=()):
    model.script(*[each if isinstance(each, str) else json.dumps(each) for each in replies], "{}")
    with connect(crib.runtime.settings, lambda _: None) as client:
        turn = Turn(crib.session, client, Listener())
        note_mentions(crib.session, question, by_owner=True)
        answer(turn, Request([*history, user(question)]))
    return turn.answer


def changes_from(start, root):
    """Each file that differs from `start`, with None for one that is gone."""
    files = (path for path in root.rglob("*") if path.is_file())
    now = {path.relative_to(root).as_posix(): path.read_text() for path in files}
    return {name: now.get(name) for name in {*now, *start} if now.get(name) != start.get(name)}
