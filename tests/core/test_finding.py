import pytest

from support.processes import cli_json
from toolcrib.core.wordings import wordings


@pytest.mark.parametrize(
    ("goal", "tool"),
    [
        ("something is draining the laptop", "process_list"),
        ("squash these pictures into one bundle", "archive_create"),
        ("git_stash", "git_stash"),
    ],
)
def test_a_goal_finds_its_tool(crib, goal, tool):
    assert tool in crib.call("tool_find", goal=goal).data["tools"]


def test_keywords_do_without_the_embedding_model(monkeypatch):
    monkeypatch.setenv("TOOLCRIB_EMBEDDING_MODEL", "none")
    assert cli_json("tools", "--find", "unzip this")[0]["name"] == "archive_extract"


def test_a_hub_that_refuses_is_asked_once_and_leaves_keywords(site, monkeypatch):
    monkeypatch.setenv("TOOLCRIB_EMBEDDING_MODEL", "nobody/nothing")
    monkeypatch.setenv("HF_ENDPOINT", site.url)
    assert cli_json("tools", "--find", "unzip this")[0]["name"] == "archive_extract"
    asked = len(site.visits)
    cli_json("tools", "--find", "unzip this")
    assert len(site.visits) == asked > 0


def test_wordings_name_only_real_tools(crib):
    names = {use.partition("/")[0] for use in wordings()} - {"none"}
    assert names <= {tool.name for tool in crib.runtime.catalogue}
