from dataclasses import replace

import pytest

from support.files import make_tree
from toolcrib.core.call import call
from toolcrib.core.profiles import PROFILES, listed_tools
from toolcrib.core.runtime import Session
from toolcrib.core.style import shortened
from toolcrib.errors import SetupError
from toolcrib.settings import home_folder, load_settings

PROSE = "Ships leave the harbour at a quarter past."


def names(tools):
    return [tool.name for tool in tools]


def test_twelve_profiles_start_with_minimal_and_name_only_real_tools(crib, caplog):
    catalogue = crib.runtime.catalogue
    minimal = listed_tools(catalogue, "minimal")
    assert len(PROFILES) == 12
    for profile, entries in PROFILES.items():
        assert listed_tools(catalogue, profile)[: len(minimal)] == minimal
        listed_tools(catalogue, "copy", [f"copy={entries}"])
    assert not caplog.text
    assert len(listed_tools(catalogue, "full")) == len(list(catalogue))


def test_the_owners_profiles(make_crib, caplog):
    own = "notes=file_read memory_s* as_sleep gone, more=notes minimal"
    listed = names(make_crib(profiles=own, profile="more").runtime.listed)
    assert listed[:5] == ["file_read", "memory_save", "memory_search", "as_sleep", "file_write"]
    assert "gone" in caplog.text


@pytest.mark.parametrize(
    ("own", "cause"), [("a=b,b=a", "itself"), ("a", "NAME=TOOL"), ("web=file_read", "built in")]
)
def test_a_faulty_profile_is_explained(make_crib, own, cause):
    with pytest.raises(SetupError, match=cause):
        make_crib(profiles=own, profile="a")


def test_a_switch_and_a_request_last_for_one_conversation(crib):
    before = names(crib.session.listed)
    assert "The profiles are" in crib.fails("tool_profile", profile="nope")
    crib.ok("tool_request", names="git_log")
    crib.ok("tool_profile", profile="web")
    assert {"git_log", "web_search"} <= {*names(crib.session.listed)}
    assert names(Session(crib.runtime, "other").listed) == before
    assert load_settings().profile == "minimal"
    crib.ok("tool_request", action="clear")
    crib.ok("tool_profile", profile="minimal")
    assert names(crib.session.listed) == before


def test_a_profile_allows_nothing(make_crib):
    crib = make_crib(mode="read-only", tool_requests=False)
    crib.ok("tool_profile", profile="full")
    crib.fails("file_mkdir", path="a")
    assert "tool_requests" in crib.fails("tool_request", names=["git_log"])


def test_the_inventory_names_every_tool_in_one_result(make_crib):
    crib = make_crib()
    outcome = crib.call("tool_list")
    assert "spill" not in outcome.data
    for tool in crib.runtime.catalogue:
        assert tool.name.partition("_")[2] in outcome.text
    assert not crib.session.briefing
    assert outcome.text in make_crib(tool_inventory=True).session.briefing


def test_detail_gives_more_room_unless_the_context_is_known(crib, root):
    make_tree(root, {"a.txt": "a line of text\n" * 3000})
    sizes = [len(crib.ok("file_read", path="a.txt", detail=each)) for each in ("", "full", "max")]
    assert sizes[0] * 9 < sizes[1] * 3 < sizes[2]
    small = replace(crib.session, result_tokens=300)
    assert len(call(small, "file_read", {"path": "a.txt", "detail": "max"}).text) < sizes[0]
    assert "compact" in crib.fails("file_read", path="a.txt", detail="huge")


def test_caveman_shortens_only_prose(make_crib, root, site):
    crib = make_crib(style_results=True, allow_hosts=[site.host])
    make_tree(root, {"a.txt": PROSE})
    page = site.page("/", f"<title>Times</title><p>{PROSE}</p>")
    plain = site.page("/a.txt", PROSE, content_type="text/plain")
    assert PROSE in crib.ok("web_fetch", url=page)
    manual = crib.ok("tool_help", name="file_read")
    crib.ok("style_set", style="caveman")
    assert "Ships leave harbour at quarter past." in crib.ok("web_fetch", url=page)
    assert crib.ok("file_read", path="a.txt") == crib.ok("web_fetch", url=plain) == PROSE
    assert crib.call("file_read", path="a.txt").reminder
    helped = crib.call("tool_help", name="file_read")
    assert (helped.text, helped.reminder) == (manual, "")
    crib.ok("as_caveman_status")
    assert [PROSE in crib.ok("web_fetch", url=page) for _ in range(2)] == [True, False]


@pytest.mark.parametrize(
    "text",
    [
        "```\nPrint the value.\n```",
        "    Print the value.",
        "for a in b: print(a)",
        'Run `echo the end` or say "not the end".',
        "Open /home/ann/all the notes.txt now.",
        "Only a few came.",
    ],
)
def test_code_paths_and_quotations_stay(text):
    assert shortened(text, "caveman_compress") == text


def test_a_second_model(make_crib, model, dead_url):
    assert "second_model" in make_crib().fails("model_ask", question="Why?")
    model.script("<think>Hm.</think>Because.")
    key = "made-up-key-of-the-first-server"
    crib = make_crib(second_model_url=model.api, model_url=dead_url, model_api_key=key)
    assert crib.ok("model_ask", question="Why?", background=f"It has {key}.") == "Because."
    assert "Why?" in str(model.requests)
    assert key not in str([model.requests, [dict(visit.headers) for visit in model.visits]])
    make_crib(second_model_url=dead_url).fails("model_ask", question="Why?")


def test_agentic_studios_names_for_settings():
    lines = (
        'defaultToolProfile = "web"\nenableToolAliases = true\ndefaultTimeoutMs = 30000\n'
        'executionPolicy = "allow_only"\nallowedCommands = "git, ls"\nforbiddenCommands = "rm"\n'
        'deny_commands = ["dd"]\nffmpegPath = "/x/ffmpeg"\nytDlpPath = ""\ntestMode = true\n'
        'dry_run = false\nenableSecondaryAgent = false\nsubAgentModelId = "big"\n'
    )
    make_tree(home_folder(), {"settings.toml": lines})
    found = load_settings()
    assert (found.profile, found.tool_aliases, found.command_timeout) == ("web", True, 30)
    assert (found.other_commands, found.allow_commands) == ("deny", ("git", "ls"))
    assert (found.deny_commands, found.programs) == (("rm", "dd"), ("ffmpeg=/x/ffmpeg",))
    assert (found.dry_run, found.second_model) == (False, "")


@pytest.mark.parametrize(
    ("line", "step"),
    [
        ("allowFullFilesystemAccess = true", "Add folders to roots"),
        ('firecrawlApiKey = "x"', "toolcrib secret set"),
        ('cavemanSkillProfile = "loud"', "cavemanSkillProfile"),
    ],
)
def test_a_setting_that_differs_gives_its_upgrade_step(line, step):
    make_tree(home_folder(), {"settings.toml": line})
    with pytest.raises(SetupError, match=step):
        load_settings()
