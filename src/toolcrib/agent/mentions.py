"""Finds the paths and URLs that a message names."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from toolcrib.core.runtime import Session
from toolcrib.errors import ToolError
from toolcrib.guard.workspace import Workspace
from toolcrib.text.urls import find_urls, without_urls

_INSTRUCTION_CHARACTERS = 2000
_MAX_WORDS_IN_A_NAME = 6
_WORD = re.compile(r"""(?<!\w)(["'`])([^"`\n]{1,300}?)\1(?!\w)|\S+""")
_FILE_NAME = re.compile(r"[^\s@=]*[\w)\]]\.[A-Za-z][A-Za-z0-9]{0,7}|\.[A-Za-z][\w.-]+")
_NESTED = re.compile(r"[\w-]+(?:/[\w-]+)+")
_PATH = re.compile(r"(?:file:|~[/\\]|\.{0,2}/[\w.]|[A-Za-z]:[/\\]|[\w.-]+/$).*")


@dataclass(frozen=True)
class Mention:
    name: str
    """As it was typed, without `file:` or quotes."""
    path: Path


def as_attachment(name: str, text: str) -> str:
    """A document as a part of a message that the user did not type."""
    return f"<context>\n{name}:\n{text}\n</context>"


def typed_part(message: str) -> str:
    """Without the documents that chat programs paste into the user's message."""
    for opening, closing in (("<context>", "</context>"), ("<source", "</source>")):
        start, end = message.find(opening), message.rfind(closing)
        if 0 <= start < end:
            message = message[:start] + message[end + len(closing) :]
    return message


def instruction_part(message: str) -> str:
    """An instruction stands before or after a long pasted text, not in its middle."""
    if len(message) <= 2 * _INSTRUCTION_CHARACTERS:
        return message
    # Whole words only: the start of a path is another, wider path.
    start = message[:_INSTRUCTION_CHARACTERS].rsplit(maxsplit=1)[:-1]
    end = message[-_INSTRUCTION_CHARACTERS:].split(maxsplit=1)[1:]
    return "\n".join(start + end)


def mentioned_paths(message: str, workspace: Workspace) -> list[Mention]:
    """Names that exist, and names that look like a path although nothing is there."""
    found: dict[Path, Mention] = {}
    for name in _names(_words(message), workspace):
        with suppress(ToolError, OSError):
            path = workspace.named(name)
            typed = name if name.startswith("file://") else name.removeprefix("file:")
            found.setdefault(path, Mention(typed, path))
    return list(found.values())


def note_mentions(session: Session, message: str, *, by_owner: bool) -> None:
    """What the owner types is consent to read it. From anyone else it is leave to ask."""
    conversation, message = session.conversation, typed_part(message)
    paths = conversation.consented_paths if by_owner else conversation.mentioned_paths
    for mention in mentioned_paths(message, session.runtime.workspace):
        paths.add(Path(os.path.realpath(mention.path)))
    conversation.typed_urls.update(find_urls(instruction_part(message)))


def _words(message: str) -> list[str]:
    message = without_urls(instruction_part(message)).replace("file: ", "file:")
    return [match[2] or match[0] for match in _WORD.finditer(message)]


def _names(words: list[str], workspace: Workspace) -> Iterator[str]:
    at = 0
    while at < len(words):
        # The longest run of words that exists, since names have spaces in them.
        runs = (" ".join(words[at : at + count]) for count in range(_MAX_WORDS_IN_A_NAME, 0, -1))
        existing = (name for run in runs for name in _spellings(run) if _exists(name, workspace))
        if name := next(existing, None):
            yield name
            at += 1 if name in words[at] else len(name.split())
            continue
        name = _spellings(words[at])[0]
        is_a_file = _FILE_NAME.fullmatch(name.replace(" ", "_")) and len(name) > 3
        is_in_a_folder = _NESTED.fullmatch(name) and _exists(name.partition("/")[0], workspace)
        if is_a_file or is_in_a_folder or _PATH.match(name):
            yield name
        at += 1


def _spellings(run: str) -> tuple[str, str]:
    """Without the punctuation of the sentence around it, and with."""
    bare = run.lstrip("([<\"'`@*").rstrip(".,;:!?)]>\"'`*").removesuffix("'s")
    return bare, run.rstrip(".,;:!?")


def _exists(name: str, workspace: Workspace) -> bool:
    # A lone slash, tilde or dot in a sentence is no consent to read everything below it.
    if not re.search(r"\w", name.removeprefix("file:")) or re.fullmatch(r"~\w+.*", name):
        return False
    path = os.path.expanduser(name.removeprefix("file:"))
    return any(os.path.lexists(root / path) for root in workspace.roots)
