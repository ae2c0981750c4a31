"""HTTP to a model server. The owner chose that address, so the network guard does not apply."""

from functools import cache
from ssl import SSLContext

import httpx2

from toolcrib.errors import SetupError
from toolcrib.text.urls import without_login

_LOOPBACK = ("127.0.0.1", "localhost", "::1")


def server_client(url: str, api_key: str, timeout: httpx2.Timeout) -> httpx2.Client:
    try:
        address = httpx2.URL(url)
    except httpx2.InvalidURL:
        address = httpx2.URL()
    if address.scheme not in ("http", "https") or not address.host or (address.port or 0) > 65535:
        shown = without_login(url)
        raise SetupError(f"{shown} is not a server's URL. One looks like http://127.0.0.1:1234/v1.")
    if not (api_key.isascii() and api_key.isprintable()):
        raise SetupError("The model's API key holds a line break or another stray character.")
    is_local = address.host in _LOOPBACK
    return httpx2.Client(
        base_url=address,
        headers={"Authorization": f"Bearer {api_key.strip()}"} if api_key else {},
        timeout=timeout,
        verify=tls_context(),
        # Prompts for a local model must not detour through a proxy.
        trust_env=not is_local,
    )


@cache
def tls_context() -> SSLContext:
    """Loading the trusted certificates is slow, so all clients share them."""
    return httpx2.create_ssl_context()
