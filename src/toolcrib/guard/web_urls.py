"""Web addresses as the guard compares them."""

from collections.abc import Iterable
from contextlib import suppress

import httpx2

from toolcrib.errors import ToolError


def parse_url(address: str, relative_to: httpx2.URL | None = None) -> httpx2.URL:
    address = address.strip()
    if relative_to is None and "://" not in address:
        address = "https://" + address
    try:
        url = relative_to.join(address) if relative_to else httpx2.URL(address)
        is_web = url.scheme in ("http", "https") and url.host and (url.port or 0) <= 65535
    except (httpx2.InvalidURL, ValueError) as error:
        raise ToolError(f"{address[:200]} is not a valid URL: {error}") from None
    if not is_web:
        raise ToolError(f"Only http and https URLs can be fetched, not {address[:200]}.")
    return url.copy_with(fragment=None, raw_path=url.raw_path)


def parse_or_none(address: str) -> httpx2.URL | None:
    with suppress(ToolError):
        return parse_url(address)
    return None


def host_of(url: httpx2.URL) -> str:
    """In ASCII, where a look-alike letter from another script shows as what it is."""
    host = url.raw_host.decode()
    return f"[{host}]" if ":" in host else host


def port_of(url: httpx2.URL) -> int:
    return url.port or (443 if url.scheme == "https" else 80)


def host_and_port(url: httpx2.URL) -> str:
    return f"{host_of(url)}:{port_of(url)}"


def is_same_origin(url: httpx2.URL, other: httpx2.URL) -> bool:
    return (url.scheme, host_and_port(url)) == (other.scheme, host_and_port(other))


def is_among(url: httpx2.URL, patterns: Iterable[str]) -> bool:
    """A pattern is HOST or HOST:PORT. It covers no subdomain."""
    spellings = {url.raw_host.decode(), host_of(url), host_and_port(url)}
    return any(pattern.lower() in spellings for pattern in patterns)


def host_pattern(typed: str) -> str:
    """HOST or HOST:PORT, from that or from a pasted URL."""
    url = parse_or_none(typed)
    if url is None or url.userinfo or set(url.host) & set("*,%"):
        raise ToolError(f"{typed[:200]} is not one host. Give a name such as api.example.org.")
    has_port = url.port or f":{port_of(url)}" in typed.rpartition("]")[2]
    return host_and_port(url) if has_port else host_of(url)
