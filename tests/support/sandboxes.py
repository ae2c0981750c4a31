"""Runs a test under each sandbox that works on this machine."""

import sys

import pytest

from toolcrib.guard.approvals import Answer
from toolcrib.guard.sandbox.choosing import working_sandbox

_NAMES = ["seatbelt"] if sys.platform == "darwin" else ["bubblewrap", "landlock"]


@pytest.fixture(params=_NAMES)
def sandbox(request, root, monkeypatch):
    if not working_sandbox(request.param):
        pytest.skip(f"Needs {request.param}")
    monkeypatch.setenv("TOOLCRIB_SANDBOX", request.param)
    return request.param


class Asked(list):
    """An owner who always gives one answer. The list holds what was asked."""

    def __init__(self, answer=Answer.ONCE):
        self.answer = answer

    def __call__(self, need):
        self.append(need)
        return self.answer

    @property
    def kinds(self):
        return [need.kind for need in self]
