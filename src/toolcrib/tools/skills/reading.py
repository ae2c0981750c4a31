"""Finding and reading skills."""

from collections.abc import Sequence
from functools import lru_cache
from typing import TYPE_CHECKING

from toolcrib.core.context import Context
from toolcrib.core.results import Result
from toolcrib.core.tool import Effect, tool
from toolcrib.errors import ToolError
from toolcrib.guard.skill_folders import MAIN_FILE, Source
from toolcrib.settings import Settings
from toolcrib.text.blending import blended
from toolcrib.text.tokens import shorten
from toolcrib.text.wording import listed
from toolcrib.tools.skills.library import Library, Skill, text_of

if TYPE_CHECKING:
    from toolcrib.models.embedding import Embedder, Vectors

SKILLS_SHOWN = 4


@tool(
    Effect.READS,
    keywords="recommend playbook workflow procedure guide recipe skills",
    examples=[("Is there a skill for reviewing code?", {"goal": "review code"})],
)
def skill_find(context: Context, goal: str = "") -> Result:
    """Find a skill: step-by-step instructions for a kind of work.

    Args:
        goal: The work, in plain words. Without it, every skill is named.
    """
    library = Library(context.files)
    skills = list(library.skills.values())
    found = recommend(goal, skills, context.settings)[:SKILLS_SHOWN] if goal.strip() else []
    if found:
        lines = ["Read one with skill_read:", *map(_line, found)]
    else:
        opening = "No skill matches that. These are all of them:" if goal.strip() else "Skills:"
        lines = [opening, *_by_group(skills)]
    if library.broken:
        names = listed([folder.path.name for folder, _reason in library.broken])
        lines.append(f"Skipped as broken (skill_validate says why): {names}")
    facts = [skill.facts for skill in (found if goal.strip() else skills)]
    return Result("\n".join(lines), {"skills": facts})


@tool(
    Effect.READS,
    keywords="load follow playbook instructions skills",
    examples=[("Open the code-review skill", {"name": "code-review"})],
)
def skill_read(context: Context, name: str, file: str = "") -> Result:
    """Read a skill's instructions.

    Args:
        name: The skill, as skill_find gives it.
        file: One of the skill's other files, in place of its instructions.
    """
    skill = Library(context.files).get(name)
    files = [each for each in skill.folder.files() if each != MAIN_FILE]
    file = file.replace("\\", "/").removeprefix("./")
    if file and file not in (*files, MAIN_FILE):
        raise ToolError(
            f"{skill.name} has no file {file[:100]!r}. It has {listed(files) or 'none'}."
        )
    text = text_of(skill.folder, file) if file else instructions(skill)
    return Result(text, {**skill.facts, "files": files})


def instructions(skill: Skill) -> str:
    parts = [skill.document.body]
    if skill.folder.source is Source.WORKSPACE:
        parts.insert(0, f"From the workspace's {skill.folder.entry().name}:")
    if files := [each for each in skill.folder.files() if each != MAIN_FILE]:
        where = skill.folder.reader.workspace.shown(skill.folder.path)
        parts.append(f"Its other files, in {where} (skill_read opens them): {listed(files, 30)}")
    return "\n\n".join(parts)


def recommend(goal: str, skills: Sequence[Skill], settings: Settings) -> list[Skill]:
    from toolcrib.models.embedding import embedder

    texts = [f"{skill.name.replace('-', ' ')}: {skill.description}" for skill in skills]
    similarities = {}
    if model := embedder(settings):
        # Only our own texts go to the cache on disk.
        ours = [at for at, skill in enumerate(skills) if skill.folder.source is Source.BUILT_IN]
        saved = dict(zip(ours, model.saved_vectors([texts[at] for at in ours]), strict=True))
        wanted = model.vector(goal)
        for at, text in enumerate(texts):
            similarities[at] = float(wanted @ (saved[at] if at in saved else _vector(model, text)))
    words = [
        " ".join([text, *skill.other_names]) for text, skill in zip(texts, skills, strict=True)
    ]
    return [skills[at] for at, _score in blended(goal, words, similarities)]


@lru_cache(maxsize=5000)
def _vector(model: "Embedder", text: str) -> "Vectors":
    return model.vector(text)


def _line(skill: Skill) -> str:
    source = "" if skill.folder.source is Source.BUILT_IN else f" ({skill.folder.source})"
    return f"{skill.name}{source}: {shorten(skill.description, 100)}"


def _by_group(skills: Sequence[Skill]) -> list[str]:
    groups: dict[str, list[str]] = {}
    for skill in skills:
        folder = skill.folder
        group = folder.category if folder.source is Source.BUILT_IN else folder.source
        groups.setdefault(group, []).append(skill.name)
    return [f"{group}: {', '.join(names)}" for group, names in groups.items()]
