"""The words of requests and of API names, in a form in which they can be compared."""

import re
from functools import lru_cache

from toolcrib.core.wordings import QUOTED
from toolcrib.text.ranking import FILLER, spaced, words

_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")
_ENDING = re.compile(r"(?<=\w{3})(?:(?<=at)(?:or|ion)s?|ies|ied|ing|ed|es|(?<![su])s|e|y|ie)$")
_CAPITALISED = re.compile(r"(?<=[^.?!] )(?!I\b)[A-Z][\w-]*(?: (?:(?:of|the) )*[A-Z][\w-]*)*")
_NUMBER = re.compile(r"(?<![\w.-])\d{1,18}(?![\w-]|\.\d)")
_AMOUNT_WORDS = frozenset({"top", "first", "last", "latest", "limit"})
_SAME_THINGS = """
    repo repository | org organization organisation | config configuration setting
    image picture photo | person people | delete remove | message msg | database db
"""


@lru_cache(maxsize=50_000)
def _root(word: str) -> str:
    return _ENDING.sub("", word)


_USUAL_ROOT = {
    _root(word): _root(group.split()[0])
    for group in re.split(r"[|\n]", _SAME_THINGS)
    for word in group.split()
}


def terms(text: str) -> set[str]:
    """`listRepos` and "list the repositories" give the same."""
    roots = (_root(word) for word in words(spaced(_HUMP.sub(" ", text))) if word not in FILLER)
    return {_USUAL_ROOT.get(root, root) for root in roots}


def quoted(request: str) -> list[str]:
    return [quote[0][1:-1] for quote in QUOTED.finditer(request) if len(quote[0]) > 2]


def without_quoted(request: str) -> str:
    return QUOTED.sub(" ", request)


def proper_names(request: str) -> list[str]:
    return quoted(request) + _CAPITALISED.findall(without_quoted(request))


def numbers(request: str) -> dict[int, set[str]]:
    """Each number that may be an id, with the two words before it. "The top 5" has none."""
    request, found = without_quoted(request), {}
    for match in _NUMBER.finditer(request):
        before = words(request[max(match.start() - 60, 0) : match.start()])[-2:]
        if not _AMOUNT_WORDS.intersection(before[-1:]):
            found[int(match[0])] = terms(" ".join(before))
    return found
