"""How each use of a tool is carried out. A use that is not named here has its arguments filled."""

from collections.abc import Callable
from dataclasses import replace

from toolcrib.agent.guided import arranging, reading, searching
from toolcrib.agent.guided.answering import answer_from
from toolcrib.agent.guided.apis import call_api
from toolcrib.agent.guided.calculating import calculate
from toolcrib.agent.guided.commits import list_commits
from toolcrib.agent.guided.deleting import delete
from toolcrib.agent.guided.editing import edit
from toolcrib.agent.guided.evidence import narrowed
from toolcrib.agent.guided.filling import use_tool
from toolcrib.agent.guided.grammar import only_asks
from toolcrib.agent.guided.intent import CANNOT, CHAT
from toolcrib.agent.guided.remembering import remember
from toolcrib.agent.guided.removing import remove_text
from toolcrib.agent.guided.routing import QUESTION_OR_CHAT, route
from toolcrib.agent.guided.sentences import Asked
from toolcrib.agent.guided.step import Finding, Step
from toolcrib.agent.guided.writing import write
from toolcrib.core.tool import Effect

_LONGEST_REMARK = 300


def carry_out(step: Step, use: str) -> Finding:
    name = use.partition("/")[0]
    if name == "file_write":
        return write(step, use, _look_up)
    if name in ("file_move", "file_copy"):
        return arranging.move_or_copy(step, use)
    if use in _WAYS:
        return _WAYS[use](step)
    tool = step.turn.session.runtime.catalogue.get(name)
    finding = use_tool(step, tool)
    last = step.turn.steps[-1]
    is_a_wrong_guess = not (finding.ok or last.refused) and tool.effect is Effect.READS
    if is_a_wrong_guess and only_asks(step.text) and not step.grounding.certain:
        elsewhere = reading.look_everywhere(step)
        return elsewhere if elsewhere.ok else Finding.joined([finding, elsewhere])
    if tool.verbatim or not finding.ok or tool.effect not in (Effect.READS, Effect.FETCHES):
        return finding
    asked = Asked(step.text, "")
    answer = answer_from(step, asked, [narrowed(step.turn, asked, name, finding.said)])
    return replace(answer, said=answer.value, about=finding.about) if answer.ok else finding


def _look_up(step: Step) -> Finding:
    return carry_out(step, route(step, looking_only=True))


def _remark(step: Step) -> Finding:
    text = step.turn.write("Answer briefly.", step.text, max_tokens=_LONGEST_REMARK, temperature=0)
    return Finding(text, value=text)


def _answer_from_anywhere(step: Step) -> Finding:
    found = reading.look_everywhere(step, enough=reading.STRONG_EVIDENCE)
    # Where the files speak of it, what the model has in mind would be made up.
    return found if found.ok or found.about else _remark(step)


def _decline(_step: Step) -> Finding:
    return Finding("I can't do that: I have no tool for it, so nothing was done.", ok=False)


_WAYS: dict[str, Callable[[Step], Finding]] = {
    "file_read": reading.read,
    "file_read/show": reading.read,
    "web_fetch": reading.read,
    "file_search/question": reading.look_everywhere,
    "memory_search": reading.look_everywhere,
    "file_search": searching.search,
    "file_search/count": searching.count,
    "file_find": searching.find,
    "data_query": reading.ask_table,
    "file_edit": edit,
    "file_edit/remove": remove_text,
    "file_delete": delete,
    "file_mkdir": arranging.make_folder,
    "file_list": searching.list_folder,
    "git_log": list_commits,
    "api_call": call_api,
    "math_calculate": calculate,
    "memory_save": remember,
    CHAT: _remark,
    QUESTION_OR_CHAT: _answer_from_anywhere,
    CANNOT: _decline,
}
