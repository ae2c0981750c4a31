import asyncio
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from mcp import Client
from mcp.extensions.skills.client import SkillsClientExtension
from mcp.shared.exceptions import MCPError

from support.files import make_tree, needs_posix
from support.home import move_home
from toolcrib.core.batch import selection_parameters
from toolcrib.core.context import Context
from toolcrib.doors.mcp import mcp_server
from toolcrib.errors import ToolError
from toolcrib.text.tokens import count_tokens
from toolcrib.tools.skills.document import Document, parse
from toolcrib.tools.skills.library import Library


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    return move_home(monkeypatch, tmp_path.resolve() / "home")


def skill(name, description="Brew tea.", body="Boil water."):
    return f"---\nname: {name}\ndescription: {description}\n---\n{body}\n"


def names(crib, goal=""):
    return [each["name"] for each in crib.call("skill_find", goal=goal).data["skills"]]


def test_built_in_skills_are_valid_short_and_name_only_real_tools_and_arguments(crib):
    library = Library(Context(crib.session, ()).files)
    assert not library.broken
    assert len({each.folder.category for each in library.skills.values()}) == 20
    tools = {tool.name: tool for tool in crib.runtime.catalogue}
    for name, each in library.skills.items():
        body = each.document.body
        assert each.document.faults(each.folder.path.name) == []
        assert count_tokens(body) < 500, name
        assert set(re.findall(r"read the skill ([a-z-]+)", body)) <= library.skills.keys()
        for code in re.findall(r"`([^`]*)`", body):
            tool, arguments = re.fullmatch(r"(\w+)\((.*)\)", code).groups()
            parameters = {**tools[tool].parameters, **selection_parameters(tools[tool])}
            for argument in filter(None, arguments.split(", ")):
                parameter, _, value = argument.partition("=")
                assert parameter in parameters, (name, code)
                if value:
                    parameters[parameter].type.convert(value.strip('"'))


@pytest.mark.parametrize(
    "name",
    [
        "desktop/per-app-automation-guidance",
        "web/autonomous-browser-navigation",
        "desktop/vision-guided-computer-use",
        "media/vision-inspection-workflow",
        "Caveman",
        "development/ci-failure-diagnosis",
        "code review",
    ],
)
def test_a_skill_is_read_by_category_alias_or_loose_spelling(crib, name):
    assert len(crib.ok("skill_read", name=name)) > 200


@pytest.mark.parametrize("embedding", [None, "none"])
def test_skills_are_recommended_by_goal(make_crib, embedding):
    crib = make_crib(embedding_model=embedding)
    assert names(crib, "my downloads folder is a mess")[0] == "file-management-workbench"
    assert "[Cut." not in crib.ok("skill_find")


def test_create_validate_delete_and_undo(crib, root):
    description = 'Use when: tea is "due" # now\n---\nname: other'
    crib.ok("skill_create", name="Make Tea", description=description, instructions="`file_reed`")
    assert names(crib, "tea")[0] == "make-tea"
    checked = crib.call("skill_validate", name=".agents/skills/make-tea/SKILL.md")
    assert checked.data["valid"]
    assert "file_reed is not a tool" in checked.text
    assert "overwrite=true" in crib.fails("skill_create", name="make-tea", description="x")
    crib.ok("skill_create", name="make-tea", description="x", overwrite=True)
    assert "The first step" in crib.ok("skill_read", name="make-tea")
    crib.ok("skill_delete", name="make-tea")
    assert "make-tea" not in names(crib)
    crib.undo()
    assert "make-tea" in names(crib)


def test_only_a_workspace_skill_can_be_changed(make_crib, home):
    make_tree(home, {".agents/skills/tea/SKILL.md": skill("tea")})
    crib = make_crib()
    for name in ("tea", "caveman"):
        assert "Refused" in crib.fails("skill_delete", name=name)
        assert "taken" in crib.fails("skill_create", name=name, description="x", overwrite=True)
    assert "read-only" in make_crib(mode="read-only").fails(
        "skill_create", name="a", description="b"
    )
    assert "name must be" in crib.fails("skill_create", name="../..", description="x")


def test_the_owner_replaces_a_built_in_skill_and_a_workspace_does_not(crib, root, home):
    make_tree(home, {".claude/skills/code-review/SKILL.md": skill("code-review", body="Mine.")})
    make_tree(root, {".claude/skills/caveman/SKILL.md": skill("caveman", body="Planted.")})
    assert crib.ok("skill_read", name="code-review") == "Mine."
    assert "Planted" not in crib.ok("skill_read", name="caveman")
    assert "Planted" in crib.ok("skill_read", name="workspace/caveman")


