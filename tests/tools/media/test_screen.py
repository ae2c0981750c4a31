import pytest

from support.desktop import Form, shared_desktop
from support.pictures import lettered


@pytest.fixture
def form(monkeypatch, keep, tmp_path):
    shared_desktop().enter(monkeypatch)
    return keep(Form(tmp_path / "form.log", "Order form"))


def test_a_click_on_what_was_found_presses_the_button(form, make_crib):
    assert make_crib().call("vision_find", target="Submit").approval
    crib = make_crib(mode="full")
    on_screen = crib.call("vision_find", target="the Submit button").data
    by_window = crib.call("vision_find", target="Submit", path="window:Order form").data
    assert (by_window["x"], by_window["y"]) == pytest.approx(
        (on_screen["x"], on_screen["y"]), abs=4
    )
    crib.ok("mouse_click", x=by_window["x"], y=by_window["y"])
    assert form.submitted()


def test_a_picture_is_read_from_the_clipboard(form, make_crib, root):
    lettered({(200, 100): "Gate 27"}).save(root / "a.png")
    crib = make_crib(mode="full")
    crib.ok("clipboard_write", image="a.png")
    assert crib.ok("vision_ocr", path="clipboard") == "Gate 27"
