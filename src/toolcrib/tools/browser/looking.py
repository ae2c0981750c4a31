"""Opening a page, and looking at it."""

import time
from typing import Annotated

from msgspec import Meta

from toolcrib.core.context import Context
from toolcrib.core.results import Image, Result
from toolcrib.core.tool import Effect, tool
from toolcrib.errors import ToolError
from toolcrib.text.wording import byte_size
from toolcrib.tools.browser.snapshot import lines_of, nodes_of, snapshot
from toolcrib.tools.browser.windows import close_window, window_of

_POLL_SECONDS = 0.2


@tool(
    Effect.FETCHES,
    keywords="chrome website url navigate go form fill sign interactive",
    examples=[
        ("Open https://example.org/book in the browser", {"url": "https://example.org/book"})
    ],
)
def browser_open(context: Context, url: str, about: str = "") -> Result:
    """Open a page in a browser, to click or fill it in. For reading, web_fetch is quicker.

    Gives the page's text, with a reference such as e5 for each link, button and field.

    Args:
        url: An http or https address.
        about: What to look for, on a page too long to show.
    """
    with window_of(context, start=True) as window:
        return snapshot(window, about, window.open(url))


@tool(
    Effect.READS,
    keywords="page current elements buttons fields",
    examples=[("What is on the browser's page now?", {})],
)
def browser_snapshot(context: Context, about: str = "") -> Result:
    """Show the browser's page as it is now.

    Args:
        about: What to look for, on a page too long to show.
    """
    with window_of(context) as window:
        return snapshot(window, about)


@tool(
    Effect.READS,
    keywords="page until appears disappears loaded",
    examples=[("Wait until the browser shows Order placed", {"text": "Order placed"})],
)
def browser_wait(
    context: Context,
    text: str,
    *,
    gone: bool = False,
    timeout: Annotated[int, Meta(ge=1, le=25)] = 15,
) -> Result:
    """Wait until the browser's page shows some text.

    Args:
        text: Words to wait for, in any letter case.
        gone: Wait until they have gone instead.
        timeout: Seconds to wait.
    """
    deadline = time.monotonic() + timeout
    with window_of(context) as window:
        while _holds(" ".join(lines_of(nodes_of(window))), text) == gone:
            if time.monotonic() >= deadline:
                state = "still there" if gone else "not there"
                raise ToolError(f"After {timeout} s it is {state}. {snapshot(window).text}")
            time.sleep(_POLL_SECONDS)
        return snapshot(window, text)


def _holds(page: str, text: str) -> bool:
    return "".join(text.casefold().split()) in "".join(page.casefold().split())


@tool(
    Effect.CHANGES,
    keywords="website page capture picture png pdf print",
    examples=[
        (
            "Save a screenshot of https://example.org as home.png",
            {"url": "https://example.org", "path": "home.png"},
        )
    ],
    verbatim=True,
)
def browser_screenshot(
    context: Context, path: str = "page.png", url: str = "", *, full_page: bool = False
) -> Result:
    """Save a picture of a web page.

    Args:
        path: A file ending in .png, .jpg or .pdf.
        url: A page to open first. By default, the one that is open.
        full_page: All of the page, not only what a screen would show.
    """
    target = context.changes.target(path)
    kind = target.path.suffix.lower().replace("jpg", "jpeg")
    if kind not in (".png", ".jpeg", ".pdf"):
        raise ToolError("The path must end in .png, .jpg or .pdf.")
    with context.changes.letting_others_go_on(), window_of(context, start=bool(url)) as window:
        if url:
            window.open(url)
        if kind == ".pdf":
            content = window.do(window.page.pdf())
        else:
            picture = window.page.screenshot(
                type="png" if kind == ".png" else "jpeg",
                full_page=full_page,
                timeout=context.settings.web_timeout * 1000,
            )
            content = window.do(picture)
    context.changes.write(context.changes.target(path), content)
    images = () if kind == ".pdf" or full_page else (Image(content, f"image/{kind[1:]}"),)
    text = f"Saved {target.name} ({byte_size(len(content))})."
    return Result(text, {"path": target.name}, images=images)


@tool(Effect.READS, keywords="quit exit tab", examples=[("Close the browser", {})], verbatim=True)
def browser_close(context: Context) -> Result:
    """Close the browser, and forget its cookies."""
    close_window(context.web.conversation.id)
    return Result("The browser is closed.")
