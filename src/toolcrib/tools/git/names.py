"""Checks the names that a caller gives, so that git takes each for what it is meant to be."""

import codecs
import os
import re

from toolcrib.errors import ToolError

_LONGEST = 1000


def plain(name: str, what: str) -> str:
    """A branch, remote or address that can't pass for an option."""
    name = name.strip()
    if name.startswith("-"):
        raise ToolError(f"{what} can't start with a dash: git would take it for an option.")
    if not name or len(name) > _LONGEST or re.search(r"[\x00-\x1f\x7f]", name):
        raise ToolError(f"{what} must be one line of 1 to {_LONGEST:,} characters.")
    return name


def branch(name: str) -> str:
    # In a push or a fetch, a colon deletes or overwrites a branch and a plus sign forces.
    name = plain(name, "A branch's name")
    if re.search(r"[:*?\[\\^~ ]|^\+|@\{", name):
        raise ToolError(f"{name!r} is not a branch's name. Use letters, digits, -, _ and /.")
    return name


def commit(ref: str) -> str:
    """`ref`, held to a commit. A blob or a tree has no path by which to know it for a secret."""
    ref = plain(ref, "ref")
    if ":" in re.sub(r"@\{[^{}]*\}", "", ref):
        raise ToolError("ref must name a commit, branch or tag. Give the file as path.")
    return ref + "^{commit}"


def commits(ref: str) -> str:
    """One commit, or a range such as `main..topic`."""
    first, dots, last = [*re.split(r"(\.\.\.?)", plain(ref, "ref"), maxsplit=1), "", ""][:3]
    return commit(first or "HEAD") + dots + commit(last or "HEAD") if dots else commit(first)


def without_password(text: str) -> str:
    """A token is given as an address's user name as often as it is given as the password."""
    return re.sub(r"(?i)\b(https?://|\w{2,10}://(?=[^/\s@]*:))[^/\s]*@", r"\1", text)


def on_one_line(path: str) -> str:
    """A line break in a file's name must not pass for the next line of a result."""
    return path.replace("\n", "\\n").replace("\r", "\\r")


def unquoted(path: bytes) -> str:
    """A path as git prints it, which is in C's quotes if it holds an unusual character."""
    if path.startswith(b'"'):
        path = codecs.decode(path[1:-1], "unicode_escape").encode("latin-1")
    return os.fsdecode(path)
