import json
import subprocess
import sys

import pytest

from support.processes import run_cli
from toolcrib.guard.approvals import Answer

FACTS = [
    "I am allergic to nuts",
    "The car is on level 3",
    "My locker code is 4417",
    "Sam prefers email to phone calls",
]


def recalled(crib, query="", **more):
    return [
        each["text"] for each in crib.call("memory_search", query=query, **more).data["memories"]
    ]


@pytest.fixture
def told(crib):
    for fact in FACTS:
        crib.ok("memory_save", text=fact)
    return crib


@pytest.fixture
def elsewhere(tmp_path):
    (tmp_path / "other").mkdir()
    return str(tmp_path / "other")


def test_a_later_chat_finds_a_memory_by_words_or_meaning(told, make_crib):
    later = make_crib()
    assert recalled(later, "locker")[0] == FACTS[2]
    assert recalled(later, "which foods must I avoid")[0] == FACTS[0]
    assert recalled(later, "where is my vehicle")[0] == FACTS[1]
    assert recalled(later) == FACTS[::-1]


def test_keywords_do_without_the_model(told, make_crib):
    plain = make_crib(embedding_model="none")
    plain.ok("memory_save", text="会議は火曜日です")
    assert recalled(plain, 'locker-codes" AND (') == [FACTS[2]]
    assert recalled(plain, "火曜日") == ["会議は火曜日です"]
    assert "No memory matches" in plain.ok("memory_search", query="zebra")


def test_a_search_sees_what_another_process_changed_since_the_last(told):
    assert recalled(told, "locker")[0] == FACTS[2]
    run_cli("call", "memory_save", "text=The piano needs tuning", "id=3")
    assert FACTS[2] not in recalled(told, "locker")
    assert recalled(told, "musical instrument")[0] == "The piano needs tuning"
    run_cli("undo")
    assert recalled(told, "locker")[0] == FACTS[2]
    run_cli("call", "memory_forget", "all=true")
    assert recalled(told, "locker") == []
    assert "few of its words" in told.fails("memory_forget", query="word " * 1000)


def test_tags_repeats_and_updates(told):
    told.ok("memory_save", text="the car is on level 3", tags="Travel, #car")
    assert len(recalled(told)) == 4
    recalled(told, "vehicle")
    told.ok("memory_save", text="The piano needs tuning", id="car")
    assert recalled(told, tag="travel") == ["The piano needs tuning"]
    assert recalled(told, "musical instrument")[0] == "The piano needs tuning"
    told.ok("memory_restore")
    assert "the car is on level 3" in recalled(told)


def test_forgetting_never_guesses_and_can_be_taken_back(told):
    told.ok("memory_save", text="My door code is 9001")
    assert "Several" in told.fails("memory_forget", query="code")
    told.fails("memory_forget", query="My door code is 9002")
    told.fails("memory_forget", query="my passport")
    told.fails("memory_forget", query="on")
    told.fails("memory_forget")
    told.ok("memory_forget", query="the locker code")
    assert FACTS[2] not in recalled(told, "locker")
    told.ok("memory_forget", all=True)
    assert recalled(told) == []
    told.ok("memory_restore")
    assert len(recalled(told)) == 4
    assert "Erased 1 item" in run_cli("memory", "purge").stdout
    told.fails("memory_restore")


@pytest.mark.parametrize(
    ("kept", "asked"), [("I like C++", "I like C#"), ("Use version 1.5", "use version 5.1")]
)
def test_forgetting_minds_signs_and_the_order_of_digits(crib, kept, asked):
    crib.ok("memory_save", text=kept)
    crib.fails("memory_forget", query=asked)
    crib.ok("memory_forget", query=kept.lower())


def everything(crib):
    return crib.ok("memory_search"), crib.ok("todo_list", show="all"), crib.ok("task_read", task=6)


@pytest.mark.parametrize(
    ("name", "arguments"),
    [
        ("memory_save", {"text": "New"}),
        ("memory_save", {"text": "New", "id": 1}),
        ("memory_forget", {"all": True}),
        ("todo_mark", {"todo": "milk"}),
        ("todo_delete", {"todo": "milk"}),
        ("task_update", {"task": 6, "status": "done", "output": "Found"}),
    ],
)
def test_undo_takes_back_the_last_change_and_no_older_file(told, root, name, arguments):
    told.ok("todo_add", text="buy milk")
    told.ok("task_create", title="Move")
    told.ok("file_write", path="a.txt", content="stays")
    before = everything(told)
    change = told.call(name, **arguments).change
    after = everything(told)
    told.ok("file_undo")
    assert everything(told) == before != after
    told.ok("file_undo", change=change + 1)
    assert everything(told) == after
    assert (root / "a.txt").exists()


def test_undo_never_loses_a_later_edit(told, root):
    told.ok("memory_save", text="I am allergic to fish", id=1)
    assert "changed again" in run_cli("undo", "1", "--force").stderr
    assert root.is_dir()
    assert recalled(told)[0] == "I am allergic to fish"
    run_cli("memory", "import", "-", stdin='["Imported"]')
    assert "import 1 memory" in run_cli("undo").stdout
    assert len(recalled(told)) == 4


def test_a_model_asks_before_undoing_what_every_workspace_sees(make_crib, crib):
    make_crib(mode="full").ok("memory_save", text="I live in Leeds", everywhere=True)
    assert crib.call("file_undo").approval


