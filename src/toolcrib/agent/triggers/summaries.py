"""A file or URL on its own, or with a word such as "summarise", is summarised."""

import re

from toolcrib.agent.mentions import mentioned_paths
from toolcrib.agent.request import Request
from toolcrib.agent.triggers.base import Action, Agent, tool_text
from toolcrib.agent.turn import Turn
from toolcrib.text.ranking import FILLER, words
from toolcrib.text.urls import find_urls

_LONGEST_REQUEST = 2000
_SUMMARY_STARTS = ("summar", "analyz", "analys", "overview", "tldr", "gist", "recap")
_NEUTRAL_WORDS = """
    read fetch get open check look out give describe file document page article site website
    url link content contents
"""
_NEUTRAL = FILLER | frozenset(_NEUTRAL_WORDS.split())
# With one of these, more is asked than a summary, and the model has to work out what.
_JOINING_WORDS = frozenset({"and", "then", "save", "write", "into"})


def file_summary(turn: Turn, _request: Request, text: str) -> Action | None:
    if len(text) > _LONGEST_REQUEST:
        return None
    mentions = mentioned_paths(text, turn.session.runtime.workspace)
    files = [each for each in mentions if not each.path.is_dir() and not each.name.isalpha()]
    if not files and "file:" in text:
        files = mentions
    if len(files) != 1 or find_urls(text):
        return None
    return _summary(turn, text.replace("file:", ""), files[0].name, files[0].path.name)


def _url_summary(turn: Turn, _request: Request, text: str) -> Action | None:
    urls = find_urls(text) if len(text) <= _LONGEST_REQUEST else []
    return _summary(turn, text, urls[0], urls[0]) if len(urls) == 1 else None


def _summary(turn: Turn, text: str, source: str, title: str) -> Action | None:
    """A question about the source is left to the loop, which reads only what answers it."""
    rest = text.replace(source, " ")
    said = [word for word in words(rest) if word not in _NEUTRAL]
    wishes = [word for word in said if not word.startswith(_SUMMARY_STARTS)]
    if wishes and (said[0] in wishes or _JOINING_WORDS & set(words(rest))):
        return None
    # After a colon or a full stop, the source may be only a part of the text to be summarised.
    if wishes and re.search(r"[:.\n]\s*\w", text.partition(source)[0]):
        return None
    focus = {"focus": " ".join(rest.split())} if wishes else {}

    def summarise(_previous: str) -> str:
        return f"Summary of {title}:\n\n" + tool_text(
            turn, "text_summarize", source=source, **focus
        )

    return summarise


URL_FETCHER = Agent(
    "url_fetcher",
    "Summarises a whole web page or online PDF.",
    "Summarise https://example.org/article",
    ("http://", "https://"),
    _url_summary,
)
