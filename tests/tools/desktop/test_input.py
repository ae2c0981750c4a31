import pytest
from hypothesis import given
from hypothesis import strategies as st

from support.processes import wait_until
from toolcrib.errors import ToolError
from toolcrib.guard.desktop import choosing, held, x11
from toolcrib.guard.desktop.accessible import AccessibleDesktop
from toolcrib.guard.desktop.keys import parse_chords


def place_of(crib, name, space="bounds"):
    [control] = crib.call("window_controls", window="Order form", name=name).data["controls"]
    box = control[space]
    return {"x": box["x"] + box["width"] // 2, "y": box["y"] + box["height"] // 2}


def test_a_form_is_filled_by_mouse_and_keyboard(crib, open_form):
    form, other = open_form("Order form"), open_form("In the way")
    clicked = crib.call("mouse_click", window="Order", **place_of(crib, "City", "bounds_in_window"))
    assert clicked.data["resolved"] == clicked.data["cursor"] == place_of(crib, "City")
    assert clicked.data["requested"] == {**clicked.data["cursor_in_window"], "space": "window"}

    crib.ok("keyboard_type", text="wrong")
    crib.ok("keyboard_press", keys="Ctrl+A delete")
    crib.ok("keyboard_type", text="Tromsø, 東京 €5 <A&b>+\tsecret")
    crib.ok("mouse_click", window="Order", control="Name")
    crib.ok("clipboard_write", text="kept")
    crib.ok("keyboard_type", text="pasted ✓", paste=True)
    crib.ok("keyboard_press", keys="capslock")
    crib.ok("keyboard_type", text=" Case")
    crib.ok("keyboard_press", keys="capslock")
    crib.ok("mouse_click", **place_of(crib, "Submit"))

    sent = form.submitted()
    assert (sent["Name"], sent["City"]) == ("pasted ✓ Case", "Tromsø, 東京 €5 <A&b>+")
    assert sent["Password"] == "secret"
    assert crib.ok("clipboard_read") == "kept"
    assert not other.strokes()


def test_typed_text_is_read_back_from_a_screenshot(crib, form):
    crib.ok("window_invoke", window="Order", control="Name", value="Ada Lovelace")
    crib.ok("mouse_click", window="Order", control="City")
    crib.ok("keyboard_type", text="Reykjavik 101\t")
    read = crib.ok("vision_ocr", path=crib.call("screen_capture", window="Order").data["path"])
    assert "Ada Lovelace" in read
    assert "Reykjavik 101" in read


def test_every_button_wheel_and_drag(crib, form):
    pad = place_of(crib, "Pad")
    for button in ("right", "middle", "back", "forward"):
        crib.ok("mouse_click", **pad, button=button)
    crib.ok("mouse_click", **pad, count=3)
    wait_until(lambda: len(form.events("button-release")) == 7)
    assert [each["button"] for each in form.events("button-press")] == [3, 2, 8, 9, 1, 1, 1]
    assert form.events("3button-press", "triple-button-press")

    for direction in ("down", "up", "left", "right"):
        crib.ok("mouse_scroll", direction=direction, amount=1)
    wait_until(lambda: len(form.events("scroll")) >= 4)
    assert [each["direction"] for each in form.events("scroll")] == ["down", "up", "left", "right"]

    crib.ok("mouse_drag", **pad, to_x=pad["x"] + 120, to_y=pad["y"] + 10)
    wait_until(lambda: len(form.events("button-release")) == 8)
    start, end = form.events("button-press", "button-release")[-2:]
    assert (start["x"], end["x"], end["y"]) == (pad["x"], pad["x"] + 120, pad["y"] + 10)
    assert any(pad["x"] < each["x"] < end["x"] for each in form.events("motion"))

    releases = len(form.events("button-release"))
    assert "is outside" in crib.fails("mouse_drag", **pad, to_x=5, to_y=5)
    assert "Still down" in crib.ok("mouse_click", event="down")
    assert len(form.events("button-release")) == releases
    assert "Still down" not in crib.ok("mouse_click", event="up")
    wait_until(lambda: len(form.events("button-release")) == releases + 1)


def test_held_keys_are_let_go(crib, form, monkeypatch):
    steps = [{"action": "key_down", "keys": "shift"}, {"action": "click", "x": 3000, "y": 5}]
    assert "Stopped in step 2" in crib.fails("input_sequence", steps=steps, window="Order")
    wait_until(lambda: form.strokes() == ["+Shift_L", "-Shift_L"])

    crib.ok("keyboard_press", keys="y", event="down")
    wait_until(lambda: form.strokes()[-1] == "-y")

    crib.ok("keyboard_press", keys="ctrl", event="down")
    wait_until(lambda: form.strokes()[-1] == "+Control_L")
    crib.fails("keyboard_press", keys="a", window="No such window")
    wait_until(lambda: form.strokes()[-1] == "-Control_L")

    monkeypatch.setattr(held, "HOLD_SECONDS", 0.05)
    crib.ok("keyboard_press", keys="shift", event="down")
    wait_until(lambda: form.strokes()[-2:] == ["+Shift_L", "-Shift_L"])


def test_typing_stops_when_another_window_comes_to_the_front(crib, open_form):
    other, _ = open_form("Bystander"), open_form("Order form")
    steps = [
        {"action": "press", "keys": "alt+f4"},
        {"action": "wait", "seconds": 1},
        {"action": "type", "text": "y\n"},
    ]
    assert "Stopped in step 3" in crib.fails("input_sequence", steps=steps, window="Order")
    assert "+y" not in other.strokes()


def test_bad_steps_send_nothing(crib, form):
    def fails(step):
        return crib.fails("input_sequence", steps=[{"action": "type", "text": "a"}, step])

    assert "must be one of click" in fails({"action": "jump"})
    assert "must be one of click" in fails({"text": "a"})
    assert "no field 'key'" in fails({"action": "press", "key": "a"})
    assert "Enter" in fails({"action": "press", "keys": "entre"})
    assert "25 seconds" in fails({"action": "wait", "seconds": 26})
    assert "5,000" in fails({"action": "type", "text": "a" * 50_000})
    assert "control character" in fails({"action": "type", "text": "\x1b[A"})
    assert "both x and y" in fails({"action": "click", "x": 1})
    assert not form.strokes()


def test_the_back_end_of_windows_and_macos(crib, form, monkeypatch):
    """xa11y offers the same calls on X11, so our side of them can run here."""
    with monkeypatch.context() as patch:
        patch.setattr(x11, "X11Desktop", AccessibleDesktop)
        assert "in front" in crib.ok("window_list", window="Order form")
        crib.ok("window_move", window="Order", x=50, y=60)
        crib.ok("mouse_click", window="Order", control="City")
        # This back end can't ask an X11 window whether it has caught up.
        wait_until(lambda: "City" in [each["field"] for each in form.events("focus")])
        crib.ok("keyboard_type", text="Bergen!x")
        crib.ok("keyboard_press", keys="backspace")
        wait_until(lambda: "-BackSpace" in form.strokes())
        assert "from 50,60" in crib.ok("screen_capture", window="Order")
        assert "1280x800" in crib.ok("screen_capture")
        crib.ok("window_invoke", window="Order", control="Submit")
        assert form.submitted()["City"] == "Bergen!"
        assert "maximized" in crib.ok("window_manage", window="Order", action="maximize")


def test_wayland_takes_no_keyboard_or_mouse(crib, form, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(choosing, "is_wayland", lambda: True)
        assert crib.call("keyboard_type", text="a").data["unsupported"]
        assert crib.call("screen_capture", window="Order").data["unsupported"]
        assert "= Oslo" in crib.ok("window_invoke", window="Order", control="City", value="Oslo")


@pytest.mark.parametrize(
    ("written", "chords"),
    [
        ("Ctrl + Shift + T", [("Ctrl", "Shift", "t")]),
        ("cmd-c", [("Meta", "c")]),
        ("ctrl++", [("Ctrl", "+")]),
        ("ctrl+-", [("Ctrl", "-")]),
        ("ctrl+,", [("Ctrl", ",")]),
        ("Page Down, {ENTER}", [("PageDown",), ("Enter",)]),
        ("A f12", [("A",), ("F12",)]),
    ],
)
def test_keys_as_people_write_them(written, chords):
    assert parse_chords(written) == chords


@given(st.text("ctrl+-, aF1{}\n", max_size=12))
def test_any_text_gives_keys_or_a_message(text):
    try:
        assert all(key for chord in parse_chords(text) for key in chord)
    except ToolError as error:
        assert "key" in str(error)
