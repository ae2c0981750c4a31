"""A tool's only way to the network."""

import base64
import socket
import threading
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import Any

import httpx2

from toolcrib.errors import ToolError
from toolcrib.guard import addresses
from toolcrib.guard.conversation import Conversation
from toolcrib.guard.permit import Permit
from toolcrib.guard.policy import Kind, Need
from toolcrib.models.http import tls_context
from toolcrib.settings import Settings
from toolcrib.text.urls import find_urls

MAX_REDIRECTS = 10
_CONNECT_SECONDS = 5
_USER_AGENT = "Mozilla/5.0 (compatible; toolcrib)"


@dataclass(frozen=True)
class Page:
    url: str
    """Where the last redirect led."""
    status: int
    media_type: str
    charset: str | None
    body: bytes
    redirect: str | None


@dataclass(frozen=True)
class Web:
    settings: Settings
    permit: Permit
    conversation: Conversation

    def get(self, address: str, headers: Mapping[str, str] | None = None) -> Page:
        """Fetch a page. `headers`, and a password in the URL, go to its own origin only."""
        url = first = _parse(address)
        self._check_for_leak(url, headers)
        credentials = {**(headers or {}), **_basic_authorization(url)}
        deadline = time.monotonic() + self.settings.web_timeout
        for _ in range(MAX_REDIRECTS + 1):
            page = self._request(url, credentials, deadline)
            if page.redirect is None:
                return page
            url = _parse(page.redirect, relative_to=url)
            if _origin(url) != _origin(first):
                credentials = {}
        raise ToolError(f"{first.host} redirected more than {MAX_REDIRECTS} times.")

    def note_links(self, text: str) -> None:
        """Links that a page supplied can't carry private data, so they may be followed unasked."""
        seen = self.conversation.seen_urls
        seen.extend(find_urls(text)[: seen.maxlen])

    def _check_for_leak(self, url: httpx2.URL, headers: Mapping[str, str] | None) -> None:
        """A made-up URL can carry private data out, even in its host name, so this precedes DNS."""
        conversation = self.conversation
        if not conversation.read_private_data or self._is_allowed_host(url):
            return
        supplied = (*conversation.typed_urls, *reversed(conversation.seen_urls.copy()))
        if not headers and any(_is_same_page(url, known) for known in supplied):
            return
        summary = f"Fetch {url}, which the model made up after it had read private data"
        self.permit.require(Need(Kind.UNSEEN_URL, url.host, summary))

    def _checked_addresses(self, url: httpx2.URL) -> list[str]:
        _, host, port = _origin(url)
        found = addresses.resolve(host, port)
        if all(map(addresses.is_public, found)) or self._is_allowed_host(url):
            return found
        typed = filter(None, map(_parse_or_none, self.conversation.typed_urls))
        if not any(_origin(known)[1:] == (host, port) for known in typed):
            scope = f"[{host}]:{port}" if ":" in host else f"{host}:{port}"
            summary = f"Fetch {url} from this machine or its network (or use --allow-host {scope})"
            self.permit.require(Need(Kind.PRIVATE_ADDRESS, scope, summary))
        return found

    def _is_allowed_host(self, url: httpx2.URL) -> bool:
        _, host, port = _origin(url)
        spellings = {host, f"[{host}]", f"{host}:{port}", f"[{host}]:{port}"}
        return any(allowed.lower() in spellings for allowed in self.settings.allow_hosts)

    def _request(self, url: httpx2.URL, headers: Mapping[str, str], deadline: float) -> Page:
        failure: Exception | None = None
        for address in self._checked_addresses(url):
            try:
                page = self._exchange(url, address, headers, deadline)
            except (httpx2.HTTPError, httpx2.InvalidURL) as error:
                failure = error
                if isinstance(error, httpx2.ConnectError | httpx2.ConnectTimeout):
                    continue
                break
            if time.monotonic() < deadline:
                return page
            break
        if time.monotonic() >= deadline:
            raise ToolError(f"{url.host} took more than {self.settings.web_timeout} s to answer.")
        raise ToolError(f"Can't fetch from {url.netloc.decode()}: {failure}")

    def _exchange(
        self, url: httpx2.URL, address: str, headers: Mapping[str, str], deadline: float
    ) -> Page:
        # Connecting to the checked address itself leaves DNS no second chance to answer otherwise.
        # It also rules out proxies, which would look the name up again.
        seconds = max(deadline - time.monotonic(), 0.001)
        transport = httpx2.HTTPTransport(verify=tls_context())
        with (
            _hang_up_after(seconds) as trace,
            httpx2.Client(transport=transport, trust_env=False) as client,
            client.stream(
                "GET",
                url.copy_with(host=address, userinfo=b""),
                headers={"User-Agent": _USER_AGENT, **headers, "Host": url.netloc.decode()},
                timeout=httpx2.Timeout(seconds, connect=min(seconds, _CONNECT_SECONDS)),
                extensions={"sni_hostname": url.raw_host.decode(), "trace": trace},
            ) as response,
        ):
            redirect = response.headers["location"] if response.has_redirect_location else None
            return Page(
                url=str(url.copy_with(userinfo=b"")),
                status=response.status_code,
                media_type=response.headers.get("content-type", "").split(";")[0].strip().lower(),
                charset=response.charset_encoding,
                body=b"" if redirect else self._capped_body(response),
                redirect=redirect,
            )

    def _capped_body(self, response: httpx2.Response) -> bytes:
        body = bytearray()
        for chunk in response.iter_bytes():
            body += chunk
            if len(body) > self.settings.web_megabytes * 1_000_000:
                raise ToolError(f"The page is larger than {self.settings.web_megabytes} MB.")
        return bytes(body)


@contextmanager
def _hang_up_after(seconds: float) -> Iterator[Any]:
    """Socket timeouts count each read anew, so a server that drips bytes would never trip them."""
    sockets: list[socket.socket] = []

    def trace(event: str, info: dict[str, Any]) -> None:
        if event == "connection.connect_tcp.complete":
            sockets.append(info["return_value"].get_extra_info("socket").dup())

    def hang_up() -> None:
        for connection in sockets:
            with suppress(OSError):
                connection.shutdown(socket.SHUT_RDWR)

    timer = threading.Timer(seconds, hang_up)
    timer.start()
    try:
        yield trace
    finally:
        timer.cancel()
        for connection in sockets:
            connection.close()


def _parse(address: str, relative_to: httpx2.URL | None = None) -> httpx2.URL:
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


def _parse_or_none(address: str) -> httpx2.URL | None:
    with suppress(ToolError):
        return _parse(address)
    return None


def _is_same_page(url: httpx2.URL, known: str) -> bool:
    return _parse_or_none(known) == url


def _origin(url: httpx2.URL) -> tuple[str, str, int]:
    return url.scheme, url.raw_host.decode(), url.port or (443 if url.scheme == "https" else 80)


def _basic_authorization(url: httpx2.URL) -> dict[str, str]:
    if not url.userinfo:
        return {}
    pair = base64.b64encode(f"{url.username}:{url.password}".encode()).decode()
    return {"Authorization": f"Basic {pair}"}
