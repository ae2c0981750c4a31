"""What xa11y and Quartz are told on systems that these tests don't run on."""

from types import SimpleNamespace
from unittest.mock import Mock, call

import pytest

accessible = pytest.importorskip("toolcrib.guard.desktop.accessible")


@pytest.fixture
def simulator(monkeypatch):
    monkeypatch.setattr(accessible.xa11y, "input_sim", Mock())
    return accessible.xa11y.input_sim.return_value


def devices_on(platform, monkeypatch):
    monkeypatch.setattr(accessible, "sys", SimpleNamespace(platform=platform))
    return accessible.SimulatedDevices()


@pytest.mark.parametrize(("platform", "sent"), [("win32", (2, -3)), ("darwin", (-2, -3))])
def test_scrolling_follows_each_systems_signs(simulator, monkeypatch, platform, sent):
    devices_on(platform, monkeypatch).scroll((5, 5), right=2, down=3)
    assert simulator.mock_calls == [call.scroll((5, 5), *sent)]


def test_a_capital_is_pressed_with_shift(simulator, monkeypatch):
    devices_on("win32", monkeypatch).key("A", down=True)
    assert simulator.mock_calls == [call.key_down("Shift"), call.key_down("a")]


def test_a_drag_on_macos_starts_at_the_pointer(simulator, monkeypatch):
    posted = []
    monkeypatch.setattr(accessible.quartz, "_post", lambda *event: posted.append(event[:2]))
    devices = devices_on("darwin", monkeypatch)
    for point, down in (((10, 20), True), ((30, 40), False)):
        devices.move(point)
        devices.button("left", down)
    moved, pressed, dragged, released = 5, 1, 6, 2
    assert posted[:2] == [(moved, (10, 20)), (pressed, (10, 20))]
    assert posted[2:] == [(dragged, (30, 40)), (released, (30, 40))]


def test_windows_of_one_kind_have_their_own_ids(monkeypatch):
    def window(title, x):
        bounds = SimpleNamespace(x=x, y=0, width=9, height=9)
        element = Mock(stable_id="FinderWindow", bounds=bounds)
        element.name = title
        return element

    app = Mock(pid=None, windows=lambda: [window("A", 0), window("B", 0), window("B", 20)])
    monkeypatch.setattr(accessible.xa11y, "App", Mock(list=lambda: [app]))
    assert len({each.id for each, _ in accessible.accessible_windows()}) == 3
