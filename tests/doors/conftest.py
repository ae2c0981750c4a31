import pytest

from support.chat import Chat


@pytest.fixture
def chat(model, serve, keep):
    return keep(Chat(serve()))
