"""Keyword ranking, on SQLite's BM25."""

import re
import sqlite3
from collections.abc import Iterable
from contextlib import closing

MAX_KEYWORDS = 32
SHORTEST_STEM = 4
_LONGEST_QUERY = 20_000

# Thai, kana, Han and Hangul: no spaces between words, or endings that are joined to them.
_UNSPACED = re.compile(
    r"[\u0e01-\u0e30\u3041-\u3096\u30a1-\u30fa\u30fc\u3400-\u9fff\uac00-\ud7a3]+"
)

_FILLER_WORDS = """
    a about all an and any are as at be by can could did do does for from had has have how i in is
    it its me my of on or our please s say says see should show so tell than that the their them
    there these they this to us was we were what when where which who why will with would you your
"""
FILLER = frozenset(_FILLER_WORDS.split())


def words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", text.lower())


def is_unspaced(word: str) -> bool:
    return _UNSPACED.match(word) is not None


def spaced(text: str, *, singles: bool = True) -> str:
    """`text` with each pair of characters as a word, in scripts that don't set words apart."""

    def split(match: re.Match[str]) -> str:
        run = match[0]
        pairs = [run[at : at + 2] for at in range(len(run) - 1)]
        return f" {' '.join([*pairs, *run] if singles or not pairs else pairs)} "

    return text if text.isascii() else _UNSPACED.sub(split, text)


def keywords(text: str) -> list[str]:
    every_word = list(dict.fromkeys(words(spaced(text[:_LONGEST_QUERY], singles=False))))
    return ([word for word in every_word if word not in FILLER] or every_word)[:MAX_KEYWORDS]


def stem(word: str) -> str:
    """A start that the word's other forms and spellings share: enough to sift text by."""
    return word[: max(SHORTEST_STEM, len(word) - 3)] if word.isalpha() else word


def rank(query: str, texts: Iterable[str], limit: int) -> list[int]:
    """Positions of the texts that share words with `query`, best first."""
    terms = [f'"{word}"' for word in keywords(query)]
    terms += [f'"{stem(word)}"*' for word in keywords(query) if len(word) > 5]
    if not terms:
        return []
    with closing(sqlite3.connect(":memory:")) as index:
        index.execute("CREATE VIRTUAL TABLE texts USING fts5(body, content='', tokenize=porter)")
        bodies = enumerate(map(spaced, texts))
        index.executemany("INSERT INTO texts (rowid, body) VALUES (?, ?)", bodies)
        rows = index.execute(
            "SELECT rowid FROM texts WHERE texts MATCH ? ORDER BY rank, rowid LIMIT ?",
            (" OR ".join(terms), limit),
        )
        return [position for (position,) in rows]
