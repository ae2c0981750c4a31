"""One browser with an empty profile, whose every connection passes the network guard."""

from __future__ import annotations

import asyncio
import re
import time
from collections.abc import Awaitable
from contextlib import closing, suppress
from typing import TYPE_CHECKING

from toolcrib.core.context import Context
from toolcrib.errors import SetupError, ToolError
from toolcrib.extras import needs_extra
from toolcrib.guard.permit import ApprovalNeeded
from toolcrib.guard.proxy import REFUSAL_HEADER, Proxy
from toolcrib.guard.web_urls import host_and_port
from toolcrib.tools.browser.driver import BrowserError, Value, launch, run

if TYPE_CHECKING:
    import httpx2
    from playwright.async_api import Browser, Dialog, Frame, Page, Playwright, Request, Response

_START_SECONDS = 60
_ELEMENT_SECONDS = 5
_QUIET_SECONDS = 0.25
_SETTLE_SECONDS = 4
_MAX_TABS = 8
_SHOWS_ERROR_PAGE = re.compile(r"net::ERR_(?!ABORTED)|NS_ERROR_")


class Window:
    def __init__(self, context: Context) -> None:
        with needs_extra("browser"):
            import playwright.async_api  # noqa: F401
        self.context = context
        """The call that is using it, or used it last."""
        self.approved_until: dict[str, float] = {}
        """Hosts on which the owner has allowed clicking and typing."""
        self.accepts_dialogs = False
        self.notes: list[str] = []
        self._reached: dict[str, list[str]] = {}
        self._loading: set[Request] = set()
        self._last_request = 0.0
        self._uses_proxy = False
        self._playwright: Playwright | None = None
        self._browser: Browser | None = None
        self._proxy = Proxy(self._check)
        try:
            run(self._start(), _START_SECONDS)
        except BaseException as error:
            self.close()
            if isinstance(error, BrowserError):
                raise SetupError(f"The browser did not start. {error}") from None
            raise

    @property
    def page(self) -> Page:
        """The newest tab."""
        if not self._profile.pages:
            raise ToolError("The page has closed. browser_open opens another.")
        return self._profile.pages[-1]

    @property
    def is_alive(self) -> bool:
        return bool(self._browser and self._browser.is_connected() and self._profile.pages)

    def do(self, work: Awaitable[Value], seconds: float = 0) -> Value:
        return run(work, seconds or self.context.settings.web_timeout + 1)

    def open(self, url: str) -> int:
        """Go to `url`, if the guard allows. Returns the HTTP status."""
        url = self.context.web.admit_with_fragment(url)
        self._proxy.refusals.clear()
        try:
            reply = self.do(self._visit(url), self.context.settings.web_timeout + _ELEMENT_SECONDS)
        except BrowserError:
            self._proxy.raise_refusal()
            raise
        if reply and REFUSAL_HEADER in reply.headers:
            self._proxy.raise_refusal()
        self.settle()
        return reply.status if reply else 200

    def settle(self) -> None:
        """Wait until the page has stopped fetching, or it is clear that it won't."""
        started = self._last_request = time.monotonic()
        while time.monotonic() - started < _SETTLE_SECONDS:
            if not self._loading and time.monotonic() - self._last_request > _QUIET_SECONDS:
                break
            time.sleep(0.02)
        self._loading.clear()

    def take_notes(self) -> list[str]:
        """What has happened beside the page since this was last called."""
        refusals = list(self._proxy.refusals)
        self._proxy.refusals.clear()
        hosts = {each.need.scope for each in refusals if isinstance(each, ApprovalNeeded)}
        notes, self.notes = self.notes[-5:], []
        return notes + [
            f"[Kept from {host}; --allow-host allows it.]" for host in sorted(hosts)[:5]
        ]

    def close(self) -> None:
        with suppress(BrowserError):
            if self._browser:
                run(self._browser.close(), _START_SECONDS)
        if self._playwright:
            run(self._playwright.stop(), _START_SECONDS)
        self._proxy.close()

    async def _visit(self, url: str) -> Response | None:
        """A failure waits for its error page, which would otherwise interrupt the next visit."""
        from playwright.async_api import Error

        page, has_moved = self.page, asyncio.Event()

        def note_move(frame: Frame) -> None:
            if frame is page.main_frame:
                has_moved.set()

        page.on("framenavigated", note_move)
        try:
            patience = self.context.settings.web_timeout * 1000
            return await page.goto(url, wait_until="domcontentloaded", timeout=patience)
        except Error as error:
            if _SHOWS_ERROR_PAGE.search(error.message):
                with suppress(TimeoutError):
                    await asyncio.wait_for(has_moved.wait(), _SETTLE_SECONDS)
            raise
        finally:
            page.remove_listener("framenavigated", note_move)

    async def _start(self) -> None:
        from playwright.async_api import async_playwright

        self._playwright = await async_playwright().start()
        self._browser = await launch(self._playwright, self.context.settings.browser)
        proxy = self._proxy
        self._profile = await self._browser.new_context(
            proxy={
                "server": f"http://{proxy.host}",
                "username": proxy.username,
                "password": proxy.password,
            },
            accept_downloads=False,
            service_workers="block",
        )
        self._profile.set_default_timeout(_ELEMENT_SECONDS * 1000)
        await self._prove_proxy()
        self._profile.on("request", self._note_start)
        self._profile.on("requestfinished", self._note_end)
        self._profile.on("requestfailed", self._note_end)
        self._profile.on("dialog", self._answer)
        self._profile.on("page", self._limit_tabs)
        await self._profile.new_page()

    async def _prove_proxy(self) -> None:
        """Browsers may skip a proxy for loopback, and a remote one can't reach it."""
        from playwright.async_api import Error

        page = await self._profile.new_page()
        with suppress(Error):
            await page.goto(f"http://{self._proxy.host}/", timeout=_START_SECONDS * 500)
        await page.close()
        self._proxy.refusals.clear()
        if not self._uses_proxy:
            raise SetupError(
                "This browser does not go through toolcrib's network guard, so it is not used. "
                "It must run on this machine, and accept a proxy."
            )

    def _check(self, url: httpx2.URL) -> list[str]:
        """What was allowed once stays allowed, at the same addresses, for this window."""
        host = host_and_port(url)
        if host == self._proxy.host:
            self._uses_proxy = True
            raise ToolError("That is toolcrib's own proxy.")
        if host not in self._reached:
            self._reached[host] = self.context.web.reachable_addresses(url)
        return self._reached[host]

    def _note_start(self, request: Request) -> None:
        self._loading.add(request)

    def _note_end(self, request: Request) -> None:
        self._loading.discard(request)
        self._last_request = time.monotonic()

    async def _answer(self, dialog: Dialog) -> None:
        from playwright.async_api import Error

        accepts = self.accepts_dialogs or dialog.type in ("alert", "beforeunload")
        outcome = "accepted" if accepts else "declined; click with confirm=true to accept"
        self.notes = [*self.notes[-4:], f"[Dialog ({outcome}): {dialog.message[:200]}]"]
        with suppress(Error):
            await (dialog.accept() if accepts else dialog.dismiss())

    async def _limit_tabs(self, _page: Page) -> None:
        await asyncio.gather(*(page.close() for page in self._profile.pages[:-_MAX_TABS]))


def rendered_html(context: Context, url: str) -> tuple[str, str]:
    """A page after its scripts have run, and the URL that it ended at."""
    with closing(Window(context)) as window:
        if (status := window.open(url)) >= 400:
            raise ToolError(f"{url} answered with HTTP status {status}, not a page.")
        return window.do(window.page.content()), window.page.url
