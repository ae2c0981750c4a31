"""An edit in the form that a small model gets right: pick a line, then rewrite that line."""

import difflib
import re
from typing import Any

from toolcrib.agent.turn import GiveUp, Turn
from toolcrib.text.ranking import keywords, rank, words

_LINES_OFFERED = 12
_LONGEST_LINE = 400
_NOTE = re.compile(r"\[(lines? \d|Lines \d|No passage).*\]")
_SWAP_WORDS = words(
    "replace change swap rename substitute edit update every each everywhere throughout "
    "occurrence occurrences instance instances word name text file instead"
)
_PICK = "Give the line that the user wants changed."
_PICK_EXAMPLES = [("size = 4\ncolour = red\n\nMake it green", {"line": "colour = red"})]
_REWRITE = "Give the whole line as it must be after the change."
_REWRITE_EXAMPLES = [
    ("Line: colour = red\nChange: make it green", {"line": "colour = green"}),
    ("Line: - buy stamps\nChange: take the stamps off the list", {"line": ""}),
    ("Line: Ask Bob, as Bob knows.\nChange: swap Bob for Li", {"line": "Ask Li, as Li knows."}),
]


def part_to_read(question: str) -> dict[str, Any]:
    """file_read's arguments for the part of a file that an edit is about."""
    if numbered := re.search(r"\bline (\d{1,9})\b", question, re.IGNORECASE):
        return {"offset": int(numbered[1]), "length": 1}
    return {"about": question}


def edit_arguments(turn: Turn, question: str, text: str) -> dict[str, Any]:
    """file_edit's `old`, `new` and `all`, for a file that holds `text`."""
    lines = [line for line in text.split("\n") if line.strip() and not _NOTE.fullmatch(line)]
    line = _pick_line(turn, question, [each for each in lines if len(each) < _LONGEST_LINE])
    old = line.strip()
    schema = {"properties": {"line": {"type": "string"}}, "required": ["line"]}
    prompt = f"Line: {old}\nChange: {question}"
    new = str(turn.choose(_REWRITE, _REWRITE_EXAMPLES, prompt, schema, 400).get("line", old))
    if question.lower() in new.lower():
        raise GiveUp("Nothing was changed: the model could not work out the new line.")
    if not new.strip():
        return {"old": f"{line}\n" if f"{line}\n" in text else line, "new": ""}
    swap = _word_swap(old, new)
    if swap and _is_meant_everywhere(swap, question, text):
        return {"old": swap[0], "new": swap[1], "all": True}
    # With its line end, a line is not mistaken for the start of a longer one.
    end = "\n" if text.count(old) > 1 and f"{old}\n" in text else ""
    return {"old": old + end, "new": new.strip() + end}


def _pick_line(turn: Turn, question: str, lines: list[str]) -> str:
    related = [lines[position] for position in sorted(rank(question, lines, _LINES_OFFERED))]
    offered = {line.strip(): line for line in related or lines[: _LINES_OFFERED * 3]}
    if not offered:
        raise GiveUp("Nothing was changed: the file has no line that fits the request.")
    choices = list(offered)
    if len(choices) == 1:
        return offered[choices[0]]
    schema = {"properties": {"line": {"enum": choices}}, "required": ["line"]}
    prompt = "\n".join([*choices, "", question])
    chosen = str(turn.choose(_PICK, _PICK_EXAMPLES, prompt, schema, 400).get("line"))
    return offered.get(chosen, chosen)


def _word_swap(old: str, new: str) -> tuple[str, str] | None:
    """The one replacement that turns `old` into `new`, if there is just one."""
    before, after = re.findall(r"\w+|\W", old), re.findall(r"\w+|\W", new)
    changes = difflib.SequenceMatcher(None, before, after, autojunk=False).get_opcodes()
    swaps = {
        ("".join(before[start:end]), "".join(after[new_start:new_end]))
        for kind, start, end, new_start, new_end in changes
        if kind != "equal"
    }
    return swaps.pop() if len(swaps) == 1 else None


def _is_meant_everywhere(swap: tuple[str, str], question: str, text: str) -> bool:
    """The request spells out both words, and says nothing else that could narrow it."""
    old, new = swap
    if not (old.strip() and old in question and new in question):
        return False
    stands_alone = len(re.findall(rf"(?<!\w){re.escape(old)}(?!\w)", text)) == text.count(old)
    return stands_alone and set(keywords(question)) <= {*words(f"{old} {new}"), *_SWAP_WORDS}
