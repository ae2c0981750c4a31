"""The call path in this process, for tests that don't depend on a door."""

from toolcrib.core.call import call
from toolcrib.core.runtime import Runtime, Session
from toolcrib.guard.undo import undo
from toolcrib.settings import load_settings
from toolcrib.tools import built_in_catalogue


class Crib:
    def __init__(self, ask_owner=None, **settings):
        self.runtime = Runtime(load_settings(**settings), built_in_catalogue())
        self.session = Session(self.runtime, "test", ask_owner=ask_owner)

    def call(self, tool, /, **arguments):
        return call(self.session, tool, arguments)

    def ok(self, tool, /, **arguments):
        """The text of a call that must succeed."""
        outcome = self.call(tool, **arguments)
        assert outcome.ok, outcome.text
        return outcome.text

    def fails(self, tool, /, **arguments):
        """The text of a call that must fail, and for a reason that was foreseen."""
        outcome = self.call(tool, **arguments)
        assert not outcome.ok, outcome.text
        assert not outcome.text.startswith("The tool failed"), outcome.text
        return outcome.text

    def undo(self, change_id=None, force=False):
        return undo(self.runtime.journal, change_id, force=force)

    def close(self):
        self.runtime.close()
