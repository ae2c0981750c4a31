import sys

import pytest
from PIL import Image

from toolcrib.guard.secrets import MASK


def window(crib, name="Order form"):
    [found] = crib.call("window_list", window=name).data["windows"]
    return found


def test_windows_are_listed_and_arranged(crib, open_form):
    form, other = open_form("Order form"), open_form("Überweisung 日本")
    assert window(crib)["pid"] == form.process.pid
    assert other.title in crib.ok("window_list", foreground=True)
    assert "in front" in crib.ok("window_manage", window="order", action="focus")

    crib.ok("window_move", window="order", x=40, y=30, width=700, height=600)
    assert window(crib)["bounds"] == {"x": 40, "y": 30, "width": 700, "height": 600}
    crib.ok("window_manage", window="order", action="maximize")
    assert window(crib)["maximized"]
    crib.ok("window_move", window="order", x=-10)
    assert window(crib)["bounds"] == {"x": -10, "y": 30, "width": 700, "height": 600}
    crib.ok("window_manage", window=window(crib)["id"], action="minimize")
    assert window(crib)["minimized"]
    assert "minimized" not in crib.ok("window_manage", window="order", action="restore")

    assert "2 windows match" in crib.fails("window_manage", window="python", action="close")
    assert "has closed" in crib.ok("window_manage", window="order", action="close")
    assert form.process.wait(20) == 0
    assert "No window matches" in crib.fails("window_manage", window="order", action="focus")


def test_a_form_is_filled_by_the_names_of_its_controls(crib, form):
    values = {"Name": "Zoë 日本", "city:": "Oslo", "Password": "hunter2", "Subscribe": "yes"}
    for control, value in {**values, "Copies": "3", "Size": "large"}.items():
        crib.ok("window_invoke", window="Order form", control=control, value=value)
    assert "= on" in crib.ok("window_invoke", window="Order", control="Subscribe", value="on")
    crib.ok("window_invoke", window="Order", control="#1", use="clear")
    assert "Zoë" not in crib.ok("window_controls")
    crib.ok("window_invoke", window="Order", control="name field", value="Zoë 日本")
    listing = crib.ok("window_controls")
    assert '#2 text field "City" = Oslo' in listing
    assert f'"Password" = {MASK}' in listing

    crib.ok("window_invoke", window="Order form", control="Submit button")
    assert form.submitted() == {
        "event": "submit",
        "Name": "Zoë 日本",
        "City": "Oslo",
        "Password": "hunter2",
        "Subscribe": True,
        "Copies": 3,
        "Size": "Large",
    }


def test_a_wrong_control_or_value_is_explained(crib, form):
    def fails(control, **more):
        return crib.fails("window_invoke", window="Order form", control=control, **more)

    assert "Submit" in fails("Sumbit")
    assert "disabled" in fails("Archive")
    assert "from 1 to 9" in fails("Copies", value="12")
    assert "Small, Large" in fails("Size", value="Huge")
    assert "takes no value" in fails("Submit", value="x")
    assert "It has Name, City" in fails("")
    assert not form.events("submit")


def test_screenshots_of_the_screen_a_window_and_a_region(crib, form, root):
    bounds = window(crib)["bounds"]
    whole = crib.call("screen_capture")
    assert whole.text == "Saved screenshots/screen-1.png, 1280x800, showing the screen."
    assert whole.images[0].content == (root / "screenshots/screen-1.png").read_bytes()
    crib.ok("screen_capture", window="Order form")
    assert Image.open("screenshots/screen-2.png").size == (bounds["width"], bounds["height"])

    crib.ok("mouse_click", window="Order form", x=100, y=100, event="move")
    for name, cursor in (("with.png", True), ("without.png", False)):
        crib.ok("screen_capture", window="Order", region=[90, 90, 60, 40], cursor=cursor, to=name)
        assert Image.open(name).size == (60, 40)
        assert (Image.open(name).getpixel((13, 18)) == (255, 0, 0)) is cursor
    crib.undo()
    assert not (root / "without.png").exists()

    assert "80x50" in crib.ok("screen_capture", region=[1200, 750, 500, 500], to="edge.jpg")
    assert "off the screen" in crib.fails("screen_capture", region=[5000, 0, 9, 9])
    assert "four numbers" in crib.fails("screen_capture", region=[1, 2, 3])
    assert ".png" in crib.fails("screen_capture", to="notes.txt")


def test_the_clipboard_holds_text_and_images(crib, display):
    crib.ok("clipboard_write", text="héllo\r\n日本 $(x)")
    assert crib.ok("clipboard_read") == "héllo\r\n日本 $(x)"
    assert "no image" in crib.fails("clipboard_save")

    Image.new("RGB", (30, 20), "teal").save("teal.png")
    crib.ok("clipboard_write", image="teal.png")
    assert "30x20 image" in crib.ok("clipboard_read")
    crib.ok("clipboard_save", to="back.png")
    assert Image.open("back.png").getpixel((5, 5)) == (0, 128, 128, 255)

    crib.ok("clipboard_write", clear=True)
    assert "no text or image" in crib.ok("clipboard_read")
    assert "either text" in crib.fails("clipboard_write")


@pytest.mark.skipif(sys.platform != "linux", reason="Other systems always have a display")
@pytest.mark.parametrize(
    ("tool", "arguments"),
    [
        ("window_list", {}),
        ("keyboard_type", {"text": "a"}),
        ("screen_capture", {}),
        ("clipboard_read", {}),
        ("window_message", {"window": "a"}),
        ("autohotkey_run", {"script": "a"}),
    ],
)
def test_without_a_display_the_result_is_unsupported(make_crib, tool, arguments):
    outcome = make_crib().call(tool, **arguments)
    assert outcome.data["unsupported"]
    assert outcome.data["tool"] == tool
    assert "win32" in outcome.data["supportedPlatforms"]


def test_a_missing_extra_names_its_install_command(crib, monkeypatch):
    monkeypatch.setenv("DISPLAY", "never opened")
    monkeypatch.delitem(sys.modules, "toolcrib.guard.desktop.accessible", raising=False)
    monkeypatch.setitem(sys.modules, "xa11y", None)
    assert "--extra desktop" in crib.fails("window_list")
