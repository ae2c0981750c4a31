"""Steps that delete whole files, as against something in them."""

import re
from pathlib import PurePosixPath

from toolcrib.agent.guided.grammar import is_order, parts
from toolcrib.agent.guided.objects import SPARING, for_each, leftovers, objects_meant
from toolcrib.agent.guided.step import Finding, Step
from toolcrib.agent.request import text_of
from toolcrib.agent.turn import GiveUp
from toolcrib.text.ranking import words


def delete(step: Step) -> Finding:
    ground = step.grounding
    order = next((part for part in parts(step.text) if is_order(part)), step.text)
    typed = [each for each in ground.certain if each.typed and each.is_file]
    ordered = [each for each in typed if each.typed in order]
    is_listed = not leftovers(" ".join(ground.without_phrase_of(*ground.certain)))
    is_part = ordered and any(each.role == "place" for each in typed)
    name_words = words(" ".join(each.name for each in ground.certain))
    after = leftovers(order.rpartition(ordered[-1].typed)[2]) if ordered else []
    is_part = is_part or any(word not in name_words for word in after)
    if is_part or (ordered and ordered != typed and not (is_listed or SPARING.search(step.text))):
        raise GiveUp("Nothing was deleted: to delete whole files, name only those.")
    names = objects_meant(step, None)
    was_asked_about = any("about" in each.arguments for each in step.turn.steps[-1:])
    if not typed and (was_asked_about or _was_about_its_text(step, names[0])):
        raise GiveUp(f"Nothing was deleted: say whether you mean all of {names[0]}, or a line.")
    written = [each.data.get("path") for each in step.turn.steps if each.tool == "file_write"]
    if any(name in written and name not in step.text for name in names):
        raise GiveUp("Nothing was deleted: say which file you mean, by its name.")
    return for_each(names, lambda name: step.run("file_delete", path=name))


def _was_about_its_text(step: Step, path: str) -> bool:
    """After "add tea to list.txt", "remove it" is not about the whole file."""
    name = rf"(?:\S*/)?{re.escape(PurePosixPath(path).name)}"
    if re.search(rf"\b(?:in|from) {name}", step.request.question):
        return True
    earlier = step.request.messages[: step.request.question_at]
    last = [text_of(each) for each in earlier if each["role"] == "user"][-1:]
    is_of_a_file = step.earlier_words or re.search(r"\b(?:that|the|this) file\b", step.text)
    return not is_of_a_file and any(
        re.search(rf"\b(?:in|from|of|on|to) {name}", each) for each in last
    )
