"""Where the server can be reached, and from which web pages."""

from dataclasses import dataclass
from functools import cached_property
from ipaddress import ip_address
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from toolcrib.errors import SetupError

if TYPE_CHECKING:
    from starlette.requests import Request

# The second is Docker's name for this machine, by which Open WebUI in a container reaches it.
_LOCAL_NAMES = ("localhost", "host.docker.internal")


@dataclass(frozen=True)
class Address:
    local_url: str
    public_url: str = ""
    other_origins: tuple[str, ...] = ()
    """Web pages that may call the server from a browser."""
    has_remote_console: bool = False

    @property
    def url(self) -> str:
        return self.public_url or self.local_url

    def url_seen_by(self, request: "Request") -> str:
        return self.public_url or str(request.base_url).removesuffix("/")

    def answers_to(self, host: str) -> bool:
        """A hostile page can point its own name at this machine, but not an IP address."""
        try:
            name = urlsplit(f"//{host}").hostname or ""
            return name in self._names or bool(ip_address(name))
        except ValueError:
            return False

    def is_this_machine(self, host: str) -> bool:
        """Of a Host header that it answers to."""
        own = ("localhost", "127.0.0.1", "::1", urlsplit(self.local_url).hostname)
        return urlsplit(f"//{host}").hostname in own

    def accepts_origin(self, origin: str, host: str) -> bool:
        is_same = origin.partition("://")[2] == host
        return is_same or origin in (self.url, *self.other_origins)

    @cached_property
    def _names(self) -> set[str | None]:
        return {*_LOCAL_NAMES, urlsplit(self.local_url).hostname, urlsplit(self.url).hostname}


def as_origin(url: str, flag: str) -> str:
    try:
        parts = urlsplit(url.strip().lower())
        is_plain = parts.hostname and not (parts.path.strip("/") or parts.query or parts.username)
    except ValueError:
        is_plain = False
    if not is_plain or parts.scheme not in ("http", "https"):
        raise SetupError(f"{flag} takes a URL with no path, such as https://name.example.")
    return f"{parts.scheme}://{parts.netloc}"
