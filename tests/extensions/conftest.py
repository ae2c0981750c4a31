import textwrap

import pytest

from support.crib import Crib
from toolcrib.core.runtime import Runtime, Session
from toolcrib.extensions.adding import add
from toolcrib.extensions.catalogue import full_catalogue
from toolcrib.extensions.drafts import Terms
from toolcrib.settings import load_settings


class Extended(Crib):
    def __init__(self, ask_owner=None, **how):
        settings = load_settings(**how)
        self.runtime = Runtime(settings, full_catalogue(settings))
        self.session = Session(self.runtime, "test", ask_owner=ask_owner)

    def add(self, source, **terms):
        added, problems = add(self.runtime, str(source), Terms(**terms))
        assert not problems
        return [offer.name for extension in added for offer in extension.offers]


@pytest.fixture
def make_crib(keep):
    return lambda **how: keep(Extended(**how))


@pytest.fixture
def write(root):
    def write(name, text):
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(textwrap.dedent(text), encoding="utf-8")
        return root / name

    return write
