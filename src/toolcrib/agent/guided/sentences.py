"""Tells what a step asks from the remarks that people put around it."""

import re
from typing import NamedTuple

from toolcrib.agent.guided.grammar import DICTATION, OPENING, is_order, is_question, plain, topic
from toolcrib.core.wordings import QUOTED

_BREAK = re.compile(
    r"(?<!\bMr)(?<!\bMrs)(?<!\bDr)(?<![.?!])[.?!]+\s+"
    r"|[,;]\s+(?:(?:so|but) )?|\s+-\s+"
    r"| so (?!far|that)| and (?=tell |see |remind |let me know|find out )"
)
_SETS_THE_TERMS = re.compile(
    r"(?:in|on|at|for|from|of|among|between|during|with|per|if|across|since|according)\b", re.I
)
_NARROWS = re.compile(r"(?:only|just|for|but|except|excluding|ignoring|not counting)\b", re.I)
_REASON = re.compile(r", (?:as|because|since) (?=(?:i|we|it|they|he|she)\b)", re.IGNORECASE)


class Asked(NamedTuple):
    request: str
    remarks: str
    """They may say what "it" is, and often say nothing that bears on the answer."""


def without_remarks(clause: str) -> Asked:
    unquoted = QUOTED.sub(lambda quote: "_" * len(quote[0]), clause)
    breaks = list(_BREAK.finditer(unquoted))
    starts = [0, *(each.end() for each in breaks)]
    ends = [*(each.start() for each in breaks), len(clause)]
    pieces = [clause[start:end] for start, end in zip(starts, ends, strict=True)]
    asking = [at for at, piece in enumerate(pieces) if _asks(piece)]
    if not asking:
        return Asked(clause, "")
    if asking[1:] and OPENING.match(plain(pieces[asking[0]])) and is_question(pieces[asking[1]]):
        asking.pop(0)
    first, last = asking[0], max([asking[0], *(at for at in asking if topic(plain(pieces[at])))])
    while first and _SETS_THE_TERMS.match(pieces[first - 1]):
        first -= 1
    while last < len(breaks) and (
        breaks[last][0][0] not in ".?!" or _NARROWS.match(pieces[last + 1])
    ):
        last += 1
    runs_to_the_end = last == len(breaks) or DICTATION.search(clause)
    stop = len(clause) if runs_to_the_end else starts[last + 1]
    if reason := _REASON.search(unquoted, starts[first], stop):
        stop = reason.start()
    remarks = f"{clause[: starts[first]]} {clause[stop:]}".strip(" ,;-")
    return Asked(plain(clause[starts[first] : stop]), remarks)


def _asks(piece: str) -> bool:
    wants = re.match(r"i (?:need|want) the\b", piece, re.IGNORECASE)
    return bool(wants) or is_order(piece) or is_question(piece)
