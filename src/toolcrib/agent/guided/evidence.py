"""Narrows what was read to the few lines that bear on a question."""

import re
from dataclasses import dataclass
from pathlib import PurePath

from toolcrib.agent.guided.grammar import topic
from toolcrib.agent.guided.records import as_records
from toolcrib.agent.guided.sentences import Asked
from toolcrib.agent.turn import Turn
from toolcrib.text.closest import stems_in
from toolcrib.text.ranking import keywords, stem, words
from toolcrib.text.tokens import count_tokens

MOST_LINES_WEIGHED = 300
_TOKENS_PER_4K = 220
_NOTE = re.compile(r"\[(?:lines? \d|Lines \d|No passage|These lines|page \d|The page|Cut\.).*\]")
_SENTENCE_END = re.compile(r"(?<=[a-z0-9)][.!?])\s+(?=[A-Z]|\d+\.\d+ [A-Z])")
_HEADING = re.compile(r"#.*|\[.*\]|[^:]{1,40}:")
_TITLE = re.compile(r"[^:=]{1,60}(?<![.!?,])")
_WORTH_OF_A_REMARK, _MOST_FROM_REMARKS = 0.15, 0.3
_WORTH_OF_OTHER_LINES = 0.7
_SURE_LINE, _CLEAR_LEAD = 1.1, 0.3


@dataclass(frozen=True)
class Evidence:
    source: str
    text: str
    best_line: str
    score: float
    """The best line's likeness to the question, plus the share of its words there, so up to 2."""
    surest: str = ""
    """The part of `text` that answers, where the rest could only mislead."""


def lines_of(result: str) -> list[str]:
    """A reader's result, without its notes and empty lines."""
    return [line for line in result.split("\n") if line.strip() and not _NOTE.fullmatch(line)]


def scores_of(turn: Turn, question: str, texts: list[str]) -> list[float]:
    wanted = _stems(question)
    held = [stems_in(text, wanted) for text in texts]
    # A word that stands in every line says little about any of them.
    worth = {each: 1 / (1 + sum(each in found for found in held)) ** 0.3 for each in wanted}
    most = sum(min(value, 0.8) for value in worth.values()) or 1
    scores = [sum(worth[each] for each in found) / most for found in held]
    if embedder := turn.session.runtime.finder.embedder:
        spoken = [text.replace("_", " ") for text in texts]
        likeness = embedder.vectors(spoken) @ embedder.vector(question)
        return [score + float(each) for score, each in zip(scores, likeness, strict=True)]
    return [score * 2 for score in scores]


def narrowed(turn: Turn, asked: Asked, source: str, result: str) -> Evidence:
    lines = [part for line in as_records(lines_of(result)) for part in _SENTENCE_END.split(line)]
    lines = lines[:MOST_LINES_WEIGHED] or [""]
    headings = _headings(lines)
    path = PurePath(source)
    title = " ".join(words(f"{'' if '://' in source else path.parent.name} {path.stem}"))
    labelled = [
        " ".join([title, *(lines[each] for each in above), line])
        for above, line in zip(headings, lines, strict=True)
    ]
    remarked = [stem(word) for word in topic(asked.remarks)]
    scores = [
        score + _for_remarks(text, remarked)
        for score, text in zip(scores_of(turn, asked.request, labelled), labelled, strict=True)
    ]
    best_first = sorted(range(len(lines)), key=lambda at: -scores[at])
    best = best_first[0]
    # What answers a question often stands just after, or before, the line that names its subject.
    wanted = [each for at in best_first for each in (at, *headings[at], at + 1, at - 1)]
    if _TITLE.fullmatch(lines[0].strip()):
        wanted.insert(1, 0)  # It says what the text is, which no other line may.
    chosen = _as_many_as_fit(turn, lines, wanted)
    text = "\n".join(lines[at] for at in chosen)
    stems = _stems(asked.request)
    besides = stems_in(text, stems) - stems_in(labelled[best], stems)
    score = scores[best] + _for_remarks(f"{source} {text}", remarked)
    score += _WORTH_OF_OTHER_LINES * len(besides) / max(len(stems), 1)
    lead = scores[best] - max((scores[at] for at in best_first[1:]), default=0)
    is_sure = scores[best] > _SURE_LINE and lead > _CLEAR_LEAD and not besides
    is_sure &= _has_a_value(lines[best], stems)
    labels = [at for at, line in enumerate(lines) if _has_the_label(line, asked.request)]
    is_one_section = len({each for above in headings for each in above}) < 2
    if len(labels) == 1 and (labels == [best] or (is_one_section and labels[0] in best_first[:3])):
        best, is_sure = labels[0], " and " not in asked.request
    surest = "\n".join(lines[at] for at in (*headings[best], best)) if is_sure else ""
    return Evidence(source, text, lines[best].strip(), score, surest)


def _stems(question: str) -> list[str]:
    return list(dict.fromkeys(map(stem, topic(question) or keywords(question))))


def _for_remarks(text: str, remarked: list[str]) -> float:
    return min(_WORTH_OF_A_REMARK * len(stems_in(text, remarked)), _MOST_FROM_REMARKS)


def _headings(lines: list[str]) -> list[list[int]]:
    """For each line, the one that it stands under, if any."""
    headings: list[list[int]] = []
    above: list[int] = []
    for at, line in enumerate(lines):
        is_heading = _HEADING.fullmatch(line.strip())
        headings.append([] if is_heading else above)
        above = [at] if is_heading else above
    return headings


def _as_many_as_fit(turn: Turn, lines: list[str], wanted: list[int]) -> list[int]:
    room, chosen = _TOKENS_PER_4K * turn.context_tokens // 4096, list[int]()
    for at in dict.fromkeys(at for at in wanted if 0 <= at < len(lines)):
        room -= count_tokens(lines[at]) + 1
        if room < 0 and chosen:
            break
        chosen.append(at)
    return sorted(chosen)


def _has_the_label(line: str, question: str) -> bool:
    """As "Phone: 555" has, of "What is the telephone number?"."""
    label = re.match(r"\W*([\w ]{3,40}?) ?[:=] ?\S", line)
    named = [word.removesuffix("s") for word in topic(label[1].replace("_", " "))] if label else []
    return bool(named) and all(re.search(rf"{word}s?\b", question.lower()) for word in named)


def _has_a_value(line: str, stems: list[str]) -> bool:
    """A line with no number or label of its own may only lead up to the answer."""
    has_a_number = any(re.search(r"\d", word) and word not in stems for word in words(line))
    return has_a_number or re.search(r"\w: \w", line) is not None
