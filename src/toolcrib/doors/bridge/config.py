"""Named repositories, from a config.json or from the roots."""

import hashlib
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path
from typing import Any

import msgspec

from toolcrib.errors import SetupError
from toolcrib.settings import Settings
from toolcrib.store.blobs import digest_of
from toolcrib.text.decoding import NotText, decode
from toolcrib.values import parse_json

_ALL_INTERFACES = ("0.0.0.0", "::")


class Repository(msgspec.Struct, frozen=True):
    path: str
    enabled: bool = True
    description: str | None = None


class _Saved(msgspec.Struct):
    repositories: dict[str, Repository]
    host: str = ""
    port: int | None = None
    auth_token: str = ""


@dataclass(frozen=True)
class Config:
    file: Path | None = None
    repositories: Mapping[str, Repository] = field(default_factory=dict)
    settings: Mapping[str, Any] = field(default_factory=dict)
    remarks: Sequence[str] = ()
    """What the owner should know was not taken as written."""

    @property
    def roots(self) -> tuple[str, ...]:
        return tuple(each.path for each in self.repositories.values() if each.enabled)

    def named(self, roots: Sequence[str]) -> dict[str, Repository]:
        """The repositories, and every other root by its folder's name."""
        repositories = dict(self.repositories)
        for root in dict.fromkeys(roots):
            if root not in self.roots:
                name = Path(root).name or "root"
                names = (name if number == 1 else f"{name}-{number}" for number in count(1))
                repositories[next(n for n in names if n not in repositories)] = Repository(root)
        return repositories


def load_config(file: Path) -> Config:
    try:
        saved = msgspec.convert(parse_json(decode(file.read_bytes())), _Saved, strict=False)
    except (ValueError, NotText) as error:
        raise SetupError(f"{file} is not a valid config: {error}") from None
    file = file.parent.resolve() / file.name
    repositories, remarks = {}, []
    for name, given in saved.repositories.items():
        if not given.path.strip() or "\0" in given.path:
            raise SetupError(f"The repository {name} in {file} needs a folder as its path.")
        path = os.path.realpath(file.parent / os.path.expanduser(given.path))
        is_missing = given.enabled and not os.path.isdir(path)
        if is_missing:
            remarks.append(f"The repository {name} is disabled, since {path} is not a folder.")
        repositories[name] = Repository(path, given.enabled and not is_missing, given.description)
    if not any(each.enabled for each in repositories.values()):
        raise SetupError(" ".join([f"{file} has no repository to serve.", *remarks]))
    if saved.host in _ALL_INTERFACES:
        remarks.append(f"A tunnel needs only 127.0.0.1. To bind {saved.host}, give it as --host.")
        saved.host = ""
    settings = {"host": saved.host or None, "port": saved.port, "token": saved.auth_token or None}
    return Config(file, repositories, settings, remarks)


def refuse_tampering(file: Path, settings: Settings) -> None:
    """A config inside a served folder can be changed by a model, so it must stay as it was."""
    seal = settings.home / "seals" / hashlib.sha256(os.fsencode(file)).hexdigest()[:16]
    if seal.exists() and seal.read_text() != digest_of(file):
        raise SetupError(
            f"{file} has changed since it was served from a folder that models can write to. "
            f"Check it. Then move it out of that folder, or delete {seal}."
        )
    if any(file.is_relative_to(root) for root in settings.roots):
        seal.parent.mkdir(mode=0o700, exist_ok=True)
        seal.write_text(digest_of(file))
