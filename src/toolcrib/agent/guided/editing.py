"""Edits in the form that a small model gets right: find the line, then rewrite that line."""

import difflib
import re
from typing import Any

from toolcrib.agent.guided.copying import spans
from toolcrib.agent.guided.evidence import lines_of, scores_of
from toolcrib.agent.guided.reading import lines_meant
from toolcrib.agent.guided.step import Finding, Step
from toolcrib.agent.turn import GiveUp
from toolcrib.text.ranking import FILLER, keywords, stem, words

_LONGEST_LINE = 600
_MOST_LINES_WEIGHED = 300
_MISSPELT = 0.8
_FITTING_LINE = 0.45
_VERBS = """replace change swap rename substitute edit update set make fix correct switch turn every
    each everywhere throughout occurrence occurrences instance instances word name text file instead
    remove delete drop take off out cross strike erase rid get line lines entry item list mention
    mentions says containing contains cut longer need needed anymore t don"""
_EDIT_WORDS = frozenset(_VERBS.split()) | FILLER
_QUOTE_MARKS = "\"'`\u201c\u201d\u2018\u2019"
_NEW_TEXT = r"(?P<new>\"[^\"]*\"|'[^']*'|.+?)(?: everywhere| throughout| instead)?(?:\.?$|[,.] )"
_NEXT_CHANGE = re.compile(r"(?<=\S)(?:,| and) (?=(?:\w+ ){1,3}to \S+)(?!then|please|update)")
_FROM_TO = re.compile(rf"\bfrom (?P<old>.+?) to {_NEW_TEXT}")
_SWAP = re.compile(
    r"\b(?:replace|swap|substitute|change|rename|correct) (?:out )?(?P<kind>(?:(?:all|every|each"
    r"|the|word|name|text|occurrences?|instances?|mentions?|of|variable|function) )*)"
    rf"(?P<old>\"[^\"]*\"|'[^']*'|.+?) (?:with|for|by|to|into) {_NEW_TEXT}",
    re.IGNORECASE,
)
_SETTING = re.compile(
    r"""(\s*(?:[-*] |export )?["']?([\w .-]+?)["']?\s*[=:]\s*["']?)(.*?)(["']?,?\s*(?:\s#.*)?)"""
)
_NEW_VALUE = "Give the new value."
_NEW_VALUE_EXAMPLES = [
    ("colour = red\nmake the colour dark green", {"value": "dark green"}),
    ("size: 4\nThe size is wrong, it should be 12 not 4", {"value": "12"}),
    ("sound = true\nturn the sound off", {"value": "false"}),
]
_OPPOSITES = (("true", "false"), ("on", "off"), ("yes", "no"), ("enabled", "disabled"))
_REWRITE = "Give the whole line as it must be after the change."
_REWRITE_EXAMPLES = [
    (
        "Line: Lunch is at 1 on Friday.\nChange: move lunch to Monday",
        {"line": "Lunch is at 1 on Monday."},
    ),
    ("Line: - [ ] buy stamps\nChange: mark the stamps as done", {"line": "- [x] buy stamps"}),
    ("Line: See you tomorow.\nChange: fix the typo", {"line": "See you tomorrow."}),
]


def edit(step: Step) -> Finding:
    path, wish, text = _open(step)
    verb, findings = wish.partition(" ")[0], []
    for at, part in enumerate([wish] if step.grounding.quotes else _NEXT_CHANGE.split(wish)):
        part = f"{verb} {part}" if at else part
        change = (
            _spelled_out_swap(step, part, text)
            or _respelling(part, text)
            or _line_change(step, part, text)
        )
        findings.append(Finding.of(step.run("file_edit", path=path, **change)))
        text = text.replace(change["old"], change["new"])
    return Finding.joined(findings)


