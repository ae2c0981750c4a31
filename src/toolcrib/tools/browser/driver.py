"""Starts a browser, and lets any thread drive it.

Playwright's objects belong to one event loop, while calls arrive on many threads. Its async
side also lets a page that hangs be given up on.
"""

from __future__ import annotations

import asyncio
import os
import shutil
import sys
import threading
from collections.abc import Awaitable
from typing import TYPE_CHECKING, TypeVar

from toolcrib.errors import SetupError, ToolError

if TYPE_CHECKING:
    from playwright.async_api import Browser, Playwright

Value = TypeVar("Value")

_CHROMES = (
    "chromium",
    "chromium-browser",
    "google-chrome",
    "google-chrome-stable",
    "microsoft-edge",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
    r"%ProgramFiles%\Google\Chrome\Application\chrome.exe",
    r"%LocalAppData%\Google\Chrome\Application\chrome.exe",
    r"%ProgramFiles(x86)%\Microsoft\Edge\Application\msedge.exe",
)
# Name lookups, WebRTC and the browser's own calls home would all go around the proxy.
_CHROME_FLAGS = [
    "--host-resolver-rules=MAP * ~NOTFOUND , EXCLUDE 127.0.0.1",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--disable-auto-reload",  # An error page would try its address again, during a later call.
]
_FIREFOX_PREFERENCES: dict[str, str | float | bool] = {
    "media.peerconnection.enabled": False,
    "network.dns.disablePrefetch": True,
}

_LOOP = asyncio.new_event_loop()
threading.Thread(target=_LOOP.run_forever, name="browser", daemon=True).start()


class BrowserError(ToolError):
    pass


def run(work: Awaitable[Value], seconds: float) -> Value:
    from playwright.async_api import Error

    try:
        return asyncio.run_coroutine_threadsafe(asyncio.wait_for(work, seconds), _LOOP).result()
    except TimeoutError:
        raise BrowserError(
            f"The page did not respond in {seconds:.0f} s. browser_close ends it."
        ) from None
    except Error as error:
        raise BrowserError(f"Browser: {error.message.splitlines()[0][:300]}") from None


async def launch(playwright: Playwright, setting: str) -> Browser:
    if setting.startswith(("http://", "https://")) or "/devtools/" in setting:
        return await playwright.chromium.connect_over_cdp(setting)
    if setting.startswith(("ws://", "wss://")):
        return await playwright.firefox.connect(setting)
    program = find_program(setting)
    if "fox" in os.path.basename(program).lower():
        return await playwright.firefox.launch(
            executable_path=program, firefox_user_prefs=_FIREFOX_PREFERENCES
        )
    # Playwright turns Chromium's sandbox off unless it is asked for. It can't run under root.
    is_root = sys.platform != "win32" and os.geteuid() == 0
    return await playwright.chromium.launch(
        executable_path=program, args=_CHROME_FLAGS, chromium_sandbox=not is_root
    )


def find_program(setting: str) -> str:
    # The current folder is never searched: a workspace could hold its own "chromium".
    folders = list(filter(os.path.isabs, os.get_exec_path()))
    for name in [setting] if setting else _CHROMES:
        for folder in folders:
            path = os.path.join(folder, os.path.expandvars(os.path.expanduser(name)))
            if found := shutil.which(path):
                return found
    if setting:
        raise SetupError(f"The setting browser names {setting}, which can't be run.")
    raise SetupError(
        "No browser was found. Install Chrome or Chromium, or name one: "
        "toolcrib config set browser PATH"
    )
