"""Checks a model's answer against the text that it was given."""

import calendar
import re

from toolcrib.agent.guided.evidence import Evidence
from toolcrib.agent.guided.grammar import ATTRIBUTES, topic, word_set
from toolcrib.agent.guided.numbers import NUMBER
from toolcrib.agent.turn import Turn
from toolcrib.text.closest import stems_in
from toolcrib.text.ranking import stem, words

_SAME_MEANING = 0.66
_SHORTEST_PHONE_NUMBER = 3
_MONTHS = {name.lower(): f"{at:02}" for at, name in enumerate(calendar.month_name)}
# A text gives these by their form, and often without the word.
_IMPLIED = word_set("phone telephone contact email e mail street web current exact let here right")
_DISCLAIMER = re.compile(
    r"\b(?:does not|doesn't) (?:say|mention|provide|specify|contain|state)|\bnot (?:mentioned|"
    r"provided|specified|stated|given)\b|\bis (?:unknown|not clear)\b|\bno information\b"
)
_WANTS_A_FIGURE = re.compile(
    r"\b(?:how (?:much|many)|what time|number|price|charge|cost|date|ip|port)\b", re.IGNORECASE
)
_A_FIGURE = re.compile(rf"\d|\b(?:{NUMBER}|half|noon|free|none)\b|day\b", re.IGNORECASE)
_OPEN_QUESTION = re.compile(r"\b(?:wh(?:at|o|en|ere|ich|y)s?|how)\b", re.IGNORECASE)


def is_off_topic(turn: Turn, question: str, evidence: list[Evidence]) -> bool:
    """Asked for a fax number that isn't there, a small model gives the phone number."""
    held = set(words(" ".join(f"{each.source} {each.text}" for each in evidence)))
    owners = re.findall(r"(?<!which )(?<!what )\b(\w+)['\u2019]s \w", question.lower())
    kinds = re.findall(rf"(\w+) (?:{ATTRIBUTES})\b", question.lower())
    kinds += re.findall(r"\bwho(?: is|'s) (?:the|our) (\w+) \w+\W*$", question.lower())
    kinds += re.findall(rf"\b(?:{ATTRIBUTES}) of (\w+)\W*$", question.lower())
    names = re.findall(r"(?<=[a-z] )[A-Z][a-z]+", question)
    needed = [word for word in topic(" ".join([*owners, *kinds, *names])) if word not in _IMPLIED]
    months = [word for word in words(question) if word in _MONTHS and word != "may"]
    if any(not any(_is_form_of(month, each) for each in held) for month in months):
        return True
    absent = [word for word in needed if not any(_is_form_of(word, each) for each in held)]
    embedder = turn.session.runtime.finder.embedder
    if not (absent and embedder):
        return bool(absent)
    others = embedder.vectors([word for word in held if word.isalpha()] or [""])
    return any((others @ embedder.vector(word)).max() < _SAME_MEANING for word in absent)


def is_no_answer(answer: str, question: str) -> bool:
    """Such as "No" to "What is…?", or words alone to "How much…?"."""
    is_yes_or_no = words(answer) in (["yes"], ["no"]) and _OPEN_QUESTION.search(question)
    is_who = re.match(r"(?:who|which|where|why|is|are|do|does|did)(?!.* and how)", question, re.I)
    lacks_a_figure = _WANTS_A_FIGURE.search(question) and not (is_who or _A_FIGURE.search(answer))
    if re.search(r"phone|mobile", question) and _WANTS_A_FIGURE.search(question) and not is_who:
        lacks_a_figure = len(re.findall(r"\d", answer)) < _SHORTEST_PHONE_NUMBER
    return bool(not answer or _DISCLAIMER.search(answer) or is_yes_or_no or lacks_a_figure)


def takes_nothing_from(text: str, answer: str, question: str) -> bool:
    """A small model may only say the question back."""
    if " or " in question or not _OPEN_QUESTION.search(question):
        return False
    news = [word for word in topic(answer) if word not in words(question)]
    return not (_A_FIGURE.search(" ".join(news)) or stems_in(text, list(map(stem, news))))


def unfounded(answer: str, grounds: str) -> list[str]:
    """The numbers and names in `answer` that are not in `grounds`."""

    def plain(text: str) -> str:
        return re.sub(r"(?<=\d),(?=\d{3})|(?<!\d)0(?=\d)|[.:]00\b", "", text)

    facts = re.findall(r"\d+|(?<=[\w,] )[A-Z][a-z]{2,}", plain(answer))
    known = plain(grounds).lower()
    return [
        fact
        for fact in facts
        if not re.search(rf"(?<!\d){fact.lower()[: 3 if fact.isalpha() else None]}(?!\d)", known)
    ]


def _is_form_of(word: str, written: str) -> bool:
    """Logs write February as 02."""
    return written.startswith(stem(word)) or (
        word in _MONTHS and written in (_MONTHS[word], word[:3])
    )
