"""Keyword ranking, on SQLite's BM25."""

import re
import sqlite3
import weakref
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
    if not keywords(query):
        return []
    with closing(KeywordIndex()) as index:
        index.add(enumerate(texts))
        return index.rank(query, limit)


class KeywordIndex:
    """Numbered texts, for many queries. One thread at a time may use it."""

    def __init__(self) -> None:
        self._index = sqlite3.connect(":memory:", check_same_thread=False)
        self._index.execute(
            "CREATE VIRTUAL TABLE texts USING fts5(body, content='', tokenize=porter)"
        )
        self.close = weakref.finalize(self, self._index.close)

    def add(self, texts: Iterable[tuple[int, str]]) -> None:
        self._write("INSERT INTO texts (rowid, body) VALUES (?, ?)", texts)

    def remove(self, texts: Iterable[tuple[int, str]]) -> None:
        """Each must be as it was added."""
        self._write("INSERT INTO texts (texts, rowid, body) VALUES ('delete', ?, ?)", texts)

    def rank(self, query: str, limit: int, *, last_first: bool = False) -> list[int]:
        """`last_first` is the order among equals."""
        terms = [f'"{word}"' for word in keywords(query)]
        terms += [f'"{stem(word)}"*' for word in keywords(query) if len(word) > 5]
        if not terms:
            return []
        rows = self._index.execute(
            "SELECT rowid FROM texts WHERE texts MATCH ? ORDER BY rank, rowid * ? LIMIT ?",
            (" OR ".join(terms), -1 if last_first else 1, limit),
        )
        return [number for (number,) in rows]

    def _write(self, sql: str, texts: Iterable[tuple[int, str]]) -> None:
        with self._index:
            self._index.executemany(sql, ((number, spaced(text)) for number, text in texts))
