"""What the disk records about an entry."""

import os
import stat
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

Attribute = Literal["hidden", "readonly", "executable", "empty"]

_KINDS = {stat.S_IFREG: "file", stat.S_IFDIR: "folder", stat.S_IFLNK: "link"}


@dataclass(frozen=True)
class Facts:
    path: Path
    status: os.stat_result

    @classmethod
    def of(cls, path: Path) -> "Facts | None":
        """Of a link itself. None if nothing is there."""
        try:
            return cls(path, path.lstat())
        except (FileNotFoundError, NotADirectoryError):
            return None

    @property
    def name(self) -> str:
        return self.path.name

    @property
    def kind(self) -> str:
        return _KINDS.get(stat.S_IFMT(self.status.st_mode), "special file")

    @property
    def size(self) -> int | None:
        return self.status.st_size if self.kind == "file" else None

    @property
    def modified(self) -> float:
        return self.status.st_mtime

    @property
    def created(self) -> float:
        """On Linux, where Python is not told of a file's birth, the earliest time recorded."""
        earliest = min(self.status.st_ctime, self.status.st_mtime)
        return getattr(self.status, "st_birthtime", earliest)

    @property
    def attributes(self) -> list[Attribute]:
        is_flagged = getattr(self.status, "st_file_attributes", 0) & stat.FILE_ATTRIBUTE_HIDDEN
        is_open_folder = self.kind == "folder" and os.access(self.path, os.R_OK)
        holding: dict[Attribute, object] = {
            "hidden": self.name.startswith(".") or is_flagged,
            "readonly": not self.status.st_mode & 0o222,
            "executable": self.kind == "file" and self.status.st_mode & 0o111,
            "empty": self.size == 0 or (is_open_folder and not os.listdir(self.path)),
        }
        return [attribute for attribute, holds in holding.items() if holds]


Test = Callable[[Facts], bool]


def range_test(fact: str, least: float | None, most: float | None) -> list[Test]:
    """No test where there are no bounds."""

    def test(facts: Facts) -> bool:
        if (value := getattr(facts, fact)) is None:
            return False
        return (least is None or value >= least) and (most is None or value <= most)

    return [] if least is None and most is None else [test]