def remove_text(step: Step) -> Finding:
    path, wish, text = _open(step)
    lines = lines_of(text)
    if not lines_meant(wish):
        wanted = [
            stem(word)
            for word in words(" ".join(step.grounding.quotes) or wish)
            if word not in _EDIT_WORDS
        ]
        held = [
            sum(bool(re.search(rf"\b{word}", line.lower())) for word in wanted) for line in lines
        ]
        lines = [line for line, count in zip(lines, held, strict=True) if 0 < count == max(held)]
        is_every = re.search(r"\b(?:all|every|each|lines|entries|any)\b", wish, re.IGNORECASE)
        lines = lines if is_every or len(lines) < 2 else [_best_line(step, wish, lines)]
    if not lines:
        raise GiveUp(f"Nothing was changed: I could not find that in {path}.")
    findings = []
    for line in dict.fromkeys(lines):
        old, new = _without(line, wish, step.grounding.quotes), ""
        if (ticked := _ticked(wish, line)) and not re.search(r"\b(?:remove|delete)", wish, re.I):
            old, new = line, ticked
        elif old is None:
            old, new = (
                (f"\n{line}\n", "\n")
                if f"\n{line}\n" in text
                else (f"{line}\n" if f"{line}\n" in text else line, "")
            )
        findings.append(Finding.of(step.run("file_edit", path=path, old=old, new=new)))
        text = text.replace(old, new, 1)
    return Finding.joined(findings)


def _without(line: str, wish: str, quotes: list[str]) -> str | None:
    """The part of a line that is to go, where the rest of it is about other things."""
    if re.search(r"\b(?:lines?|entry|entries|rows?)\b", wish, re.IGNORECASE):
        return None
    wanted = [word for word in words(wish) if word not in _EDIT_WORDS | {"sentence"}]
    if re.search(r"\b(?:word|phrase)\b", wish) and (
        found := re.search(rf"\b{re.escape((quotes or wanted or [line])[0])}\b ?", line)
    ):
        return found[0]
    parts = re.findall(r".+?(?:[.!?] +(?=[A-Z])|$)", line)
    if len(parts) == 1 and line.count(", ") > 1:
        parts = re.findall(r"[^,]+, |[^,]+$", line)
    holding = [part for part in parts if any(stem(word) in part.lower() for word in wanted)]
    return holding[0] if len(parts) > 1 and len(holding) == 1 else None


def _open(step: Step) -> tuple[str, str, str]:
    """The file, the request without its name, and the part of its text that is meant."""
    ground = step.grounding
    files = [each for each in ground.subjects if not each.is_folder]
    files.sort(key=lambda each: (not each.exists, not each.is_certain, each.role != "place"))
    if not files or not (files[0].is_certain or files[0].role == "place" or not files[0].typed):
        raise GiveUp("Nothing was changed: say which file you mean, by its name.")
    wish = (
        ground.wish
        if "." in files[0].typed or not files[0].typed
        else " ".join(ground.without_phrase_of(files[0]))
    )
    shown = step.run("file_read", path=files[0].name, **(lines_meant(wish) or {"about": wish}))
    if not shown.ok:
        raise GiveUp(shown.text)
    return files[0].name, wish, shown.text


def _spelled_out_swap(step: Step, wish: str, text: str) -> dict[str, Any] | None:
    """Where the request gives both the old text and the new."""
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
        is_narrowed = set(words(wish[: swap.start()] + wish[swap.end() :])) - _EDIT_WORDS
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
        is_new = word.lower() not in text.lower() and word.lower() not in _EDIT_WORDS
        is_given = re.search(rf"(?:to|be|as|of) \W?{word}\b", wish)
        if close and is_new and is_given and close[0].lower() not in word.lower():
            return {"old": close[0], "new": word, "all": True}
    return None


def _line_change(step: Step, wish: str, text: str) -> dict[str, Any]:
    lines = [line for line in lines_of(text) if len(line) < _LONGEST_LINE]
    old = (
        lines[0] if lines_meant(wish) and len(lines) == 1 else _best_line(step, wish, lines)
    ).strip()
    new = _ticked(wish, old) or _with_new_value(step, wish, old) or _rewritten(step, wish, old)
    if new == old:
        raise GiveUp("Nothing was changed: I could not work out what the new text should be.")
    # With its line end, a line is not mistaken for the start of a longer one.
    end = "\n" if text.count(old) > 1 and f"{old}\n" in text else ""
    return {"old": old + end, "new": new + end}


