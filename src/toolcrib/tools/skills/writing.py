"""Making, checking and deleting skills. Changes go to the workspace, so they can be undone."""

import re

from toolcrib.core.catalogue import Catalogue
from toolcrib.core.context import Context
from toolcrib.core.results import Result
from toolcrib.core.tool import Effect, tool
from toolcrib.errors import Refused, ToolError
from toolcrib.guard.skill_folders import MAIN_FILE, USUAL_FOLDERS, SkillFolder, Source
from toolcrib.text.tokens import fits
from toolcrib.text.wording import did_you_mean
from toolcrib.tools.skills.document import Document, as_skill_name, parse
from toolcrib.tools.skills.library import Library, text_of

ADVISED_TOKENS = 5000
_OUTLINE = """\
1. (The first step, and the tool that does it.)
2. (The next step.)
3. (How to check the result.)

Stop and ask when: (what only the user can decide.)"""


@tool(
    Effect.CHANGES,
    keywords="scaffold author teach playbook procedure reusable skills",
    examples=[
        (
            "Start a skill for the weekly report",
            {"name": "weekly-report", "description": "Write the weekly report."},
        )
    ],
    verbatim=True,
)
def skill_create(
    context: Context,
    name: str,
    description: str,
    instructions: str = "",
    *,
    overwrite: bool = False,
) -> Result:
    """Save a way of working as a skill in this workspace.

    Args:
        name: A few words, such as weekly-report.
        description: What it does and when to use it.
        instructions: The steps, in Markdown. Without them, an outline is written to fill in.
        overwrite: Replace this workspace's skill of that name.
    """
    name = as_skill_name(name)
    old = Library(context.files).lookup(name)
    if old and old.folder.source is not Source.WORKSPACE:
        raise ToolError(f"{name} is taken by one of the {old.folder.source} skills. Use another.")
    fields = {**(old.document.fields if old else {}), "name": name}
    fields["description"] = " ".join(description.split())
    document = Document(fields, instructions.strip() or _OUTLINE)
    if faults := document.faults(name):
        raise ToolError(" ".join(faults))
    folder = old.folder.path if old else f"{USUAL_FOLDERS[0]}/{name}"
    file = context.changes.target(f"{folder}/{MAIN_FILE}")
    if file.path.exists() and not overwrite:
        raise ToolError(f"{file.name} exists. Change it with file_edit, or give overwrite=true.")
    context.changes.require_unmasked(file, document.written())
    context.changes.write(file, document.written().encode())
    advice = (
        _advice(document, context.catalogue) if instructions.strip() else ["Fill in its steps."]
    )
    text = " ".join([f"Saved the skill {name} as {file.name}.", *advice])
    return Result(text, {"name": name, "path": file.name})


@tool(
    Effect.READS,
    keywords="lint check front matter well-formed skills",
    examples=[("Is my weekly-report skill valid?", {"name": "weekly-report"})],
    verbatim=True,
)
def skill_validate(context: Context, name: str) -> Result:
    """Check a skill against the Agent Skills format.

    Args:
        name: The skill, or the path of its folder.
    """
    folder = _folder_at(context, name) or Library(context.files).folder(name)
    try:
        document = parse(text_of(folder))
    except ToolError as error:
        faults, advice = [str(error)], []
    else:
        faults = document.faults(folder.path.name)
        advice = _advice(document, context.catalogue) + _dead_links(document, folder)
    verdict = f"{folder.path.name} is {'not ' if faults else ''}a valid skill."
    data = {"valid": not faults, "faults": faults, "advice": advice}
    return Result("\n".join([verdict, *faults, *advice]), data)


@tool(
    Effect.CHANGES,
    keywords="remove uninstall playbook skills",
    examples=[("Remove the weekly-report skill", {"name": "weekly-report"})],
    verbatim=True,
)
def skill_delete(context: Context, name: str) -> Result:
    """Delete one of this workspace's skills.

    Args:
        name: The skill.
    """
    folder = Library(context.files).folder(name)
    if folder.source is not Source.WORKSPACE:
        raise Refused(
            f"Refused: {name} is one of the {folder.source} skills, not this workspace's."
        )
    entry = context.changes.existing(str(folder.path), follow_link=False)
    context.changes.delete(entry)
    return Result(f"Deleted the skill in {entry.name}.", {"path": entry.name})


def _folder_at(context: Context, name: str) -> SkillFolder | None:
    path = context.files.workspace.named(name)
    path = path.parent if path.name == MAIN_FILE else path
    if not (path / MAIN_FILE).exists():
        return None
    return SkillFolder(context.files, Source.WORKSPACE, context.files.locate(str(path)).path)


def _advice(document: Document, catalogue: Catalogue) -> list[str]:
    tools = [each.name for each in catalogue]
    families = {name.partition("_")[0] for name in tools}
    named = dict.fromkeys(re.findall(r"`([a-z]+_[a-z_]+)[`(]", document.body))
    strays = [name for name in named if name.partition("_")[0] in families and name not in tools]
    advice = [f"{name} is not a tool here.{did_you_mean(name, tools)}" for name in strays[:10]]
    if not fits(document.body, ADVISED_TOKENS):
        advice.append(f"It is over {ADVISED_TOKENS:,} tokens. Move details to other files.")
    return advice


def _dead_links(document: Document, folder: SkillFolder) -> list[str]:
    links = re.findall(r"\]\((?:\./)?([\w-][\w./-]{0,200}\.\w+)[)#]", document.body)
    return [f"It links to {link}, which it lacks." for link in sorted({*links} - {*folder.files()})]
