from itertools import count

import pytest

from support.desktop import Form, shared_desktop
from toolcrib.guard.desktop.held import HELD


@pytest.fixture(autouse=True)
def no_real_display(monkeypatch):
    monkeypatch.delenv("DISPLAY", raising=False)
    monkeypatch.delenv("WAYLAND_DISPLAY", raising=False)


@pytest.fixture
def display(no_real_display, monkeypatch):
    shared_desktop().enter(monkeypatch)
    yield
    HELD.release()


@pytest.fixture
def open_form(display, keep, tmp_path):
    logs = (tmp_path / f"form-{number}.log" for number in count())
    return lambda title, *inside: keep(Form(next(logs), title, *inside))


@pytest.fixture
def form(open_form):
    return open_form("Order form")


@pytest.fixture
def crib(make_crib):
    return make_crib(mode="full")
