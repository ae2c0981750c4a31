import time

import pytest

from support.processes import TOOLCRIB, cli_json, run_cli, wait_until
from toolcrib.guard.approvals import Answer


@pytest.fixture
def asked():
    return []


@pytest.fixture
def crib(make_crib, asked):
    return make_crib(ask_owner=lambda need: asked.append(need) or Answer.ONCE)


def test_one_yes_covers_one_window_for_some_minutes(crib, asked, open_form, monkeypatch):
    open_form("Order form"), open_form("Diary")
    crib.ok("window_controls", window="Order")
    crib.ok("screen_capture", window="Order")
    crib.ok("keyboard_type", text="a", window="Order")
    crib.ok("mouse_click", control="Submit", window="Order")
    crib.ok("window_invoke", control="Submit", window="Order")
    assert [need.summary.split()[0] for need in asked] == ["See", "See,"]
    assert "for 10 minutes" in asked[1].summary

    crib.ok("keyboard_type", text="a", window="Diary")
    crib.ok("screen_capture")
    crib.ok("keyboard_press", keys="ctrl+alt+k", window="Order")
    assert "Diary" in asked[2].detail
    assert [need.scope for need in asked[3:]] == ["the screen", "press Ctrl+Alt+k"]

    later = time.time() + 601
    monkeypatch.setattr(time, "time", lambda: later)
    crib.ok("keyboard_type", text="a", window="Order")
    assert len(asked) == 6


def test_nothing_is_seen_or_sent_before_a_yes(make_crib, form):
    make_crib(mode="full").ok("keyboard_press", keys="home", window="Order")
    wait_until(lambda: "-Home" in form.strokes())
    sent, unattended = form.strokes(), make_crib()
    for tool, arguments in {
        "window_list": {},
        "window_controls": {},
        "window_invoke": {"window": "Order", "control": "Submit"},
        "window_manage": {"window": "Order", "action": "close"},
        "window_move": {"window": "Order", "x": 0},
        "keyboard_type": {"text": "a"},
        "mouse_click": {"window": "Order", "control": "Submit"},
        "screen_capture": {},
        "clipboard_read": {},
        "clipboard_save": {},
        "clipboard_write": {"text": "a"},
    }.items():
        outcome = unattended.call(tool, **arguments)
        assert outcome.approval, tool
        assert form.title not in outcome.text
    assert form.strokes() == sent
    assert not form.events("submit")


def test_a_screen_that_changes_meanwhile_is_not_asked_about_again(make_crib, asked, open_form):
    def agree(need):
        asked.append(need)
        open_form(f"Form {len(asked)}")
        return Answer.ONCE if len(asked) < 3 else Answer.NO

    make_crib(mode="ask", ask_owner=agree).ok("screen_capture")


def test_read_only_mode_ignores_an_earlier_yes(crib, make_crib, form):
    crib.ok("keyboard_type", text="a")
    assert "read-only" in make_crib(mode="read-only").fails("keyboard_type", text="b")


def test_an_approval_lasts_across_commands(form):
    typing = ("call", "keyboard_type", "window=Order", "text=a")
    assert "toolcrib approve 1" in run_cli(*typing).stdout + run_cli(*typing).stderr
    run_cli("approve", 1)
    assert cli_json(*typing)["ok"]
    assert cli_json("call", "keyboard_press", "window=Order", "keys=shift", "event=down")["ok"]
    wait_until(lambda: form.strokes()[:3] == ["+a", "-a", "+Shift_L"])


@pytest.mark.parametrize(
    ("title", "inside"), [("Terminal", (*TOOLCRIB, "mcp")), ("toolcrib console - Browser", ())]
)
def test_input_never_reaches_toolcribs_own_windows(make_crib, open_form, title, inside):
    crib, ours = make_crib(mode="full"), open_form(title, *inside)
    for tool, arguments in {
        "keyboard_type": {"text": "y\n"},
        "mouse_click": {"x": 640, "y": 400},
        "window_invoke": {"window": title, "control": "Submit"},
    }.items():
        assert "only the owner" in crib.fails(tool, **arguments)

    open_form("main.py - toolcrib - Editor")
    crib.ok("window_move", window="Editor", x=0, y=0)
    assert "is outside" in crib.fails("mouse_click", window="Editor", x=800, y=400)
    assert not ours.events("key-press", "submit", "button-press")


def test_each_input_to_a_terminal_is_asked(crib, asked, open_form):
    open_form("Terminal", "cat")
    crib.ok("keyboard_type", text="ls")
    crib.ok("keyboard_type", text="pwd")
    assert [need.detail.splitlines()[1] for need in asked] == ["type text='ls'", "type text='pwd'"]
    assert asked[0].scope != asked[1].scope
