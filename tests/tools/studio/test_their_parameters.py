import json
import subprocess
import sys

import pytest

from support.files import make_tree
from support.repositories import git, home, repo  # noqa: F401
from toolcrib.core.call import _resolve
from toolcrib.errors import ToolError
from toolcrib.guard.approvals import Answer
from toolcrib.tools.studio.names import ENTRIES, SHORTCUTS
from toolcrib.tools.studio.table import By

CONTROLLERS = [
    name
    for name, entry in ENTRIES.items()
    if isinstance(entry.route, By) and entry.route.parameter == "action"
]


@pytest.fixture
def forwarded(crib):
    """What a call would become, without making it."""

    def resolve(name, /, **arguments):
        resolved = _resolve(crib.session, name, arguments)
        return resolved.tool.name, resolved.arguments

    return resolve


def test_a_patch_is_a_preview_unless_it_says_otherwise(crib, root):
    make_tree(root, {"a.txt": "one\ntwo\nthree\n"})
    patches = [
        {"operation": "regex_replace", "pattern": "t(wo)", "replacement": "T$1"},
        {"operation": "delete_range", "start_line": 1, "end_line": 1},
    ]
    crib.ok("as_file_patch", path="a.txt", patches_json=json.dumps(patches))
    assert (root / "a.txt").read_text() == "one\ntwo\nthree\n"
    crib.ok("as_file_patch", path="a.txt", patches_json=patches, preview="false")
    crib.ok("as_file_patch", path="a.txt", old_text="three\n", new_text="", preview=False)
    assert (root / "a.txt").read_text() == "Two\n"


def test_blank_and_default_values_change_nothing(crib, root):
    make_tree(root, {"a.txt": "x"})
    blanks = {"file_list": [], "file_pattern": "", "folder_recursive": True, "file_limit": 5000}
    assert crib.ok("as_file_read", path="a.txt", offset=0, mode="text", **blanks) == "x"


def test_batches(crib, root):
    make_tree(root, {"in/a.md": "A", "in/b.md": "B", "in/c.txt": "C", "out/d.txt": ""})
    outcome = crib.call("as_file_read", folder_list=["in"], file_pattern=r"\.md$")
    assert outcome.data["count"] == 2
    listing = crib.ok("as_file_list", folder_list=["in", "out"])
    assert "c.txt" in listing
    assert "d.txt" in listing
    crib.ok("as_archive", action="compress", folder_list=["in"], output_path="in.zip")
    assert "b.md" in crib.ok("as_archive", action="list", path="in.zip")


def test_searching_by_criteria(crib, root):
    make_tree(root, {"a.md": "long enough", "b.md": "", "c.txt": "long enough"})
    criteria = '[{"extension": "md"}, {"size_min": 5}]'
    found = crib.ok("as_file_search", criteria_json=criteria)
    assert [name for name in ("a.md", "b.md", "c.txt") if name in found] == ["a.md"]
    assert "b.md" not in crib.ok("as_file_search", name_patterns=["a*", "c*"])
    assert "colour" in crib.fails("as_file_search", criteria_json='[{"colour": "red"}]')


def test_tables_are_filtered_and_written_as_text(crib, root):
    rows = [{"city": "O'slo", "total": 3}, {"city": "=1+1", "total": 5}]
    crib.ok("as_tabular_data", action="write", path="my sales.csv", rows_json=json.dumps(rows))
    assert (root / "my sales.csv").read_text() == "city,total\nO'slo,3\n'=1+1,5\n"
    found = crib.ok(
        "as_tabular_data", action="query", path="my sales.csv", filters_json={"city": "o's"}
    )
    assert "O'slo,3" in found
    assert "=1+1" not in found


@pytest.mark.parametrize(
    ("name", "arguments", "expected"),
    [
        ("as_math", {"expression": "asin(sin(10 * (1 + 2))) + max(1, 2)"}, "= 32"),
        ("as_math", {"expression": "cos(pi)", "angle_unit": "radians"}, "-1"),
        ("as_math", {"expression": "log(1000) + log2(4)"}, "= 5"),
        ("as_date_math", {"operation": "is_leap_year", "date": "2024-05-31"}, "366"),
        ("as_date_math", {"operation": "month_info", "date": "2024-02-10"}, "29"),
        ("as_date_math", {"date": "86400", "input_type": "unix_seconds"}, "1970-01-02"),
        ("as_date_math", {"date": "45000", "input_type": "excel_serial"}, "2023-03-15"),
        (
            "as_date_math",
            {"operation": "diff", "date": "2026-01-01", "end_date": "2026-01-11"},
            "10",
        ),
        (
            "as_date_math",
            {"date": "2026-01-01T09:00", "timezone": "Europe/Paris", "target_timezone": "UTC"},
            "08:00",
        ),
    ],
)
def test_sums_and_dates(crib, name, arguments, expected):
    assert expected in crib.ok(name, **arguments)


def test_git(crib, repo):  # noqa: F811
    make_tree(repo, {"a.txt": "changed\n", "new.txt": "new"})
    assert "new.txt" in crib.ok("as_git_controller", action="clean")
    assert "must name" in crib.fails("as_git_controller", action="restore")
    assert "dry_run" in crib.fails("as_git_controller", action="reset", mode="hard", dry_run=True)
    crib.ok("as_git_controller", action="commit", message="Change", all=True)
    assert git(repo, "status", "--porcelain").strip() == "?? new.txt"


