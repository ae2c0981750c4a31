"""The skills that a workspace sees."""

from dataclasses import dataclass
from pathlib import Path

from toolcrib.errors import ToolError
from toolcrib.guard.reading import Reader
from toolcrib.guard.skill_folders import MAIN_FILE, SkillFolder, skill_folders
from toolcrib.text.decoding import decode
from toolcrib.text.wording import did_you_mean
from toolcrib.tools.skills.document import MAX_DESCRIPTION, Document, as_skill_name, parse

BUILT_IN = Path(__file__).with_name("built_in")


@dataclass(frozen=True)
class Skill:
    name: str
    """Unique. Where another skill has its name, its source comes first: `workspace/caveman`."""
    folder: SkillFolder
    document: Document

    @property
    def description(self) -> str:
        return self.document.text("description")[:MAX_DESCRIPTION]

    @property
    def other_names(self) -> list[str]:
        return self.document.metadata.get("aliases", "").split()

    @property
    def facts(self) -> dict[str, str]:
        folder = self.folder
        place = {"source": str(folder.source), "category": folder.category}
        return {"name": self.name, "description": self.description, **place}


class Library:
    """Read from disk each time, and never at start-up. For example `Library(context.files)`."""

    def __init__(self, reader: Reader) -> None:
        self.skills: dict[str, Skill] = {}
        self.broken: list[tuple[SkillFolder, str]] = []
        """The folders that were skipped, each with the reason."""
        self._aliases: set[str] = set()
        for folder in skill_folders(reader, BUILT_IN):
            try:
                self._add(folder)
            except (ToolError, OSError) as error:
                self.broken.append((folder, str(error)))

    def lookup(self, name: str) -> Skill | None:
        """Also by an alias, in any letter case, and with a category in front."""
        name = name.strip().removesuffix(f"/{MAIN_FILE}")
        plain = as_skill_name(name.rpartition("/")[2])
        aliased = (skill for skill in self.skills.values() if plain in skill.other_names)
        return self.skills.get(name) or self.skills.get(plain) or next(aliased, None)

    def get(self, name: str) -> Skill:
        if skill := self.lookup(name):
            return skill
        for folder, reason in self.broken:
            if folder.path.name == name:
                raise ToolError(f"The skill {name} can't be used. {reason}")
        hint = did_you_mean(name, self.skills) or " skill_find looks for skills by goal."
        raise ToolError(f"There is no skill {name[:100]!r}.{hint}")

    def folder(self, name: str) -> SkillFolder:
        """Of a broken skill too."""
        broken = (folder for folder, _reason in self.broken if folder.path.name == name)
        return next(broken, None) or self.get(name).folder

    def _add(self, folder: SkillFolder) -> None:
        document = parse(text_of(folder))
        if not document.text("description"):
            raise ToolError("It has no description.")
        name = as_skill_name(document.text("name"))[:64] or as_skill_name(folder.path.name)
        if name in self.skills or name in self._aliases:
            name = f"{folder.source}/{name}"
        skill = self.skills.setdefault(name, Skill(name, folder, document))
        self._aliases.update(skill.other_names)


def text_of(folder: SkillFolder, name: str = MAIN_FILE) -> str:
    return folder.reader.masked(folder.entry(name), decode(folder.read(name)))