def _best_line(step: Step, wish: str, lines: list[str]) -> str:
    lines = lines[:_MOST_LINES_WEIGHED]
    topic = " ".join(word for word in words(wish) if word not in _EDIT_WORDS - {"name"}) or wish
    heading, labelled = "", []
    for line in lines:
        is_heading = re.fullmatch(r"\[.*\]|[\w\"]+:( \{)?", line.strip())
        labelled.append("" if is_heading else f"{heading} {line}".replace("_", " "))
        heading = line if is_heading else heading
    scores = scores_of(step.turn, topic, labelled) if lines else []
    if len(lines) != 1 and max(scores, default=0) < _FITTING_LINE:
        raise GiveUp("Nothing was changed: I could not find the line that you mean.")
    return lines[scores.index(max(scores))]


def _ticked(wish: str, line: str) -> str | None:
    is_done = re.search(
        r"\b(?:tick|(?:check|cross)\b.*\boff|done|complete\w*|finished)\b", wish, re.I
    )
    return line.replace("[ ]", "[x]", 1) if is_done and "[ ]" in line else None


def _with_new_value(step: Step, wish: str, line: str) -> str | None:
    """For a line such as `port = 80` whose name the request holds: only the value is chosen."""
    setting = _SETTING.fullmatch(line)
    said = {stem(word) for word in keywords(wish)}
    if not setting or not said & {stem(word) for word in keywords(setting[2])}:
        return None
    old = setting[3]
    if not old or (len(old.split()) > 2 and "=" not in setting[1] and '"' not in setting[1]):
        return None
    flags = next((pair for pair in _OPPOSITES if old.lower() in pair), ())
    choices = [
        each.capitalize() if old.istitle() else each for each in flags if each != old.lower()
    ]
    choices = choices or step.grounding.quotes or spans([wish])
    if old[0].isdigit():
        choices = [
            each for each in choices if each[0].isdigit() and len(each.split()) <= len(old.split())
        ] or choices
    choices = [
        each for each in choices if each != old and not set(words(setting[2])) <= set(words(each))
    ]
    if len(choices) > 1:
        schema = {"properties": {"value": {"enum": choices}}, "required": ["value"]}
        chosen = step.turn.choose(_NEW_VALUE, _NEW_VALUE_EXAMPLES, f"{line}\n{wish}", schema, 200)
        choices = [str(chosen.get("value")).removesuffix(".")]
    if not choices:
        return None
    # A new amount keeps the old one's currency or unit.
    amount = re.search(r"\d(?:[\d.,]*\d)?", old)
    if (
        amount
        and re.fullmatch(r"[\d.,]+", choices[0])
        and len(re.findall(r"\d+", old)) < 3
        and not re.search(r"\d[:/-]\d", old)
    ):
        choices[0] = old.replace(amount[0], choices[0], 1)
    return setting[1] + choices[0] + setting[4]


def _rewritten(step: Step, wish: str, line: str) -> str:
    schema = {"properties": {"line": {"type": "string"}}, "required": ["line"]}
    prompt = f"Line: {line}\nChange: {wish}"
    new = str(step.turn.choose(_REWRITE, _REWRITE_EXAMPLES, prompt, schema, 400).get("line", line))
    spelled = {word.lower(): word for word in re.findall(r"\w+", line)}

    def as_it_was(word: re.Match[str]) -> str:
        is_asked = word[0] in wish or word[0] in line
        return word[0] if is_asked else spelled.get(word[0].lower(), word[0])

    return re.sub(r"\w+", as_it_was, new.strip()) if _is_faithful(line, new, wish) else line


def _is_faithful(old: str, new: str, wish: str) -> bool:
    """Each new word comes from the request or mends an old one, and most of the line is kept."""
    before, after = words(old), words(new)
    known = {*before, *words(wish), "x"}
    invented = [
        word
        for word in after
        if word not in known and not difflib.get_close_matches(word, before, 1, 0.6)
    ]
    lost = [word for word in before if word not in after and word not in words(wish)]
    return (
        not invented and wish.lower() not in new.lower() and len(lost) <= max(2, len(before) // 3)
    )
