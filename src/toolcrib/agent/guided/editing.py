"""Steps that change text: by a swap that is spelled out, or else one line at a time."""

import difflib
import re
from typing import Any

from toolcrib.agent.guided.edit_places import EDIT_WORDS, best_line, open_for_edit
from toolcrib.agent.guided.evidence import lines_of
from toolcrib.agent.guided.new_lines import rewritten, ticked, with_new_value, with_stated_value
from toolcrib.agent.guided.reading import lines_meant
from toolcrib.agent.guided.rows import Sheet
from toolcrib.agent.guided.step import Finding, Step
from toolcrib.agent.turn import GiveUp
from toolcrib.text.ranking import words

_LONGEST_LINE = 600
_MISSPELT = 0.8
_QUOTE_MARKS = "\"'`\u201c\u201d\u2018\u2019"
_NEW_TEXT = (
    r"(?P<new>\"[^\"]*\"|'[^']*'|.+?)"
    r"(?: (?:everywhere|wherever|each time)(?: it \w+)?| throughout| instead| only)?"
    r"(?:\.?$|,? (?:because|since) |[,.] (?=please|update|fix|correct|thank|c(?:an|ould) you|so ))"
)
_MARKING = re.compile(r"\bmark\b.* (\w+)\W*$", re.IGNORECASE)
_STATUS = re.compile(r"^\W*status\s*[:=]", re.IGNORECASE | re.MULTILINE)
_NEXT_CHANGE = re.compile(r"(?<=\S)(?:,| and) (?=(?:\w+ ){1,3}to \S+)(?!then|please|update)")
_NEW_FIRST = re.compile(
    r".*\b(?:say|use|read) (.+?) (?:wherever it says|instead of|in place of) (.+)"
)
_FROM_TO = re.compile(rf"\bfrom (?P<old>.+?) to {_NEW_TEXT}")
_SWAP = re.compile(
    r"\b(?:replace|swap|substitute|change|rename|correct) (?:out )?(?P<kind>(?:(?:all|every|each"
    r"|the|word|name|text|occurrences?|instances?|mentions?|of|variable|function) )*)"
    rf"(?P<old>\"[^\"]*\"|'[^']*'|.+?) (?:with|for|by|to|into) {_NEW_TEXT}",
    re.IGNORECASE,
)


def edit(step: Step) -> Finding:
    path, wish, text = open_for_edit(step, may_search=True)
    wish = re.sub(r"(?<=\w)\?$", "", wish)
    wish = _MARKING.sub(r"set the status to \1", wish) if _STATUS.search(text) else wish
    verb, findings, sheet = wish.partition(" ")[0], [], Sheet.of(step, path)
    for at, part in enumerate([wish] if step.grounding.quotes else _NEXT_CHANGE.split(wish)):
        part = f"{verb} {part}" if at else part
        for change in _changes(step, part, text, sheet):
            findings.append(Finding.of(step.run("file_edit", path=path, **change)))
            text = text.replace(change["old"], change["new"])
    return Finding.joined(findings)


def _changes(step: Step, wish: str, text: str, sheet: Sheet | None) -> list[dict[str, Any]]:
    lines = [line for line in lines_of(text) if len(line) < _LONGEST_LINE]
    new_lines = sheet.changed_rows(wish, lines) if sheet else {}
    if len(new_lines) > 1 and not re.search(r"\b(?:all|every|each|both)\b", wish, re.IGNORECASE):
        raise GiveUp("Nothing was changed: several rows fit. Say which, or say all.")
    if len(new_lines) > 1 and "[line" in text.lower():
        raise GiveUp("Nothing was changed: the file is too long for me to go through whole.")
    if not new_lines:
        if swap := _spelled_out_swap(step, wish, text) or _respelling(wish, text):
            return [swap]
        is_by_number = lines_meant(wish)
        new_lines = _new_line(
            step, wish, sheet.lines_meant(wish, lines) if sheet and not is_by_number else lines
        )
    if any(old == new or (sheet and not sheet.fits(new)) for old, new in new_lines.items()):
        raise GiveUp("Nothing was changed: I could not work out what the new text should be.")
    return [_whole_line(old, new, text) for old, new in new_lines.items()]


def _spelled_out_swap(step: Step, wish: str, text: str) -> dict[str, Any] | None:
    """Where the request gives both the old text and the new."""
    wish = _NEW_FIRST.sub(r"replace \2 with \1", wish)
    for swap in (_FROM_TO.search(wish), _SWAP.search(wish)):
        if not swap or lines_meant(wish):
            continue
        old, new = (part.strip(_QUOTE_MARKS) for part in (swap["old"], swap["new"]))
        places = re.findall(rf"(?<!\w){re.escape(old)}(?!\w)", text)
        if not places or len(places) != text.count(old):
            continue
        if swap.re is _FROM_TO and len(places) == 1:
            return {"old": old, "new": new}
        # In "change the port to 80" and "change port to 80", the port is not what goes.
        is_label = swap.re is _FROM_TO or swap["kind"].strip() == "the"
        is_label |= re.search(rf"{re.escape(old)}[\"']?\s*[:=]", text) is not None
        is_text = (
            old in step.grounding.quotes
            or not is_label
            or swap.groupdict().get("kind", "").strip() not in ("", "the")
        )
        is_narrowed = set(words(wish[: swap.start()] + wish[swap.end() :])) - EDIT_WORDS
        if is_text and (len(places) == 1 or not is_narrowed):
            return {"old": old, "new": new, "all": True}
    return None


def _respelling(wish: str, text: str) -> dict[str, Any] | None:
    """Where a request to fix something gives a word that the file has almost right."""
    if not re.search(r"\b(?:fix|correct|typo|(?:mis)?spel\w*)\b", wish, re.IGNORECASE):
        return None
    written = set(re.findall(r"[^\W\d]{4,}", text))
    for word in re.findall(r"[^\W\d]{4,}", wish):
        close = difflib.get_close_matches(word, written, 1, _MISSPELT)
        is_new = word.lower() not in text.lower() and word.lower() not in EDIT_WORDS
        is_given = re.search(rf"(?:to|be|as|of) \W?{word}\b", wish)
        if close and is_new and is_given and close[0].lower() not in word.lower():
            return {"old": close[0], "new": word, "all": True}
    return None


def _new_line(step: Step, wish: str, lines: list[str]) -> dict[str, str]:
    stated = {line.strip(): new for line in lines if (new := with_stated_value(wish, line.strip()))}
    if len(stated) == 1:
        return stated
    if re.search(r" to \W?\d[\d.,]*\W*$", wish):
        lines = [line for line in lines if re.search(r"\d", line)] or lines
    is_only = lines_meant(wish) and len(lines) == 1
    old = (lines[0] if is_only else best_line(step, wish, lines)).strip()
    new = ticked(wish, old) or with_new_value(step, wish, old)
    return {old: new or rewritten(step, wish, old)}


def _whole_line(old: str, new: str, text: str) -> dict[str, Any]:
    """With its line end, a line is not mistaken for the start of a longer one."""
    end = "\n" if text.count(old) > 1 and f"{old}\n" in text else ""
    return {"old": old + end, "new": new + end}