def test_the_one_to_keep_must_be_among_the_duplicates(crib, root):
    make_tree(root, {"a": "x", "b": "x"})
    crib.fails("as_file_resolve_duplicates", files_json=["a", "b"], keep_path=str(root / "c"))
    crib.ok("as_file_resolve_duplicates", files_json=["a", "b"], keep_path="./b")
    assert [path.name for path in root.iterdir()] == ["b"]


def test_state(crib):
    number = crib.ok("as_agent_task", action="create", title="Move").split()[0]
    crib.ok("as_agent_task", action="update", id=number, patch_json='{"status": "in_progress"}')
    assert "running" in crib.ok("as_agent_task", action="get", id=number)
    crib.ok("as_todo_controller", action="upsert", text="Pack")
    crib.ok("as_todo_controller", action="complete", id="Pack")
    assert "Pack" in crib.ok("as_todo_controller", status="done")
    crib.fails("as_todo_controller", action="clear", **{"global": True})
    crib.ok("as_todo_controller", action="clear")
    assert "Pack" not in crib.ok("as_todo_controller")


@pytest.mark.parametrize(
    ("given", "tool", "expected"),
    [
        ({"action": "hotkey", "combo": "ctrl+a"}, "keyboard_press", {"keys": "ctrl+a"}),
        (
            {"action": "key_event", "key": "a", "modifiers_json": '["ctrl"]', "query": "Notes"},
            "keyboard_press",
            {"keys": "ctrl+a", "window": "Notes"},
        ),
        ({"text": "hi", "send_enter": True}, "keyboard_type", {"text": "hi\n"}),
        (
            {"action": "mouse", "mouse_action": "right_click", "x": 0, "y": 5, "window_id": "7"},
            "mouse_click",
            {"button": "right", "x": 0, "y": 5, "space": "screen"},
        ),
        ({"action": "scroll", "amount": -2}, "mouse_scroll", {"direction": "down", "amount": 2}),
        (
            {"action": "sequence", "steps_json": '[{"combo": "tab"}, {"delay_ms": 500}]'},
            "input_sequence",
            {"steps": [{"action": "press", "keys": "tab"}, {"action": "wait", "seconds": 0.5}]},
        ),
    ],
)
def test_input_is_translated(forwarded, given, tool, expected):
    name, arguments = forwarded("as_input_controller", **given)
    assert (name, {key: arguments[key] for key in expected}) == (tool, expected)


@pytest.mark.parametrize(
    ("name", "arguments", "named"),
    [
        ("as_input_controller", {"text": "hi", "process_id": 7}, "process_id"),
        ("as_process_controller", {"action": "kill", "pid": 0}, "process must be given"),
        ("as_file_undo", {"index": 2}, "index"),
        ("as_file_patch", {"path": "a", "patches_json": "[{"}, "not valid JSON"),
        ("as_file_patch", {"path": "a", "patches_json": "[1]"}, "documented form"),
        ("as_image_convert", {"input_path": "a.png", "arguments": "-swirl 9"}, "-swirl"),
        ("as_git_controller", {"action": "squash"}, "stash_push"),
    ],
)
def test_what_has_no_counterpart_is_named_and_never_passed_over(forwarded, name, arguments, named):
    with pytest.raises(ToolError, match=named):
        forwarded(name, **arguments)


def test_every_controller_explains_its_actions(crib):
    for name in CONTROLLERS:
        text = crib.ok(name, action="help", detail="max")
        assert all(f"action={action}" in text for action in ENTRIES[name].route.routes), name
    assert "pageup" in crib.ok("as_input_controller", action="help")


def test_shortcuts_wait_for_their_setting(make_crib, root):
    assert 'as_file_create(action="directory")' in make_crib().fails("ax_file_mkdir", path="a")
    crib = make_crib(tool_aliases=True)
    crib.ok("ax_file_mkdir", path="a")
    assert (root / "a").is_dir()
    for name in SHORTCUTS:
        assert " runs " in crib.ok("tool_help", name=name)


@pytest.mark.parametrize("rule", ["file_write", "as_file_write"])
def test_the_owners_rules_hold_under_either_name(make_crib, root, rule):
    assert "deny" in make_crib(deny_tools=[rule]).fails("as_file_write", path="a", text="x")
    asking = make_crib(ask_tools=[rule], ask_owner=lambda need: Answer.NO)
    assert "said no" in asking.fails("as_file_write", path="a", text="x")
    assert not (root / "a").exists()


def test_the_names_stay_out_of_lists_searches_and_start_up(crib):
    found = crib.ok("tool_find", goal="controller for the clipboard") + crib.ok("tool_list")
    assert " as_" not in found.replace("\n", " ")
    assert crib.runtime.catalogue.get("mcp__toolcrib__as_sleep").name == "as_sleep"
    program = (
        "import sys, toolcrib.tools as tools; tools.built_in_catalogue().lookup('save as pdf');"
        "sys.exit('toolcrib.tools.studio.table' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", program], check=True)


def test_the_file_to_keep_is_known_by_its_full_path_too(crib, root):
    for name in ("a.txt", "b.txt"):
        (root / name).write_text("same")
    files = ["a.txt", str(root / "a.txt"), "b.txt"]
    crib.ok("as_file_resolve_duplicates", action="delete", files_json=files, keep_path="a.txt")
    assert ((root / "a.txt").exists(), (root / "b.txt").exists()) == (True, False)