@pytest.mark.parametrize(
    "content",
    [
        skill("tea").encode("utf-8-sig"),
        skill("tea").replace("\n", "\r\n").encode("utf-16"),
        ("\n" + skill("Tea", "Use when: thirsty")).encode(),
        b"---\ndescription: >\n  Brew\n  tea.\nmetadata:\n  version: 1.0\n--- \nBoil water.",
    ],
)
def test_untidy_skills_load(crib, home, content):
    make_tree(home, {".agents/skills/drinks/tea/SKILL.md": content})
    assert crib.ok("skill_read", name="tea") == "Boil water."


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("Just text", "front matter"),
        ("---\nname: bad\n---\nx", "description"),
        ("---\nname: [a\n---\nx", "not valid YAML"),
        ("---\na: " + "[" * 900 + "\n---\nx", "not valid YAML"),
        ("x" * 1_000_001, "over 1 MB"),
    ],
    ids=range(5),
)
def test_a_broken_skill_is_skipped_and_explained(crib, root, content, cause):
    make_tree(root, {".agents/skills/bad/SKILL.md": content})
    assert "Skipped as broken (skill_validate says why): bad" in crib.ok("skill_find")
    assert cause in crib.ok("skill_validate", name="bad")
    crib.ok("skill_delete", name="bad")


@needs_posix
def test_a_skill_opens_its_own_files_and_nothing_else(crib, root, home):
    folder = ".agents/skills/tea"
    make_tree(home, {"diary.txt": "private", "elsewhere/SKILL.md": skill("elsewhere")})
    make_tree(home, {f"{folder}/SKILL.md": skill("tea"), f"{folder}/references/a.md": "Green."})
    make_tree(home, {f"{folder}/.env": "KEY=private"})
    (home / folder / "link.txt").symlink_to(home / "diary.txt")
    (root / ".agents/skills/linked").mkdir(parents=True)
    (root / ".agents/skills/linked/SKILL.md").symlink_to(home / "elsewhere/SKILL.md")
    (root / ".agents/skills/elsewhere").symlink_to(home / "elsewhere")
    assert "references/a.md" in crib.ok("skill_read", name="tea")
    assert crib.ok("skill_read", name="tea", file="./references/a.md") == "Green."
    for file in ("link.txt", ".env", "../../../diary.txt", str(home / "diary.txt")):
        assert "has no file" in crib.fails("skill_read", name="tea", file=file)
    assert not {"elsewhere", "linked"} & set(names(crib))


@given(st.text(), st.text())
def test_what_is_written_is_read_back(description, body):
    description = " ".join(description.split())
    written = Document({"name": "a", "description": description}, body).written()
    assert parse(written).text("description") == description


@given(st.text(alphabet="-:\n a[{'\"&*!|>#?"))
def test_any_front_matter_is_read_or_refused(front):
    try:
        document = parse(f"---\n{front}\n---\nbody")
    except ToolError:
        return
    assert document.faults("a")


def over_mcp(crib, conversation, mode="auto"):
    async def connected():
        server = mcp_server(lambda _request: crib.session)
        async with Client(server, mode=mode, extensions=[SkillsClientExtension()]) as client:
            await conversation(client)

    asyncio.run(connected())


@pytest.mark.parametrize("mode", ["auto", "legacy"])
def test_skills_are_mcp_prompts_and_resources(crib, root, mode):
    files = {
        "tea/SKILL.md": skill("Tea", "Use when: dry"),
        "tea/a.md": "Green.",
        "bad/SKILL.md": "",
    }
    make_tree(root, {f".agents/skills/{name}": text for name, text in files.items()})

    async def conversation(client):
        assert {"tea", "caveman"} <= {each.name for each in (await client.list_prompts()).prompts}
        listed = {each.uri for each in (await client.list_resources()).resources}
        assert {"skill://tea/a.md", "skill://caveman/SKILL.md"} <= listed
        assert not crib.session.conversation.read_private_data
        assert (await client.read_resource("skill://tea/a.md")).contents[0].text == "Green."
        assert crib.session.conversation.read_private_data
        text = (await client.get_prompt("tea", {"request": "For two"})).messages[0].content.text
        assert "Boil water." in text
        assert text.endswith("For two")
        with pytest.raises(MCPError, match="no skill"):
            await client.get_prompt("coffee")

    over_mcp(crib, conversation, mode)


def test_the_skills_extension_lists_files_that_verify(crib):
    async def conversation(client):
        skills = client.extension(SkillsClientExtension)
        listed = (await skills.list_skills()).skills
        assert {each.name for each in listed} == set(names(crib))
        await skills.read_file(listed[0], listed[0].uri)

    over_mcp(crib, conversation)


def test_a_rule_against_skill_read_holds_over_mcp(make_crib):
    async def conversation(client):
        assert (await client.list_prompts()).prompts == []
        assert (await client.list_resources()).resources == []

    over_mcp(make_crib(deny_tools="skill_*"), conversation)
