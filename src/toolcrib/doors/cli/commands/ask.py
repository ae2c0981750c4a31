import sys
from dataclasses import asdict

import click

from toolcrib.agent.loop import answer
from toolcrib.agent.mentions import as_attachment, note_mentions
from toolcrib.agent.request import Request, assistant, user
from toolcrib.agent.triggers import run_api_trigger
from toolcrib.agent.turn import Turn
from toolcrib.core.runtime import Session
from toolcrib.doors.cli.narrator import Narrator
from toolcrib.doors.cli.options import common_options, json_option, model_options, open_runtime
from toolcrib.doors.cli.terminal import complain, owner_if_present, remark, show_json
from toolcrib.errors import ToolcribError
from toolcrib.guard.undo import undo
from toolcrib.models.client import ModelClient
from toolcrib.models.connect import connect
from toolcrib.models.messages import Message
from toolcrib.text.decoding import decode
from toolcrib.text.display import one_line

_INTERRUPTED = 130


@click.command("ask")
@click.argument("prompt", nargs=-1)
@json_option
@model_options
@common_options
def command(prompt: tuple[str, ...], as_json: bool) -> None:
    """Have a model do something with your files and the web. With no PROMPT, chat.

    A - after the prompt attaches standard input to it.
    """
    question = _question(prompt)
    if prompt and not question:
        raise click.UsageError("The prompt is empty. Leave it out to start a chat.")
    session = Session(open_runtime(), "ask", ask_owner=owner_if_present())
    try:
        with connect(session.runtime.settings, remark) as model:
            if question:
                _exchange(session, model, [], question, as_json)
            else:
                _chat(session, model, as_json)
    except (KeyboardInterrupt, click.Abort):
        remark("Stopped.")
        sys.exit(_INTERRUPTED)


def _question(prompt: tuple[str, ...]) -> str:
    if prompt[-1:] != ("-",):
        return " ".join(prompt).strip()
    piped = decode(sys.stdin.buffer.read()).strip()
    return f"{as_attachment('input', piped)}\n{' '.join(prompt[:-1])}" if prompt[1:] else piped


def _chat(session: Session, model: ModelClient, as_json: bool) -> None:
    history: list[Message] = []
    remark(
        "Type a request. /undo takes the last change back, /new forgets the chat, /exit ends it."
    )
    while (question := _read_question()) not in (None, "/exit", "/quit"):
        try:
            if question == "/undo":
                remark(f"Undid: {undo(session.runtime.journal).change.summary}")
            elif question == "/new":
                history.clear()
            elif question:
                _exchange(session, model, history, question, as_json)
        except (KeyboardInterrupt, click.Abort):
            remark("Stopped.")
        except ToolcribError as error:
            complain(str(error))


def _read_question() -> str | None:
    try:
        return input("> " if sys.stdin.isatty() else "").strip()
    except EOFError:
        return None


def _exchange(
    session: Session, model: ModelClient, history: list[Message], question: str, as_json: bool
) -> None:
    narrator = Narrator(session.runtime.redactor, speaks=not as_json)
    turn = Turn(session, model, narrator)
    note_mentions(session, question, by_owner=True)
    try:
        request = Request([*history, user(question)])
        if not run_api_trigger(turn, request):
            answer(turn, request)
    finally:
        narrator.end_line()
        if change := session.runtime.journal.of_run(turn.session.run):
            remark(f"Changed: {one_line(change.summary, 200)}. `toolcrib undo` takes it back.")
    history += [user(question), *turn.transcript, assistant(turn.answer)]
    if as_json:
        steps = [{"tool": s.tool, "arguments": s.arguments, "ok": s.ok} for s in turn.steps]
        report = {"answer": turn.answer, "steps": steps, "usage": asdict(turn.usage)}
        show_json(session.runtime.redactor.data({**report, "change": turn.change}))
    if turn.cut_off:
        remark("The answer was cut off by the token limit.")
