"""Git's settings, sorted by who wrote them: the user, or whoever made the repository."""

import os
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

Pair = tuple[str, str]

CREDENTIAL_HELPER = r"credential\.(.+\.)?helper"
_MOST_FILES = 50
_MOST_REMEMBERED = 64
_INCLUDE = re.compile(r"include\.path|includeif\..*\.path")
# The user's files of settings can hold tokens, so in the sandbox git is handed just these.
_HANDED_OVER = re.compile(
    r"(user|author|committer)\.(name|email)|init\.defaultbranch|safe\.directory|commit\.cleanup"
    r"|core\.(autocrlf|eol|safecrlf|excludesfile|attributesfile|hookspath|whitespace|longpaths)"
    r"|diff\.algorithm|(filter|merge|rebase|rerere|i18n)\..+"
)


@dataclass(frozen=True)
class Setting:
    key: str
    value: str
    is_users: bool
    file: Path

    @property
    def included(self) -> Path | None:
        if not _INCLUDE.fullmatch(self.key):
            return None
        return self.file.parent / os.path.expanduser(self.value)


@dataclass(frozen=True)
class Configuration:
    settings: Sequence[Setting]

    def get(self, key: str) -> str:
        return next((each.value for each in reversed(self.settings) if each.key == key), "")

    def is_on(self, key: str) -> bool:
        return self.get(key).lower() not in ("", "false", "no", "off", "0")

    def of_user(self, pattern: str) -> list[Pair]:
        return self._matching(pattern, is_users=True)

    def of_repository(self, pattern: str) -> list[Pair]:
        return self._matching(pattern, is_users=False)

    @property
    def remotes(self) -> list[str]:
        found = (re.fullmatch(r"remote\.(.+)\.url", each.key) for each in self.settings)
        return list(dict.fromkeys(match[1] for match in found if match))

    @property
    def handed_over(self) -> list[Pair]:
        overruled = {key for key, _ in self.of_repository(_HANDED_OVER.pattern)}
        return [pair for pair in self.of_user(_HANDED_OVER.pattern) if pair[0] not in overruled]

    @property
    def users_files(self) -> list[Path]:
        """The user's own ignore patterns, attributes and hooks."""
        named = self.of_user(r"core\.(excludesfile|attributesfile|hookspath)")
        paths = (Path(os.path.expanduser(value)) for _, value in named)
        return [path for path in paths if path.is_absolute() and path.exists()]

    @property
    def without_filters(self) -> list[Pair]:
        """Switches off the repository's own filter programs."""
        drivers = {key.rpartition(".")[0] for key, _ in self.of_repository(r"filter\..+\.\w+")}
        off = {"clean": "", "smudge": "", "process": "", "required": "false"}
        pairs = [(f"{name}.{key}", value) for name in sorted(drivers) for key, value in off.items()]
        return pairs + [
            pair for pair in self.of_user(r"filter\.lfs\.\w+") if "filter.lfs" in drivers
        ]

    def _matching(self, pattern: str, *, is_users: bool) -> list[Pair]:
        mine = (each for each in self.settings if each.is_users is is_users)
        return [(each.key, each.value) for each in mine if re.fullmatch(pattern, each.key)]


def as_variables(pairs: Sequence[Pair]) -> dict[str, str]:
    """Settings that overrule every file. Unlike `-c`, these take any key."""
    variables = {"GIT_CONFIG_COUNT": str(len(pairs))}
    for number, (key, value) in enumerate(pairs):
        variables |= {f"GIT_CONFIG_KEY_{number}": key, f"GIT_CONFIG_VALUE_{number}": value}
    return variables


_remembered: dict[tuple[Path, ...], tuple[list[Path], list[object], Configuration]] = {}


def load(store: Sequence[Path], list_all: Callable[..., bytes]) -> Configuration:
    """`list_all` runs git, given files to read and options. `store` is git's folders, if any."""
    files = _global_files()
    key = (*store, *files)
    if (known := _remembered.get(key)) and _stamps(known[0]) == known[1]:
        return known[2]
    watched = [folder / name for folder in store for name in ("config", "config.worktree", "HEAD")]
    # Git gives up at an included file that it may not read, so those are found beforehand.
    for file in islice(files, _MOST_FILES):
        if file.is_file() and b"[include" in file.read_bytes().lower():
            own = _parsed(list_all([file], "--no-includes", f"--file={file}"))
            files += {each.included for each in own if each.included} - set(files)
    stamps = _stamps([*watched, *files])
    configuration = Configuration(list(_parsed(list_all([*filter(Path.is_file, files)]))))
    # What a repository includes can be any file of the workspace, and change at any time.
    if not configuration.of_repository(_INCLUDE.pattern):
        if len(_remembered) >= _MOST_REMEMBERED:
            _remembered.clear()
        _remembered[key] = ([*watched, *files], stamps, configuration)
    return configuration


def _global_files() -> list[Path]:
    if named := os.environ.get("GIT_CONFIG_GLOBAL"):
        return [Path(named)]
    shared = Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config")
    return [Path.home() / ".gitconfig", shared / "git/config"]


def _stamps(files: Iterable[Path]) -> list[object]:
    stamps: list[object] = []
    for file in files:
        try:
            status = file.stat()
            stamps.append((status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns))
        except OSError:
            stamps.append(None)
    return stamps


def _parsed(listing: bytes) -> Iterator[Setting]:
    fields = os.fsdecode(listing).split("\0")[:-1]
    for scope, origin, entry in zip(fields[::3], fields[1::3], fields[2::3], strict=True):
        key, has_value, value = entry.partition("\n")
        is_users = scope not in ("local", "worktree")
        yield Setting(key, value if has_value else "true", is_users, Path(origin.partition(":")[2]))
