import pytest

from support.bridge import BridgeClient


@pytest.fixture
def make_bridge(serve, keep):
    return lambda *arguments, **environment: keep(BridgeClient(serve(*arguments, **environment)))


@pytest.fixture
def bridge(make_bridge):
    return make_bridge()
