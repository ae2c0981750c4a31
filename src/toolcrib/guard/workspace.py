"""Turns the names that models write into real paths, and says which lie inside the roots."""

import os
import re
import unicodedata
from collections.abc import Callable, Sequence
from pathlib import Path
from urllib.parse import unquote

from toolcrib.errors import SetupError, ToolError

MAX_PATH_CHARACTERS = 4096


def _as_it_looks(name: str) -> str:
    """The name as a person sees it: composed accents, and one kind of space and apostrophe."""
    return re.sub(r"\s", " ", unicodedata.normalize("NFC", name)).replace("\u2019", "'")


def _in_any_case(name: str) -> str:
    return _as_it_looks(name).casefold()


class Workspace:
    def __init__(self, roots: Sequence[str], state_folder: Path) -> None:
        self.roots = tuple(Path(root) for root in roots)
        self.state_folder = state_folder
        # Paths are compared as text, which is ten times quicker than pathlib's way.
        self._starts = [_as_start(root) for root in self.roots]
        for root in self.roots:
            if not root.is_dir():
                raise SetupError(f"The root {root} is not a folder. Check --root.")

    def named(self, name: str, *, any_case: bool = True) -> Path:
        """The entry that `name` means, which need not exist. A link at the end is not followed.

        A name that is missing stands for the one entry that looks the same, if there is just one.
        """
        path = os.path.expanduser(_without_scheme(name))
        candidates = [root / path for root in self.roots]
        found = next((each for each in candidates if os.path.lexists(each)), None)
        found = found or _respell(candidates[0], _in_any_case if any_case else _as_it_looks)
        if found.name in ("", ".."):
            return Path(os.path.realpath(found))
        folder = os.path.dirname(found)
        real = os.path.realpath(folder)
        return found if real == folder else Path(real, found.name)

    def root_of(self, path: Path) -> Path | None:
        text = _as_start(path)
        for root, start in zip(self.roots, self._starts, strict=True):
            if text.startswith(start):
                return root
        return None

    def is_state(self, path: Path) -> bool:
        # Letter case is ignored because macOS and Windows ignore it.
        state = str(self.state_folder).casefold() + os.sep
        return (str(path).casefold() + os.sep).startswith(state)

    def holds_state(self, folder: Path) -> bool:
        below = os.path.join(folder, "").casefold()
        return self.is_state(folder) or str(self.state_folder).casefold().startswith(below)

    def shown(self, path: Path) -> str:
        """The shortest name that leads back to `path`."""
        if _as_start(path).startswith(self._starts[0]):
            return "/".join(path.parts[len(self.roots[0].parts) :]) or "."
        return str(path)


def _as_start(path: Path) -> str:
    """How the paths below `path` begin."""
    return os.path.normcase(path).removesuffix(os.sep) + os.sep


def _without_scheme(name: str) -> str:
    if "\0" in name or len(name) > MAX_PATH_CHARACTERS:
        raise ToolError(f"A path is at most {MAX_PATH_CHARACTERS} characters, none of them NUL.")
    if name.startswith("file://"):
        name = re.sub(r"^/(?=[A-Za-z]:)", "", unquote(name.removeprefix("file://")))
    # Merely looking up a network share makes Windows send that host the user's login.
    if os.name == "nt" and re.match(r"[\\/]{2}", name):
        raise ToolError("Network paths can't be used. Map the share to a drive letter.")
    return name.removeprefix("file:")


def _respell(path: Path, spelling: Callable[[str], str]) -> Path:
    found = Path(path.anchor)
    for part in path.parts[1:]:
        if not os.path.lexists(found / part):
            wanted = spelling(part)
            alike = [name for name in names_in(found) if spelling(name) == wanted]
            part = alike[0] if len(alike) == 1 else part
        found /= part
    return found


def names_in(folder: Path) -> list[str]:
    try:
        return os.listdir(folder)
    except OSError:
        return []
