"""A request as a tool words it, with secrets named, and as it leaves, with their values."""

import base64
import hashlib
import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from urllib.parse import quote, unquote, unquote_plus, urlencode

import httpx2

from toolcrib.errors import ToolError
from toolcrib.guard.secrets import MASK, SECRET_REFERENCE
from toolcrib.guard.web_urls import parse_url

MAX_BODY_BYTES = 32_000_000
MAX_HEADER_CHARACTERS = 64_000
_SHOWN_BODY_BYTES = 20_000
_TOKEN = re.compile(r"[A-Za-z0-9!#$%&'*+.^_`|~-]{1,200}")
_CONTROL = re.compile(r"[\x00-\x08\x0a-\x1f\x7f]")
# These decide which site a request reaches, and where it ends and another would begin.
_OUR_HEADERS = frozenset({"host", "content-length", "transfer-encoding", "connection", "upgrade"})


@dataclass(frozen=True)
class Outgoing:
    method: str
    url: httpx2.URL
    headers: Mapping[str, str]
    body: bytes = b""
    form: tuple[tuple[str, str], ...] = ()
    """A login form, which becomes the body. Unlike a body, its values may name secrets."""
    is_query: bool = False
    """The tool vouches that it changes nothing, whatever its method."""

    @classmethod
    def checked(
        cls, method: str, address: str, headers: Mapping[str, str], body: bytes
    ) -> "Outgoing":
        method = method.strip().upper()
        if not _TOKEN.fullmatch(method) or method == "CONNECT":
            raise ToolError(f"{method[:40]!r} is not a method such as GET, POST, PUT or DELETE.")
        if len(body) > MAX_BODY_BYTES:
            raise ToolError(f"A request's body is at most {MAX_BODY_BYTES // 1_000_000} MB.")
        request = cls(method, parse_url(address), _checked_headers(headers), body)
        request._check_placement()
        return request

    @property
    def only_reads(self) -> bool:
        """Many servers let a header or a parameter turn a GET into any other method."""
        if self.is_query:
            return True
        names = [*self.headers, *self.url.params]
        is_disguised = any(re.fullmatch(r"(?i)_method|x.*method(.override)?", n) for n in names)
        return self.method in ("GET", "HEAD") and not self.body and not is_disguised

    @property
    def secret_names(self) -> list[str]:
        parameters = (value for _, value in self.url.params.multi_items())
        places = [*self.headers.values(), unquote(self.url.userinfo), *parameters]
        places += [value for _, value in self.form]
        names = (name for place in places for name in SECRET_REFERENCE.findall(place))
        return list(dict.fromkeys(names))

    @property
    def shown(self) -> str:
        """The whole request, for the owner to judge."""
        lines = [f"{self.method} {self.url}", *(f"{n}: {v}" for n, v in self.headers.items())]
        if self.url.userinfo:
            lines.append(f"Authorization: Basic, from {unquote(self.url.userinfo)}")
        if self.body:
            lines += ["", self.body[:_SHOWN_BODY_BYTES].decode(errors="backslashreplace")]
        if (rest := len(self.body) - _SHOWN_BODY_BYTES) > 0:
            lines.append(
                f"[And {rest:,} more bytes. SHA-256 {hashlib.sha256(self.body).hexdigest()}]"
            )
        return "\n".join(lines)

    @property
    def wording(self) -> str:
        """All that a host could repeat from it, in lower case."""
        parts = [self.url.raw_path.decode(), *self.headers.values()]
        return unquote(" ".join([*parts, self.body.decode(errors="replace")])).lower()

    def filled(self, values: Mapping[str, str]) -> "Outgoing":
        """With each named secret's value in place, and a login in the URL as a header."""

        def fill(text: str) -> str:
            return SECRET_REFERENCE.sub(lambda reference: values[reference[1]], text)

        headers = _checked_headers({name: fill(value) for name, value in self.headers.items()})
        if self.url.userinfo:
            login = fill(unquote(self.url.userinfo))
            pair = base64.b64encode((login if ":" in login else f"{login}:").encode())
            headers["Authorization"] = f"Basic {pair.decode()}"
        url = self.url.copy_with(userinfo=b"")
        if values and url.query:
            pairs = (_filled_pair(pair, values) for pair in url.query.decode().split("&"))
            url = url.copy_with(query="&".join(pairs).encode())
        body = urlencode([(name, fill(value)) for name, value in self.form]).encode() or self.body
        return replace(self, url=url, headers=headers, body=body)

    def _check_placement(self) -> None:
        """Inside a body, a path or a longer value, a host might publish a secret or pass it on."""
        parameters = self.url.params.multi_items()
        longer_values = (value for _, value in parameters if not SECRET_REFERENCE.fullmatch(value))
        elsewhere = [self.url.path, self.body.decode(errors="replace"), *self.url.params]
        if any(SECRET_REFERENCE.search(text) for text in (*elsewhere, *longer_values)):
            raise ToolError(
                "A secret can go in a header, or be the whole value of a query parameter. "
                "Nothing was sent."
            )
        if any(MASK in text for text in (*self.headers.values(), *self.url.params.values())):
            raise ToolError(f"{MASK} is not a value. Name the secret, as {{{{secret:NAME}}}}.")


def _checked_headers(headers: Mapping[str, str]) -> dict[str, str]:
    if sum(len(name) + len(value) for name, value in headers.items()) > MAX_HEADER_CHARACTERS:
        raise ToolError(f"A request's headers are at most {MAX_HEADER_CHARACTERS:,} characters.")
    for name, value in headers.items():
        if not _TOKEN.fullmatch(name):
            raise ToolError(f"{name[:60]!r} is not a header's name.")
        if name.lower() in _OUR_HEADERS:
            raise ToolError(f"Leave out the header {name}, which toolcrib sets itself.")
        if _CONTROL.search(value.strip()):
            raise ToolError(f"The header {name} holds a line break or a control character.")
    return {name: value.strip() for name, value in headers.items()}


def _filled_pair(pair: str, values: Mapping[str, str]) -> str:
    name, _, value = pair.partition("=")
    reference = SECRET_REFERENCE.fullmatch(unquote_plus(value))
    return f"{name}={quote(values[reference[1]], safe='')}" if reference else pair
