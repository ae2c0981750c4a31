"""Steps that take a line, a sentence or a word out of a file."""

import re
from itertools import takewhile

from toolcrib.agent.guided.edit_places import EDIT_WORDS, best_line, open_for_edit
from toolcrib.agent.guided.evidence import lines_of
from toolcrib.agent.guided.grammar import is_order, parts, plain, word_set
from toolcrib.agent.guided.new_lines import ticked
from toolcrib.agent.guided.reading import lines_meant
from toolcrib.agent.guided.sentences import without_remarks
from toolcrib.agent.guided.step import Finding, Step
from toolcrib.agent.turn import GiveUp
from toolcrib.text.ranking import stem, words

_AS_WELL = re.compile(r" (?:too|as well)\W*$")
_PLAIN_WORDS = word_set(
    "just him her row sentence phrase task one now too also scratch knock wipe ditch starts number"
)


def remove_text(step: Step) -> Finding:
    path, wish, text = open_for_edit(step)
    lines = lines_of(text)
    if not lines_meant(wish):
        if re.search(r"\b(?:except|but|other than|apart from|columns?)\b", wish, re.IGNORECASE):
            raise GiveUp("Nothing was changed: name the lines that are to go.")
        if not _stems(wish):
            # The remarks of the step before say what "it" is.
            wish = f"{without_remarks(step.earlier_words).remarks} {wish}"
        added = [each for each in parts(wish)[1:] if _AS_WELL.search(each) and not is_order(each)]
        also = [_lines_described(lines, _AS_WELL.sub("", each), []) for each in added]
        lines = _lines_described(lines, wish, step.grounding.quotes)
        is_every = re.search(
            r"\b(?:all|every|each|lines|entries|any|everywhere)\b", wish, re.IGNORECASE
        )
        if is_every and not step.turn.steps[-1].data.get("complete"):
            raise GiveUp(f"Nothing was changed: {path} is too long for me to go through whole.")
        lines = lines if is_every or len(lines) < 2 else [best_line(step, wish, lines)]
        lines += [each[0] for each in also if lines and len(each) == 1]
    if not lines:
        raise GiveUp(f"Nothing was changed: I could not find that in {path}.")
    findings = []
    for line in dict.fromkeys(lines):
        part = _without(line, wish, step.grounding.quotes)
        old, new = line, line.replace(part or "", "", 1)
        if (done := ticked(wish, line)) and not re.search(r"\b(?:remove|delete)", wish, re.I):
            old, new = line, done
        elif part is None:
            old, new = (
                (f"\n{line}\n", "\n")
                if f"\n{line}\n" in text
                else (f"{line}\n" if f"{line}\n" in text else line, "")
            )
        findings.append(Finding.of(step.run("file_edit", path=path, old=old, new=new)))
        text = text.replace(old, new, 1)
    return Finding.joined(findings)


def _stems(text: str) -> list[str]:
    return [stem(word) for word in words(text) if word not in EDIT_WORDS | _PLAIN_WORDS]


def _lines_described(lines: list[str], wish: str, quotes: list[str]) -> list[str]:
    """Every word of the order must be there. Of the remark just before it, as many as may be."""
    ordered = _stems(" ".join(quotes) or " ".join(map(plain, filter(is_order, parts(wish)))))
    remarks = takewhile(lambda part: not is_order(part), parts(wish))
    wanted = ordered or next(filter(None, map(_stems, reversed([*remarks]))), _stems(wish))
    held = [sum(bool(re.search(rf"\b{word}", line.lower())) for word in wanted) for line in lines]
    needed = len(ordered) or max([1, *held])
    return [line for line, count in zip(lines, held, strict=True) if count >= needed]


def _without(line: str, wish: str, quotes: list[str]) -> str | None:
    """The part of a line that is to go, where the rest of it is about other things."""
    if re.search(r"\b(?:lines?|entry|entries|rows?)\b", wish, re.IGNORECASE):
        return None
    wanted = [word for word in words(wish) if word not in EDIT_WORDS | {"sentence"}]
    if re.search(r"\b(?:word|phrase)\b", wish) and (
        found := re.search(
            rf"\b{re.escape((quotes or wanted or [line])[0])}\b ?", line, re.IGNORECASE
        )
    ):
        return found[0]
    parts = re.findall(r".+?(?:[.!?] +(?=[A-Z])|$)", line)
    if len(parts) == 1 and line.count(", ") > 1:
        parts = re.findall(r"[^,]+, |[^,]+$", line)
    holding = [part for part in parts if any(stem(word) in part.lower() for word in wanted)]
    return holding[0] if len(parts) > 1 and len(holding) == 1 else None
