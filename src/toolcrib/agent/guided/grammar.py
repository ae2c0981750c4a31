"""The little English that the guided loop relies on."""

import re
from functools import cache

from toolcrib.core.wordings import wordings
from toolcrib.text.ranking import FILLER, words

_COURTESY = re.compile(
    r"(?:\W*(?:(?:hey|hi|hello|ok|okay|oh|so|now|also|then|and|just|first|finally|next|afterwards"
    r"|after that|please|pls|kindly|quickly|quick question|go ahead and|let's|help me"
    r"|(?:can|could|would|will) (?:you|u)(?: mind)?"
    r"|i(?:'d| would)? (?:like|want|need)(?: you)? to)\b(?![\w'./-])[\s,:!]*))+",
    re.IGNORECASE,
)
_THANKS = re.compile(r"[\s,.]+(?:please|pls|for me|thanks|thank you|thx)[\s.!?]*$", re.IGNORECASE)
_ASKING = """what whats which who whom whose when where why how is are was were do does did has
    have am should"""
_QUESTION_WORDS = frozenset(_ASKING.split())
_SUBJECTS = frozenset({"i", "it", "my", "we", "a", "an", "the", "no", "not", "don", "top", "new"})
_NEGATION = re.compile(
    r"(?:don't|dont|do not|never|no need to)\b(?! (?:forget|let))", re.IGNORECASE
)
DICTATION = re.compile(
    r"(?:\b(?:saying|(?:that|which|to|should) (?:just )?(?:says?|reads?|contains?)|containing|reading"
    r"|with the (?:text|words?|contents?|lines?|message|note)|remember that)\b:?|:(?=\s))\s*",
    re.IGNORECASE,
)
"""What follows this is text to be taken down, not a further order."""
POINTING_BACK = re.compile(
    r"\b(?:it|its|them|their|there|that|those|this|these|the (?:result|answer|same|output|copy))\b",
    re.IGNORECASE,
)
PERSONAL = re.compile(r"\b(?:my|our|i|we|mine)\b", re.IGNORECASE)


def plain(clause: str) -> str:
    """Without the courtesies around it, unless it is nothing else."""
    start = _COURTESY.match(clause)
    return _THANKS.sub("", clause[start.end() if start else 0 :]).strip() or clause.strip()


def first_word(clause: str) -> str:
    return next(iter(words(plain(clause))), "")


def is_question(clause: str) -> bool:
    return first_word(clause) in _QUESTION_WORDS and not is_negated(clause)


def is_order(clause: str) -> bool:
    return first_word(clause) in _verbs()


def is_negated(clause: str) -> bool:
    return _NEGATION.match(plain(clause).replace("\u2019", "'")) is not None


@cache
def _verbs() -> frozenset[str]:
    """The words that known orders start with."""
    openings = {text.split()[0].lower() for texts in wordings().values() for text in texts}
    others = (FILLER - {"show", "tell", "see"}) | _QUESTION_WORDS | _SUBJECTS
    return frozenset(word for word in openings - others if word.isalpha())
