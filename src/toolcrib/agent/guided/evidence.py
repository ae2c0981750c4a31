"""Narrows what was read to the few lines that bear on a question, and checks answers against it."""

import re
from dataclasses import dataclass
from pathlib import PurePath

from toolcrib.agent.guided.grammar import topic, word_set
from toolcrib.agent.turn import Turn
from toolcrib.text.ranking import keywords, stem, words
from toolcrib.text.tokens import count_tokens

_TOKENS_PER_4K = 220
_MOST_LINES_WEIGHED = 300
_SAME_MEANING = 0.66
_ATTRIBUTES = "number|code|password|address|pin|email|id|date|price|fee|rate"
# A text gives these by their form, and often without the word.
_IMPLIED = word_set("phone telephone contact email e mail street web current exact let here right")
_NOTE = re.compile(r"\[(?:lines? \d|Lines \d|No passage|These lines|page \d|The page|Cut\.).*\]")
_SENTENCE_END = re.compile(r"(?<=[a-z0-9)][.!?])\s+(?=[A-Z])")


@dataclass(frozen=True)
class Evidence:
    source: str
    text: str
    best_line: str
    score: float
    """Of the best line: its likeness to the question, plus the share of its words, so up to 2."""


def lines_of(result: str) -> list[str]:
    """A reader's result, without its notes and empty lines."""
    return [line for line in result.split("\n") if line.strip() and not _NOTE.fullmatch(line)]


def scores_of(turn: Turn, question: str, texts: list[str]) -> list[float]:
    wanted = {stem(word) for word in topic(question) or keywords(question)}
    held = [{each for each in wanted if re.search(rf"\b{each}", text.lower())} for text in texts]
    # A word that stands in every line says little about any of them.
    worth = {each: 1 / (1 + sum(each in found for found in held)) ** 0.3 for each in wanted}
    most = sum(min(value, 0.8) for value in worth.values()) or 1
    scores = [sum(worth[each] for each in found) / most for found in held]
    if embedder := turn.session.runtime.finder.embedder:
        likeness = embedder.vectors(texts) @ embedder.vector(question)
        return [score + float(each) for score, each in zip(scores, likeness, strict=True)]
    return [score * 2 for score in scores]


def narrowed(turn: Turn, question: str, source: str, result: str) -> Evidence:
    lines = [part for line in lines_of(result) for part in _SENTENCE_END.split(line)]
    lines = lines[:_MOST_LINES_WEIGHED] or [""]
    title, heading, labelled = " ".join(words(PurePath(source).stem)), "", []
    for line in lines:
        labelled.append(f"{title} {heading} {line}")
        if re.fullmatch(r"#.*|\[.*\]|[^:]{1,40}:", line.strip()):
            heading = line
    scores = scores_of(turn, question, labelled)
    best_first = sorted(range(len(lines)), key=lambda at: -scores[at])
    # What answers a question often stands just after, or before, the line that names its subject.
    wanted = [at + step for at in best_first for step in (0, 1, -1) if 0 <= at + step < len(lines)]
    room, chosen = _TOKENS_PER_4K * turn.context_tokens // 4096, set[int]()
    for at in dict.fromkeys(wanted):
        room -= count_tokens(lines[at]) + 1
        if room < 0 and chosen:
            break
        chosen.add(at)
    text = "\n".join(lines[at] for at in sorted(chosen))
    return Evidence(source, text, lines[best_first[0]].strip(), scores[best_first[0]])


def is_off_topic(turn: Turn, question: str, evidence: list[Evidence]) -> bool:
    """Asked for a fax number that isn't there, a small model gives the phone number."""
    held = set(words(" ".join(f"{each.source} {each.text}" for each in evidence)))
    owners = re.findall(r"(?<!which )(?<!what )\b(\w+)['\u2019]s \w", question.lower())
    kinds = re.findall(rf"(\w+) (?:{_ATTRIBUTES})\b", question.lower())
    kinds += re.findall(r"\bwho(?: is|'s) (?:the|our) (\w+) \w+\W*$", question.lower())
    names = re.findall(r"(?<=[a-z] )[A-Z][a-z]+", question)
    needed = [word for word in topic(" ".join([*owners, *kinds, *names])) if word not in _IMPLIED]
    absent = [word for word in needed if not any(each.startswith(stem(word)) for each in held)]
    embedder = turn.session.runtime.finder.embedder
    if not (absent and embedder):
        return bool(absent)
    others = embedder.vectors([word for word in held if word.isalpha()] or [""])
    return any((others @ embedder.vector(word)).max() < _SAME_MEANING for word in absent)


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
