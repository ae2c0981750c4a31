import pytest

from toolcrib.errors import ToolError
from toolcrib.guard import addresses


@pytest.fixture
def crib(make_crib, site):
    return make_crib(allow_hosts=(site.host,))


@pytest.fixture(autouse=True)
def only_loopback(monkeypatch):
    """A mistake in a test must not reach a real service."""
    resolve = addresses.resolve

    def resolve_loopback(host, port):
        if host != "127.0.0.1":
            raise ToolError(f"Can't find the host {host}.")
        return resolve(host, port)

    monkeypatch.setattr(addresses, "resolve", resolve_loopback)
