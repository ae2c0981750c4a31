"""SKILL.md, in the Agent Skills format: YAML front matter, then Markdown."""

import re
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from toolcrib.errors import ToolError

MAX_DESCRIPTION = 1024
MAX_COMPATIBILITY = 500
NAME_RULE = "1 to 64 of a-z, 0-9 and single hyphens between them"
_MAX_FRONT_MATTER = 10_000
_PARTS = re.compile(r"\s*---[ \t]*\n(.*?)^---[ \t]*$(.*)", re.DOTALL | re.MULTILINE)
_PLAIN_WITH_COLON = re.compile(r"^([\w-]+): +([^\s\"'|>\[{].*:(?: .*)?)$", re.MULTILINE)


@dataclass(frozen=True)
class Document:
    fields: dict[str, Any]
    body: str
    is_valid_yaml: bool = True

    def text(self, field: str) -> str:
        value = self.fields.get(field)
        return " ".join(value.split()) if isinstance(value, str) else ""

    @property
    def metadata(self) -> dict[str, str]:
        given = self.fields.get("metadata")
        pairs = given.items() if isinstance(given, dict) else ()
        return {name: value for name, value in pairs if isinstance(value, str)}

    def faults(self, folder_name: str) -> list[str]:
        """Where it departs from the format. Other programs may refuse it for any of these."""
        name, description = self.text("name"), self.text("description")
        optional = ("license", "compatibility", "allowed-tools")
        checks = {
            "A value that holds a colon must be in quotes.": self.is_valid_yaml,
            f"name must be {NAME_RULE}.": is_skill_name(name),
            f"name must be the folder's name, {folder_name}.": name == folder_name,
            f"description must be 1 to {MAX_DESCRIPTION:,} characters.": (
                0 < len(description) <= MAX_DESCRIPTION
            ),
            f"compatibility must be at most {MAX_COMPATIBILITY} characters.": (
                len(self.text("compatibility")) <= MAX_COMPATIBILITY
            ),
            "metadata must map names to text.": self.metadata == self.fields.get("metadata", {}),
            "It has no instructions below the front matter.": bool(self.body),
        }
        for field in optional:
            checks[f"{field} must be text."] = isinstance(self.fields.get(field, ""), str)
        return [fault for fault, holds in checks.items() if not holds]

    def written(self) -> str:
        import yaml

        front = yaml.safe_dump(self.fields, sort_keys=False, allow_unicode=True, width=100_000)
        return f"---\n{front}---\n\n{self.body}\n"


def is_skill_name(name: str) -> bool:
    return len(name) <= 64 and re.fullmatch(r"[a-z0-9]+(-[a-z0-9]+)*", name) is not None


def as_skill_name(words: str) -> str:
    return "-".join(re.findall(r"[^\W_]+", words.lower()))


def parse(text: str) -> Document:
    parts = _PARTS.match(text.replace("\r\n", "\n"))
    if not parts:
        raise ToolError("It must start with front matter between two lines of ---.")
    front, body = parts.groups()
    if len(front) > _MAX_FRONT_MATTER:
        raise ToolError(f"Its front matter is over {_MAX_FRONT_MATTER:,} characters.")
    try:
        return Document(_fields(front), body.strip())
    except ToolError:
        # People write "description: Use when: ...", which is not YAML.
        return Document(_fields(_PLAIN_WITH_COLON.sub(r"\1: >-\n  \2", front)), body.strip(), False)


@lru_cache(maxsize=2000)
def _fields(front: str) -> dict[str, Any]:
    import yaml

    try:
        # This loader builds only text, lists and maps, so `name: 2024` stays text.
        fields = yaml.load(front, yaml.BaseLoader)
    except (yaml.YAMLError, RecursionError) as error:
        problem = getattr(error, "problem", None) or "it can't be read"
        raise ToolError(f"Its front matter is not valid YAML: {problem}.") from None
    if not isinstance(fields, dict):
        raise ToolError("Its front matter must have the lines name: and description:.")
    return fields
