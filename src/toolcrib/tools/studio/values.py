"""Makers of the values that several tables need."""

import math
import os
import shlex
from typing import Any

from toolcrib.tools.studio.table import Made, first


def mapped(source: str, **values: Any) -> Made:
    """Their word as ours. A word that isn't named stays as it is."""
    return Made(source, lambda word: values.get(word, word))


def equals(source: str, *words: str) -> Made:
    return Made(source, lambda word: word in words)


def unless_zero(source: str) -> Made:
    return Made(source, lambda number: number or None)


def seconds(source: str = "timeout_ms") -> Made:
    return Made(source, lambda milliseconds: math.ceil(milliseconds / 1000))


def one(sources: str) -> Made:
    """For our tools that take one thing where theirs take a list."""

    def only(*values: Any) -> Any:
        items = as_list(first(*values))
        if len(items) > 1:
            raise ValueError("give one at a time")
        return items[0]

    return Made(sources, only)


def as_list(value: Any) -> list[Any]:
    if value is None:
        return []
    return value if isinstance(value, list) else [value]


def as_folder(path: str) -> str:
    return path.rstrip("/\\") + "/"


def destination(file: str, folder: str) -> Made:
    return Made(f"{file} {folder}", lambda path, into: path or as_folder(into))


def quoted(word: str) -> str:
    """One word for the shell, which stays text."""
    if os.name != "nt":
        return shlex.quote(word)
    if set(word) & set('"%!\r\n'):
        raise ValueError("it holds a character that cmd.exe would act on")
    return f'"{word}"'
