"""Files that a request describes and does not name, as "my to-do list" does todo.txt."""

import calendar
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from toolcrib.text.ranking import FILLER, words

KIND = (
    r"(?:file|folder|directory|subfolder|document|doc|spreadsheet|sheet|pdf|csv|note|list|log"
    r"|recipe|report|letter|plan|script|workbook)s?"
)
_MOST_HINTS = 3
# "In May" says when, even where there is a may.md.
_TIMES = {name.lower() for name in (*calendar.month_name, *calendar.day_name)}
_SCORE_OF_A_KIND = 3
_SHORTEST_ABBREVIATION = 4
# They describe a file, and its name may or may not have them.
_IDLE = re.compile(rf"{KIND}|copy|draft|version|config|excel|text")
_WORD = r"(?!(?:{}|into|onto|off|out|then|but|up|now|too|again|saying)(?![\w'-]))[\w'-]+".format(
    "|".join(sorted(FILLER))
)
_RUN = rf"(?:to[ -]do\b|{_WORD})(?: (?:to[ -]do\b|{_WORD})){{0,5}}"
_PHRASE = re.compile(
    rf"\b(?:the|my|our|an?|to(?! do\b)|in|from|on|off) "
    rf"(?=({_RUN})((?: of (?:the|my|our) {_RUN})?))",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Hint:
    path: Path
    typed: str
    score: float
    is_all_said: bool
    """A whole phrase, such as "the boiler log", says nothing that is not in the file's path."""
    is_only: bool = True
    """No other file fits the same words as well."""


def hinted_files(text: str, entries: Sequence[Path], root: Path) -> list[Hint]:
    """Best first."""
    spelled = {singular(word): word for word in words(text) if word not in FILLER}
    if to_do := re.search(r"\bto do(?= list)|\bto-do", text, re.IGNORECASE):
        spelled["todo"] = to_do[0]
    owned = [(each, "") for each in re.findall(rf"\b\w+'s {_RUN}", text)]
    phrases = [each for one, more in _PHRASE.findall(text) + owned for each in (one + more, one)]
    hints = []
    for path in entries:
        own = telling_words(path.stem)
        shared = [said for said in spelled if _is_among(said, own)]
        is_telling = any(not re.fullmatch(KIND, word) for word in shared) or shared == own
        if not (shared and is_telling and path.is_file()):
            continue
        whole_path = telling_words(str(path.relative_to(root)))
        fitting = (each for each in phrases if _describes(each, whole_path, shared))
        phrase = max(fitting, key=len, default="")
        if phrase or len(shared) * 2 >= len(own):
            besides = sum(_is_among(said, whole_path) for said in spelled) - len(shared)
            score = len(shared) + len(shared) / len(own) + besides / 2 + 2 * bool(phrase)
            typed = phrase or _stretch([spelled[word] for word in shared], text)
            is_clear = len(shared) * 2 >= len(own) or len(words(phrase)) > 1
            # Nobody says T-314 by chance.
            is_a_code = re.fullmatch(r"[A-Z]+-?\d+", path.stem) and path.stem == typed
            hints.append(Hint(path, typed, score, bool((phrase and is_clear) or is_a_code)))
    hints = [
        replace(hint, is_all_said=False) if hint.typed.lower() in _TIMES else hint for hint in hints
    ]
    hints += _only_of_its_kind(text, entries, hints)
    hints.sort(key=lambda hint: (-hint.score, hint.path))
    return [replace(hint, is_only=_is_only(hint, hints)) for hint in hints[:_MOST_HINTS]]


def _only_of_its_kind(text: str, entries: Sequence[Path], others: list[Hint]) -> list[Hint]:
    """As "the log" is, where there is just one."""
    kind = re.search(r"\b(?:the|my|its) (log|pdf)\b", text, re.IGNORECASE)
    found = [path for path in entries if kind and path.suffix.lower() == f".{kind[1].lower()}"]
    is_new = len(found) == 1 and not any(hint.is_all_said or hint.path in found for hint in others)
    return [Hint(found[0], kind[1], _SCORE_OF_A_KIND, True)] if kind and is_new else []


def singular(word: str) -> str:
    return word.removesuffix("s") if len(word) > 3 else word


def telling_words(text: str) -> list[str]:
    joined = re.sub(r"\bto[ _-]do\b", "todo", text, flags=re.IGNORECASE)
    return [singular(word) for word in words(joined) if word not in FILLER]


def _is_among(said: str, names: list[str]) -> bool:
    """Names often have a word cut short, as in conf."""
    return any(
        said == name or (len(name) >= _SHORTEST_ABBREVIATION and said[:-2] == name)
        for name in names
    )


def _describes(phrase: str, path_words: list[str], shared: list[str]) -> bool:
    said = telling_words(phrase)
    is_explained = all(_is_among(word, path_words) or _IDLE.fullmatch(word) for word in said)
    return is_explained and any(word in shared for word in said)


def _is_only(hint: Hint, hints: list[Hint]) -> bool:
    said = set(telling_words(hint.typed))
    rivals = (each for each in hints if each != hint and each.score >= hint.score)
    return not any(said & set(telling_words(rival.typed)) for rival in rivals)


def _stretch(wanted: list[str], text: str) -> str:
    """The first run of `wanted` words in `text`, as it is typed there."""
    any_word = "(?:" + "|".join(map(re.escape, wanted)) + ")"
    runs = re.findall(rf"\b{any_word}(?:[\s_-]+{any_word})*\b", text, re.IGNORECASE)
    return str(max(runs, key=len, default=wanted[0]))