def test_a_purge_leaves_no_copy_for_undo(told):
    told.ok("memory_forget", query="locker")
    run_cli("memory", "purge")
    assert not list((told.runtime.settings.home / "blobs").iterdir())
    assert "nothing to undo" in told.fails("file_undo")


def test_workspaces_share_only_what_the_owner_lets_them(told, make_crib, elsewhere):
    other = make_crib(roots=[elsewhere], ask_owner=lambda need: Answer.ONCE)
    assert recalled(other) == []
    other.fails("memory_forget", query="1")
    assert told.call("memory_save", text="I live in Leeds", everywhere=True).approval
    other.ok("memory_save", text="I am left-handed", everywhere=True)
    other.ok("memory_forget", all=True)
    assert recalled(told)[0] == "I am left-handed"


def test_the_mode_decides(told, make_crib):
    reader = make_crib(mode="read-only")
    assert recalled(reader, "locker")
    assert reader.session.conversation.read_private_data
    assert "read-only" in reader.fails("memory_forget", query="locker")
    assert "read-only" in reader.fails("todo_add", text="x")
    assert make_crib(mode="ask").call("task_create", title="x").approval


def test_secrets_and_oversized_text_are_not_kept(make_crib):
    crib = make_crib(model_api_key="sk-abcdef0123456789")
    crib.ok("memory_save", text="The key is sk-abcdef0123456789")
    assert "abcdef" not in run_cli("memory", "export").stdout
    assert "4000" in crib.fails("memory_save", text="x" * 4001)
    assert "no text" in crib.fails("memory_save", text=" \n")
    crib.fails("memory_save", text="\ud800")


def test_todos(crib):
    for text in ("buy milk", "water the plants", "Buy milk"):
        crib.ok("todo_add", text=text)
    crib.ok("todo_mark", todo="watering plants")
    assert crib.ok("todo_list") == "[ ] #1 buy milk"
    crib.ok("todo_add", text="water the plants")
    assert "#3" in crib.ok("todo_mark", todo="plants")
    crib.ok("todo_mark", todo="#2", done=False)
    crib.ok("todo_delete", clear="done")
    crib.ok("todo_add", text="buy oat milk", id=1)
    assert crib.ok("todo_list", show="all") == "[ ] #1 buy oat milk\n[ ] #2 water the plants"


def test_a_task_is_picked_up_where_it_stopped(crib, make_crib):
    crib.ok("task_create", title="Move house", steps="1. pack\n2. clean")
    crib.ok("task_update", task="move", step=1, status="done", output="12 boxes")
    later = make_crib()
    text = later.ok("task_read", task="next")
    assert "Next is step 2 of 2: clean" in text
    assert text.endswith("12 boxes")
    assert "no step 0" in later.fails("task_update", task=1, step=0, status="done")
    later.ok("task_update", task=1, step=2, status="blocked")
    assert "No task is ready" in later.ok("task_read", task="next")
    assert later.ok("task_update", task=1, step=2, status="done") == "#1 Move house (done)"
    assert "(running)" in later.ok("task_update", task=1, add_steps=["unpack"])
    later.ok("task_delete", task=1)
    assert later.ok("task_read") == "No tasks."


_WRITER = """
import sys
from toolcrib.core.call import call
from toolcrib.core.runtime import Runtime, Session
from toolcrib.settings import load_settings
from toolcrib.tools import built_in_catalogue
session = Session(Runtime(load_settings(), built_in_catalogue()), "test")
input()
for number in range(20):
    text = f"{sys.argv[1]} {number}"
    assert call(session, "memory_save", {"text": text}).ok
    assert call(session, "task_update", {"task": "1", "output": text}).ok
"""


def test_two_processes_lose_nothing(crib):
    crib.ok("task_create", title="Count")
    commands = ([sys.executable, "-c", _WRITER, name] for name in "ab")
    writers = [subprocess.Popen(command, stdin=subprocess.PIPE) for command in commands]
    for writer in writers:
        writer.stdin.write(b"\n")
        writer.stdin.close()
    assert [writer.wait(60) for writer in writers] == [0, 0]
    expected = {f"{name} {number}" for name in "ab" for number in range(20)}
    assert set(recalled(crib)) == expected
    assert set(crib.call("task_read", task="1").data["output"].split("\n")) == expected


def test_export_and_import(told, make_crib, elsewhere, root):
    told.ok("todo_add", text="café")
    told.ok("task_create", title="Move", steps=["pack"])
    exported = run_cli("memory", "export").stdout
    (root / "saved.json").write_text(exported, encoding="utf-16")  # As PowerShell's > writes it.
    importing = ("memory", "import", "saved.json", "--root", elsewhere)
    assert run_cli(*importing).stdout == "Added 4 memories, 1 todo, 1 task.\n"
    assert run_cli(*importing).stdout == "Added 0 memories, 0 todos, 0 tasks.\n"
    again = run_cli("memory", "export", "--root", elsewhere).stdout
    for before, after in zip(
        *(json.loads(text).values() for text in (exported, again)), strict=True
    ):
        assert [{**item, "root": 0} for item in before] == [{**item, "root": 0} for item in after]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{"memories": ["fine"], "todos": [{"done": true}]}', "todo 1"),
        ('{"notes": []}', "expected an object of memories"),
        ('["fine", "\\ud800"]', "memory 2"),
        ('{"memories": [', "not valid JSON"),
    ],
)
def test_a_faulty_import_adds_nothing(crib, text, cause):
    assert cause in run_cli("memory", "import", "-", stdin=text).stderr
    assert recalled(crib) == []
