"""Talks to one outside service's API, through the guard."""

from __future__ import annotations

import json
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any
from urllib.parse import urlencode, urlsplit

from toolcrib.core.context import Context
from toolcrib.errors import SetupError, ToolError
from toolcrib.guard.secrets import reference_to

if TYPE_CHECKING:
    from toolcrib.guard.transport import Page

_LONGEST_RETRY_SECONDS = 3


@dataclass(frozen=True)
class Api:
    name: str
    """Its name in the setting `services`."""
    address: str = ""
    secret: str = ""
    header: tuple[str, str] = ("Authorization", "Bearer {}")
    key_is_optional: bool = False
    """Then a key is used only where the owner has bound it, and never asked about."""


class Service:
    def __init__(self, context: Context, api: Api) -> None:
        self.api = api
        self.web = context.web.for_service(api.name)
        own_address = self.web.service_address(api.name)
        self.address = own_address or api.address
        if api.key_is_optional:
            self.has_key = self.web.is_bound(api.secret, self.address)
        else:
            self.has_key = self.web.has_secret(api.secret)
        self.is_set_up = bool(own_address) or self.has_key

    def require_set_up(self) -> None:
        if not self.is_set_up:
            raise SetupError(f"{self.api.name} is not set up. The owner runs {self._set_up}.")

    def get(
        self, path: str, headers: Mapping[str, str] | None = None, /, **parameters: object
    ) -> Page:
        query = urlencode({name: value for name, value in parameters.items() if value is not None})
        url = self.address + path + (f"?{query}" if query else "")
        sent = {**self._key_header, **(headers or {})}
        page = self.web.get(url, sent)
        pause = page.headers.get("retry-after", "1")
        if page.status == 429 and pause.isdecimal() and int(pause) <= _LONGEST_RETRY_SECONDS:
            time.sleep(int(pause))
            page = self.web.get(url, sent)
        return self.checked(page)

    def get_json(self, path: str, /, **parameters: object) -> Any:
        return json.loads(self.get(path, **parameters).body)

    def post_form(self, path: str, fields: Mapping[str, str]) -> Page:
        """For a form that only reads."""
        headers = {"Content-Type": "application/x-www-form-urlencoded"}
        return self.checked(
            self.web.query(self.address + path, headers, urlencode(fields).encode())
        )

    def post_json(self, path: str, body: Mapping[str, object], *, acts: bool = False) -> Any:
        """With `acts`, it is an outside effect, and the owner is shown the request."""
        headers = {**self._key_header, "Content-Type": "application/json"}
        content = json.dumps({name: value for name, value in body.items() if value}).encode()
        if acts:
            page = self.web.request("POST", self.address + path, headers, content)
        else:
            page = self.web.query(self.address + path, headers, content)
        return self.json_in(page)

    def json_in(self, page: Page) -> Any:
        return json.loads(self.checked(page).body)

    @contextmanager
    def reading(self) -> Iterator[None]:
        """Around code that relies on the shape of a reply."""
        try:
            yield
        except (ValueError, LookupError, TypeError, AttributeError):
            raise ToolError(
                f"{self.api.name} at {urlsplit(self.address).hostname} answered in a form that "
                "toolcrib does not know. Its API may have changed."
            ) from None

    @property
    def _key_header(self) -> dict[str, str]:
        name, form = self.api.header
        return {name: form.format(reference_to(self.api.secret))} if self.has_key else {}

    @property
    def _set_up(self) -> str:
        if not self.api.secret:
            return f"`toolcrib config set services {self.api.name}=URL`"
        return f"`toolcrib secret set {self.api.secret} --host {urlsplit(self.address).hostname}`"

    def checked(self, page: Page) -> Page:
        if page.status < 300:
            return page
        text = f"{self.api.name} answered with HTTP status {page.status}.{_reason_in(page.body)}"
        if page.status == 429 or page.headers.get("x-ratelimit-remaining") == "0":
            seconds = page.headers.get("retry-after", "")
            text += f" Wait {seconds[:6] + ' s' if seconds.isdecimal() else 'a while'}, then retry."
        elif page.status in (401, 403) and self.api.secret:
            text += f" The owner saves a valid key with {self._set_up}."
        elif page.status == 403 and self.api.name == "searxng":
            text += " Its settings.yml must list json under search.formats."
        raise ToolError(text)


def _reason_in(body: bytes) -> str:
    with suppress(ValueError, AttributeError):
        reply = json.loads(body)
        reason = reply.get("error") or reply.get("message") or ""
        if isinstance(reason, dict):
            reason = reason.get("detail") or reason.get("message") or ""
        if reason == "Validation Failed":  # GitHub gives the cause apart.
            reason = "; ".join(each.get("message", reason) for each in reply.get("errors") or [{}])
        return f" {str(reason)[:200].rstrip('.')}." if reason else ""
    return ""


FIRECRAWL = Api("firecrawl", "https://api.firecrawl.dev", "firecrawl_api_key")
