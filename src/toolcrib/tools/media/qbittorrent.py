"""qBittorrent's web API, at the address that the owner gave."""

from __future__ import annotations

import json
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any
from urllib.parse import unquote, urlencode, urlsplit

from toolcrib.core.context import Context
from toolcrib.errors import ToolError
from toolcrib.guard.secrets import reference_to
from toolcrib.text.wording import listed

if TYPE_CHECKING:
    from toolcrib.guard.transport import Page

_PASSWORD = "qbittorrent_password"
_SHORTEST_HASH = 8
# By address. A search belongs to the session that started it.
_sessions: dict[str, str] = {}


class UnknownToIt(ToolError):
    """This version has no such method, or no such search."""


class Conflict(ToolError):
    """It understood, and will not do it."""


class Qbittorrent:
    def __init__(self, context: Context) -> None:
        if not (address := context.web.service_address("qbittorrent")):
            raise ToolError(
                "qBittorrent is not set up. The owner adds qbittorrent=http://USER@HOST:PORT to "
                f"the setting services, and runs `toolcrib secret set {_PASSWORD}`."
            )
        parts = urlsplit(address)
        self._user = unquote(parts.username or "admin")
        self._api = f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path}/api/v2"
        self._web = context.web.for_service("qbittorrent")
        context.files.conversation.read_private_data = True

    def get(self, method: str, **query: Any) -> Any:
        return self._decoded(self._send(f"{method}?{urlencode(query)}", None, {}))

    def post(self, method: str, form: Mapping[str, Any], torrent: bytes = b"") -> Any:
        """The tool has asked the owner already, in plainer words than the request's."""
        import httpx2

        files = {"torrents": ("added.torrent", torrent)} if torrent else None
        request = httpx2.Request("POST", self._api, data=form, files=files)
        headers = {"Content-Type": request.headers["Content-Type"]}
        return self._decoded(self._send(method, request.read(), headers))

    def torrents(self, wanted: str) -> list[dict[str, Any]]:
        """Those meant by "all", by hashes, or by a name or a part of only one name."""
        known: list[dict[str, Any]] = self.get("torrents/info", sort="name")
        wanted = wanted.strip().casefold()
        if wanted == "all" and known:
            return known
        starts = wanted.replace("|", " ").replace(",", " ").split()
        by_hash = [each for each in known if each["hash"].startswith(tuple(starts))]
        if by_hash and len(by_hash) == len(starts) and min(map(len, starts)) >= _SHORTEST_HASH:
            return by_hash
        found = [each for each in known if wanted == each["name"].casefold()]
        found = found or [each for each in known if wanted and wanted in each["name"].casefold()]
        if len(found) == 1:
            return found
        names = listed([f"{each['name']} ({short_hash(each)})" for each in found or known])
        problem = "Several torrents match" if found else "No torrent matches"
        raise ToolError(f"{problem} {wanted[:80]!r}. There are: {names or 'none'}.")

    def _send(self, method: str, body: bytes | None, headers: dict[str, str]) -> Page:
        def attempt() -> Page:
            cookie = {"Cookie": _sessions[self._api]} if self._api in _sessions else {}
            if body is None:
                return self._web.get(f"{self._api}/{method}", cookie)
            return self._web.query(f"{self._api}/{method}", headers | cookie, body)

        if (page := attempt()).status != 403:
            return page
        self._sign_in()
        return attempt()

    def _sign_in(self) -> None:
        if not self._web.has_secret(_PASSWORD):
            raise ToolError(
                "qBittorrent wants a password. The owner saves it with "
                f"`toolcrib secret set {_PASSWORD} --host HOST:PORT`."
            )
        form = {"username": self._user, "password": reference_to(_PASSWORD)}
        page = self._web.sign_in(f"{self._api}/auth/login", form)
        if page.status == 403:
            raise ToolError("qBittorrent has banned this address for a while, after failed logins.")
        if page.status >= 300 or page.body == b"Fails." or "set-cookie" not in page.headers:
            raise ToolError(
                f"qBittorrent turned down the user {self._user} with the secret {_PASSWORD}. "
                "Don't try again until the owner has fixed that, or it will ban this address."
            )
        _sessions[self._api] = page.headers["set-cookie"].partition(";")[0]

    def _decoded(self, page: Page) -> Any:
        text = page.body.decode(errors="replace")
        if page.status >= 300:
            failure = {404: UnknownToIt, 409: Conflict}.get(page.status, ToolError)
            raise failure(f"qBittorrent answered {page.status}: {text[:200]}")
        if page.media_type == "text/html":
            raise ToolError(
                "The address for qbittorrent in the setting services is not its Web UI."
            )
        return json.loads(text) if page.media_type == "application/json" else text


def short_hash(torrent: Mapping[str, Any]) -> str:
    return str(torrent["hash"][:_SHORTEST_HASH])
