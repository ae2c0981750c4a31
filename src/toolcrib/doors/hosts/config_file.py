"""toolcrib's entry in a host's file. Everything else there stays byte for byte."""

import codecs
import json
import os
from dataclasses import dataclass
from itertools import count, pairwise
from pathlib import Path
from typing import Any

from toolcrib.doors.hosts.entries import ENTRY_NAME
from toolcrib.doors.hosts.known import Host
from toolcrib.errors import SetupError
from toolcrib.formats.structured import json_text
from toolcrib.formats.structured.keys import REMOVED, Change
from toolcrib.store.disk import replacing

_OF_ANOTHER_TRANSPORT = ("url", "headers", "type")
_STRICT_MODES = [("--mode", "read-only"), ("--mode", "ask")]


@dataclass(frozen=True)
class Edit:
    path: Path
    changed: bool
    backup: Path | None = None


class ConfigFile:
    """Reads the file at once. Raises `SetupError` if it is not one that can be edited safely."""

    def __init__(self, host: Host) -> None:
        if host.file is None:
            raise SetupError(f"{host.title} has no settings file. Use its own settings page.")
        self.path = host.file()
        self._section = host.section
        self._content = self.path.read_bytes() if self.path.exists() else None
        try:
            self._text = (self._content or b"").decode("utf-8-sig")
            self._document = json_text.parse(self._text) if self._text.strip() else {}
        except ValueError as error:
            raise self._unusable(f"is not valid JSON in UTF-8 ({error})") from None
        if not isinstance(self._document, dict):
            raise self._unusable("holds no JSON object")
        servers = self._document.get(self._section) or {}
        if not isinstance(servers, dict):
            raise self._unusable(f"has a {self._section} that is not an object")
        self._servers = servers

    @property
    def entry(self) -> Any:
        """None when the host is not connected."""
        return self._servers.get(ENTRY_NAME)

    def connect(self, entry: dict[str, Any]) -> Edit:
        """What the owner added to an earlier entry, such as a timeout or a variable, is kept."""
        old = self.entry if isinstance(self.entry, dict) else {}
        kept = {name: value for name, value in old.items() if name not in _OF_ANOTHER_TRANSPORT}
        merged = {**kept, **entry}
        if "--mode" not in entry["args"] and isinstance(old.get("args"), list):
            # Connecting again, as after moving the installation, must not widen what is allowed.
            strict = (
                word for pair in pairwise(old["args"]) if pair in _STRICT_MODES for word in pair
            )
            merged["args"] = [*entry["args"], *strict]
        if isinstance(old.get("env"), dict):
            merged["env"] = {**old["env"], **entry.get("env", {})}
        if merged == self.entry:
            return Edit(self.path, changed=False)
        if isinstance(self._document.get(self._section), dict):
            return self._apply(Change((self._section, ENTRY_NAME), merged))
        return self._apply(Change((self._section,), {ENTRY_NAME: merged}))

    def remove(self) -> Edit:
        if ENTRY_NAME not in self._servers:
            return Edit(self.path, changed=False)
        return self._apply(Change((self._section, ENTRY_NAME), REMOVED))

    def _apply(self, change: Change) -> Edit:
        if self._text.strip() in ("", "{}"):
            text = json.dumps({self._section: change.value}, indent=2, ensure_ascii=False) + "\n"
        elif self._text.count("\r\n") == self._text.count("\n") > 0:
            text = json_text.edit(self._text.replace("\r\n", "\n"), change).replace("\n", "\r\n")
        else:
            text = json_text.edit(self._text, change)
        has_mark = (self._content or b"").startswith(codecs.BOM_UTF8)
        content = text.encode("utf-8-sig" if has_mark else "utf-8")
        target = Path(os.path.realpath(self.path))  # A link into a dotfiles folder stays a link.
        target.parent.mkdir(parents=True, exist_ok=True)
        backup = self._back_up()
        with replacing(target, 0o600) as stream:
            stream.write(content)
        return Edit(self.path, True, backup)

    def _back_up(self) -> Path | None:
        if self._content is None:
            return None
        names = (Path(f"{self.path}.toolcrib-{number}.bak") for number in count(1))
        backup = next(name for name in names if not os.path.lexists(name))
        with replacing(backup, 0o600) as stream:  # Other servers' entries hold their keys.
            stream.write(self._content)
        return backup

    def _unusable(self, fault: str) -> SetupError:
        return SetupError(f"{self.path} {fault}, so it was left alone. Mend it or move it aside.")
