"""One HTTP exchange with an address that has been checked, bounded in time and size."""

import re
import socket
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, replace
from typing import Any

import httpx2

from toolcrib.errors import ToolError
from toolcrib.guard.addresses import VIA, is_public
from toolcrib.guard.outgoing import Outgoing
from toolcrib.models.http import tls_context
from toolcrib.settings import Settings

_CONNECT_SECONDS = 5
_GZIP_NAME = re.compile(r"""\.t?gz["']?(;|$)""", re.IGNORECASE)
_USUAL_HEADERS = {
    "User-Agent": "Mozilla/5.0 (compatible; toolcrib)",
    "Accept": "*/*",
    "Accept-Encoding": "gzip, deflate",
}


@dataclass(frozen=True)
class Page:
    url: str
    """Where the last redirect led."""
    status: int
    media_type: str
    charset: str | None
    body: bytes
    redirect: str | None
    headers: Mapping[str, str]
    """The response's, with names in lower case."""


Receiver = Callable[[Page, Iterator[bytes]], None]
"""Takes a response's head, and its body as that arrives."""


class Transport:
    """Carries one request and its redirects, which share a deadline."""

    def __init__(
        self, settings: Settings, receiver: Receiver | None = None, deadline: float | None = None
    ) -> None:
        self._settings = settings
        self.receiver = receiver
        now = time.monotonic()
        self._deadline = deadline or now + settings.web_timeout
        self._seconds = max(round(self._deadline - now), 1)

    def exchange(self, request: Outgoing, addresses: list[str]) -> Page:
        failure: Exception | None = None
        warning = ""
        for address in addresses:
            try:
                page = self._exchange(request, address)
            except (httpx2.ConnectError, httpx2.ConnectTimeout) as error:
                failure = error
                continue
            except (httpx2.HTTPError, httpx2.InvalidURL) as error:
                failure = error
            else:
                if time.monotonic() < self._deadline:
                    return page
            if not request.only_reads:
                warning = " The request may have been carried out; check before you repeat it."
            break
        if time.monotonic() >= self._deadline:
            seconds = self._seconds
            raise ToolError(f"{request.url.host} took more than {seconds} s to answer.{warning}")
        raise ToolError(f"Can't fetch from {request.url.netloc.decode()}: {failure}{warning}")

    def _exchange(self, request: Outgoing, address: str) -> Page:
        # Connecting to the checked address itself leaves DNS no second chance to answer otherwise.
        # It also rules out proxies, which would look the name up again.
        url = request.url
        seconds = max(self._deadline - time.monotonic(), 0.001)
        silence = min(seconds, self._settings.web_timeout + 1)
        timeout = httpx2.Timeout(silence, connect=min(seconds, _CONNECT_SECONDS))
        headers = httpx2.Headers({"Host": url.netloc.decode(), **_USUAL_HEADERS}, encoding="utf-8")
        for name, value in request.headers.items():
            headers[name] = value
        if not is_public(address):
            headers["Via"] = VIA
        # The library's client is passed over because it logs each URL, query and all.
        with (
            _hang_up_after(seconds) as trace,
            httpx2.HTTPTransport(verify=tls_context()) as transport,
        ):
            how = {"sni_hostname": url.raw_host.decode(), "timeout": timeout.as_dict()}
            message = httpx2.Request(
                request.method,
                url.copy_with(host=address, userinfo=b""),
                headers=headers,
                content=request.body,
                extensions={**how, "trace": trace},
            )
            with closing(transport.handle_request(message)) as response:
                return self._page(url, response)

    def _page(self, url: httpx2.URL, response: httpx2.Response) -> Page:
        redirect = response.headers["location"] if response.has_redirect_location else None
        page = Page(
            url=str(url.copy_with(userinfo=b"")),
            status=response.status_code,
            media_type=response.headers.get("content-type", "").split(";")[0].strip().lower(),
            charset=response.charset_encoding,
            body=b"",
            redirect=redirect,
            headers=dict(response.headers),
        )
        if redirect:
            return page
        if self.receiver:
            blocks = response.iter_bytes()
            if _is_gzip_file(url, page):
                headers = {n: v for n, v in page.headers.items() if n != "content-encoding"}
                page, blocks = replace(page, headers=headers), response.iter_raw()
            self.receiver(page, self._in_time(blocks))
            return page
        return replace(page, body=self._capped_body(response))

    def _in_time(self, blocks: Iterator[bytes]) -> Iterator[bytes]:
        yield from blocks
        # Where no length was announced, our own hanging up looks like the body's end.
        if time.monotonic() >= self._deadline:
            raise httpx2.ReadTimeout("timed out")

    def _capped_body(self, response: httpx2.Response) -> bytes:
        body = bytearray()
        for chunk in response.iter_bytes():
            body += chunk
            if len(body) > self._settings.web_megabytes * 1_000_000:
                limit = self._settings.web_megabytes
                raise ToolError(
                    f"The page is larger than {limit} MB. web_download saves larger files."
                )
        return bytes(body)


def _is_gzip_file(url: httpx2.URL, page: Page) -> bool:
    """Many servers announce a .gz file's own compression as if it were the transfer's."""
    if page.headers.get("content-encoding", "").lower() not in ("gzip", "x-gzip"):
        return False
    names = (url.path, page.headers.get("content-disposition", ""))
    return page.media_type.endswith("gzip") or any(map(_GZIP_NAME.search, names))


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
