"""The owner's extensions: a folder each, in the state folder, where no tool can reach."""

from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import msgspec

from toolcrib.errors import SetupError
from toolcrib.extensions.records import FOLDER, Extension, plain_name
from toolcrib.guard.grants import Grants
from toolcrib.guard.secrets import Redactor
from toolcrib.store import disk
from toolcrib.store.database import Database
from toolcrib.text.wording import did_you_mean


@dataclass(frozen=True)
class Shelf:
    home: Path

    @property
    def folder(self) -> Path:
        return self.home / FOLDER

    def names(self) -> list[str]:
        return sorted(file.stem for file in self.folder.glob("*.json"))

    def read(self) -> tuple[list[Extension], dict[str, str]]:
        """Those that can be used, and what is wrong with each of the others."""
        sound, problems = [], {}
        for name in self.names():
            try:
                sound.append(msgspec.json.decode(self._record(name).read_bytes(), type=Extension))
            except (OSError, ValueError, RecursionError) as error:
                problems[name] = f"Its record is damaged ({error}). Add it again, or remove it."
        return sound, problems

    def listing(self) -> list[dict[str, Any]]:
        """For display, so without keys. A broken one has a `problem`."""
        sound, problems = self.read()
        broken = [row_for(Extension(name, "python", "")) | {"kind": "broken"} for name in problems]
        rows = [*map(row_for, sound), *broken]
        return [row | {"problem": problems.get(row["name"], "")} for row in rows]

    def save(self, extension: Extension) -> None:
        """Takes the place of an earlier edition, whose approvals it does not inherit."""
        self._revoke(extension.name)
        with disk.replacing(self._record(extension.name), 0o600) as stream:
            stream.write(msgspec.json.encode(extension))
        kept = (extension.files(self.home), extension.storage(self.home))
        for path in (self.folder / extension.name).iterdir():
            if path not in kept:
                disk.remove(path)

    def remove(self, name: str) -> None:
        """With its data and its remembered approvals."""
        name = name if name in self.names() else plain_name(name)
        if name not in self.names():
            hint = did_you_mean(name, self.names()) or " `toolcrib add --list` shows them."
            raise SetupError(f"There is no extension {name}.{hint}")
        self._record(name).unlink()
        self._revoke(name)
        disk.remove(self.folder / name)

    def _record(self, name: str) -> Path:
        return self.folder / f"{name}.json"

    def _revoke(self, name: str) -> None:
        own = Extension(name, "python", "").scope("")
        with closing(Database(self.home)) as database:
            grants = Grants(database)
            for grant in grants.all():
                if grant.scope.startswith(own):
                    grants.revoke(grant.id)


def row_for(extension: Extension) -> dict[str, Any]:
    shown = ("name", "kind", "hosts", "readable", "writable", "trusted")
    tools = [offer.name for offer in extension.offers]
    source = Redactor(()).for_log(extension.source)  # A spec's URL may hold a key.
    return {name: getattr(extension, name) for name in shown} | {"source": source, "tools": tools}
