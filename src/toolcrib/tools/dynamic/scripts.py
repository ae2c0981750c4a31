"""Where dynamic tools are kept: in the state folder, apart for each workspace."""

import hashlib
import logging
import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

import msgspec

from toolcrib.errors import ToolError
from toolcrib.settings import Settings
from toolcrib.store.disk import replacing
from toolcrib.text.wording import did_you_mean

logger = logging.getLogger(__name__)

Language = Literal["python", "javascript"]
MAX_SCRIPTS = 200


@dataclass(frozen=True)
class Script:
    name: str
    description: str
    language: Language
    code: str
    schema: dict[str, Any]


class Scripts:
    def __init__(self, settings: Settings) -> None:
        workspace = hashlib.sha256(os.fsencode(settings.roots[0])).hexdigest()[:16]
        self.folder = settings.home / "dynamic" / workspace

    def names(self) -> list[str]:
        return sorted(file.stem for file in self.folder.glob("*.json"))

    def all(self) -> list[Script]:
        scripts = []
        for name in self.names():
            try:
                scripts.append(self.get(name))
            except ToolError as error:
                logger.warning("%s", error)
        return scripts

    def get(self, name: str) -> Script:
        if not (file := self.file(name)).exists():
            hint = did_you_mean(name, self.names()) or " dynamic_list shows them."
            raise ToolError(f"There is no custom tool {name} in this workspace.{hint}")
        return _read(file)

    def previous(self, name: str) -> Script:
        if not (file := self.file(name, "old")).exists():
            raise ToolError(f"No tool {name} has been deleted or replaced in this workspace.")
        return _read(file)

    def save(self, script: Script) -> None:
        content, file = msgspec.json.encode(script), self.file(script.name)
        if not file.exists() and len(self.names()) >= MAX_SCRIPTS:
            raise ToolError(f"A workspace keeps at most {MAX_SCRIPTS} custom tools. Delete one.")
        self.folder.mkdir(parents=True, exist_ok=True)
        if file.exists() and file.read_bytes() != content:
            self.retire(script.name)
        with replacing(file, 0o600) as stream:
            stream.write(content)

    def retire(self, name: str) -> None:
        self.file(name).replace(self.file(name, "old"))

    def file(self, name: str, ending: str = "json") -> Path:
        return self.folder / f"{name}.{ending}"


def _read(file: Path) -> Script:
    try:
        return msgspec.json.decode(file.read_bytes(), type=Script)
    except (OSError, msgspec.DecodeError) as error:
        raise ToolError(f"The custom tool {file.stem} is damaged ({error}).") from None
