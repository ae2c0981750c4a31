"""What one line becomes: ticked off, given a new value, or rewritten by the model."""

import difflib
import re

from toolcrib.agent.guided.copying import spans
from toolcrib.agent.guided.step import Step
from toolcrib.text.ranking import keywords, stem, words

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


def ticked(wish: str, line: str) -> str | None:
    is_done = re.search(
        r"\b(?:tick|(?:check|cross)\b.*\boff|done|complete\w*|finished)\b", wish, re.I
    )
    return line.replace("[ ]", "[x]", 1) if is_done and "[ ]" in line else None


def with_stated_value(wish: str, line: str) -> str | None:
    """For a line such as "Status: on hold", and a request that ends "the status to ready"."""
    if not (setting := _SETTING.fullmatch(line)) or not setting[3].replace(" ", "").isalpha():
        return None
    is_a_flag = any(setting[3].lower() in pair for pair in _OPPOSITES)
    label = re.escape(setting[2].strip())
    stated = re.search(rf"\b{label}\b(?: \w+){{0,4}}? to (\w+(?: \w+)?)\W*$", wish, re.IGNORECASE)
    return setting[1] + stated[1] + setting[4] if stated and not is_a_flag else None


def with_new_value(step: Step, wish: str, line: str) -> str | None:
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


def rewritten(step: Step, wish: str, line: str) -> str:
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
    is_only_longer = new.strip().startswith(old) and not re.search(r"\b(?:add|append|end)", wish)
    if "\n" in new.strip() or is_only_longer:
        return False
    return (
        not invented and wish.lower() not in new.lower() and len(lost) <= max(2, len(before) // 3)
    )
