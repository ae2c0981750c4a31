import os
import signal
from contextlib import ExitStack, closing
from itertools import count
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings
from hypothesis.internal.conjecture import providers

from support.crib import Crib
from support.processes import Served
from support.scripted_model import ScriptedModel
from support.site import Site, closed_port
from toolcrib.models.embedding import embedder, embedding_folder
from toolcrib.settings import Settings

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=60,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")
# Hypothesis also draws on the constants of each module imported so far. The examples would then
# depend on which tests a worker happened to run before.
providers.is_local_module_file = lambda _file: False

# Under nohup or in the background these are ignored, which every process that a test starts would
# inherit. A handler is not inherited.
for number in (each for each in signal.Signals if each.name in ("SIGINT", "SIGHUP")):
    if signal.getsignal(number) is signal.SIG_IGN:
        signal.signal(number, lambda *_: None)

_SETTING_VARIABLES = ("TOOLCRIB_", "LM_STUDIO_", "FLASK_", "SUMMARY_", "LITELLM_", "LLM_PROVIDER")


@pytest.fixture(scope="session")
def dead_url():
    with closed_port() as holder:
        yield f"http://127.0.0.1:{holder.getsockname()[1]}"


@pytest.fixture(scope="session")
def embedding_model():
    """Downloaded once, to the user's cache."""
    defaults = Settings(home=Path())
    assert embedder(defaults), "The tests need the embedding model, and it can't be downloaded."
    return embedding_folder(defaults)


@pytest.fixture(autouse=True)
def root(tmp_path, monkeypatch, dead_url, embedding_model):
    """The workspace and current folder. State is thrown away, and no real model server is seen."""
    for name in [name for name in os.environ if name.startswith(_SETTING_VARIABLES)]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("TOOLCRIB_HOME", str(tmp_path / "state"))
    monkeypatch.setenv("TOOLCRIB_MODEL_SERVERS", dead_url)
    monkeypatch.setenv("TOOLCRIB_MODEL_FOLDER", str(tmp_path / "models"))
    monkeypatch.setenv("TOOLCRIB_EMBEDDING_MODEL", str(embedding_model))
    monkeypatch.setenv("TOOLCRIB_ENGINE_MINUTES", "0")
    folder = tmp_path.resolve() / "box"
    folder.mkdir()
    monkeypatch.chdir(folder)
    return folder


@pytest.fixture
def keep():
    """Closes what it is given when the test ends."""
    with ExitStack() as stack:
        yield lambda thing: stack.enter_context(closing(thing))


@pytest.fixture
def make_crib(keep):
    return lambda **how: keep(Crib(**how))


@pytest.fixture
def crib(make_crib):
    return make_crib()


@pytest.fixture
def site(keep):
    return keep(Site())


@pytest.fixture
def model(keep, monkeypatch):
    scripted = keep(ScriptedModel())
    monkeypatch.setenv("TOOLCRIB_MODEL_URL", scripted.api)
    return scripted


@pytest.fixture
def serve(keep, tmp_path):
    logs = (tmp_path / f"serve-{number}.log" for number in count())
    return lambda *arguments, **environment: keep(Served(next(logs), *arguments, **environment))
