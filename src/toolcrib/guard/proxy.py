"""Puts the network guard in front of a program or library that has its own HTTP client.

    with context.web.proxy(url) as proxy:
        download(url, proxy=proxy.url)

`url` is checked first, as a fetch of it would be. After that, each connection's host is looked
up here, checked, and reached at the checked address, so neither a redirect nor a second DNS
answer leads to this machine or its network. A refused connection gets status 403. If the block
then raises, the refusal is raised in its place, so the owner is asked as usual.

The proxy sees hosts, not methods or content, and binds only clients that use it: make sure that
yours ignores NO_PROXY and has no exception for loopback.
"""

import base64
import hmac
import secrets
import socket
import socketserver
import threading
from collections import deque
from collections.abc import Callable
from contextlib import suppress

import httpx2

from toolcrib.errors import ToolError
from toolcrib.guard.addresses import VIA, is_public
from toolcrib.guard.permit import ApprovalNeeded
from toolcrib.guard.web_urls import parse_url, port_of

Check = Callable[[httpx2.URL], list[str]]
"""Gives the addresses at which a URL's host may be reached, or raises."""

REFUSAL_HEADER = "x-toolcrib-refused"
_MAX_HEAD_BYTES = 256_000
_CONNECT_SECONDS = 10
_BLOCK_BYTES = 1 << 16
_HOP_HEADERS = (b"proxy-authorization", b"proxy-connection", b"connection", b"keep-alive")


class Proxy:
    def __init__(self, check: Check) -> None:
        self.check = check
        self.refusals: deque[ApprovalNeeded | ToolError] = deque(maxlen=100)
        # Any program on this machine can reach the port, and must not borrow the owner's leave.
        self.username, self.password = "toolcrib", secrets.token_hex(16)
        self._clients: set[socket.socket] = set()
        self._server = socketserver.ThreadingTCPServer(("127.0.0.1", 0), self._serve)  # type: ignore[arg-type]
        self._server.daemon_threads = True
        self._server.socket.listen(128)
        self.host = f"127.0.0.1:{self._server.server_address[1]}"
        self.url = f"http://{self.username}:{self.password}@{self.host}"
        threading.Thread(target=self._server.serve_forever, args=(0.05,), daemon=True).start()

    def raise_refusal(self) -> None:
        """Raises the last connection's refusal or failure, if there has been one."""
        if self.refusals:
            raise self.refusals[-1] from None

    def close(self) -> None:
        self._server.shutdown()
        self._server.server_close()
        for client in list(self._clients):
            _hang_up(client)

    def __enter__(self) -> "Proxy":
        return self

    def __exit__(self, _kind: object, error: BaseException | None, _trace: object) -> None:
        self.close()
        if isinstance(error, Exception) and not isinstance(error, ApprovalNeeded):
            self.raise_refusal()

    def _serve(self, client: socket.socket, *_: object) -> None:
        self._clients.add(client)
        try:
            with suppress(OSError, ValueError):
                self._carry(client)
        finally:
            self._clients.discard(client)

    def _carry(self, client: socket.socket) -> None:
        (first_line, *headers), early_bytes = _read_head(client)
        method, target, version = first_line.decode().split(" ")
        if not self._is_signed_in(headers):
            _answer(client, "407 Sign In", 'Proxy-Authenticate: Basic realm="toolcrib"')
            return
        try:
            url = parse_url(f"https://{target}" if method == "CONNECT" else target)
            server = _connect(url, self.check(url))
        except (ApprovalNeeded, ToolError) as refusal:
            self.refusals.append(refusal)
            _answer(client, "403 Refused By Toolcrib", f"{REFUSAL_HEADER}: 1")
            return
        with server:
            if method == "CONNECT":
                client.sendall(b"HTTP/1.1 200 Connected\r\n\r\n")
            else:
                # One request to a connection: the next may be for another host.
                kept = [line for line in headers if _name_of(line) not in _HOP_HEADERS]
                if not is_public(server.getpeername()[0]):
                    kept.append(f"Via: {VIA}".encode())
                start = f"{method} {url.raw_path.decode()} {version}".encode()
                server.sendall(b"\r\n".join([start, *kept, b"Connection: close", b"", b""]))
            server.sendall(early_bytes)
            threading.Thread(target=_pour, args=(client, server), daemon=True).start()
            _pour(server, client)

    def _is_signed_in(self, headers: list[bytes]) -> bool:
        login = base64.b64encode(f"{self.username}:{self.password}".encode())
        offered = (line.split()[-1] for line in headers if _name_of(line) == b"proxy-authorization")
        return any(hmac.compare_digest(each, login) for each in offered)


def _read_head(client: socket.socket) -> tuple[list[bytes], bytes]:
    received = b""
    while b"\r\n\r\n" not in received:
        block = client.recv(_BLOCK_BYTES)
        received += block
        if not block or len(received) > _MAX_HEAD_BYTES:
            raise ValueError("not a request")
    head, _, rest = received.partition(b"\r\n\r\n")
    return head.split(b"\r\n"), rest


def _name_of(header: bytes) -> bytes:
    return header.partition(b":")[0].lower()


def _answer(client: socket.socket, status: str, header: str) -> None:
    reply = f"HTTP/1.1 {status}\r\n{header}\r\nContent-Length: 0\r\nConnection: close\r\n\r\n"
    client.sendall(reply.encode())


def _connect(url: httpx2.URL, addresses: list[str]) -> socket.socket:
    failure: OSError | None = None
    for address in addresses:
        try:
            server = socket.create_connection((address, port_of(url)), _CONNECT_SECONDS)
        except OSError as error:
            failure = error
        else:
            server.settimeout(None)
            return server
    raise ToolError(f"Can't fetch from {url.netloc.decode()}: {failure}")


def _pour(source: socket.socket, sink: socket.socket) -> None:
    with suppress(OSError):
        while block := source.recv(_BLOCK_BYTES):
            sink.sendall(block)
    _hang_up(sink)


def _hang_up(connection: socket.socket) -> None:
    with suppress(OSError):
        connection.shutdown(socket.SHUT_RDWR)
