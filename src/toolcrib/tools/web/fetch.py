"""Reading one page."""

from typing import Literal

from toolcrib.core.context import Context
from toolcrib.core.results import Result
from toolcrib.core.tool import Effect, tool
from toolcrib.errors import ToolError
from toolcrib.text.passages import NOTHING_FOUND, best_passages
from toolcrib.text.ranking import rank
from toolcrib.text.tokens import fits
from toolcrib.tools.web.loading import Loaded, load


@tool(
    Effect.FETCHES,
    keywords="url link website site internet online http browse open visit article feed rss",
    examples=[
        (
            "What time does https://example.org/pool open?",
            {"url": "https://example.org/pool", "about": "opening time"},
        )
    ],
)
def web_fetch(
    context: Context,
    url: str,
    about: str = "",
    *,
    view: Literal["main", "whole", "source"] = "main",
    browser: bool = False,
) -> Result:
    """Read a URL. about: a question, for long pages.

    Gives a page's main content as Markdown. Also reads PDFs, documents, feeds, JSON and text.

    Args:
        url: An http or https address.
        about: A question. A page too long to show gives the passages that answer it.
        view: whole keeps menus, comments and footers; source gives the HTML.
        browser: Run the page's scripts first, even if it has text without them.
    """
    page = load(context, url, in_browser=browser)
    text = page.text
    if page.html and view != "main":
        text = page.html.source if view == "source" else page.html.whole_markdown()
    elif about and page.html:
        text += _from_the_margins(page, about, context.budget)
    context.web.note_links(text)
    if about and not fits(text, context.budget):
        text = best_passages([text], about, context.budget) or f"{NOTHING_FOUND}\n{text}"
    text = f"{text}\n{page.note}".strip() if page.note else text
    data = {"url": page.url, "title": page.html.title if page.html else ""}
    return Result(text or "The page has no text.", data)


def _from_the_margins(page: Loaded, about: str, budget: int) -> str:
    """Opening hours and telephone numbers are often in a footer, which is not main content."""
    assert page.html
    if rank(about, [page.text], 1):
        return ""
    found = best_passages([page.html.whole_markdown()], about, budget // 2)
    return f"\n\nElsewhere on the page:\n{found}" if found else ""


@tool(
    Effect.FETCHES,
    keywords="url website hyperlinks pictures photos images extract",
    examples=[
        (
            "List the pictures on https://example.org/birds",
            {"url": "https://example.org/birds", "kind": "images"},
        )
    ],
    verbatim=True,
)
def web_links(context: Context, url: str, kind: Literal["links", "images"] = "links") -> Result:
    """List the links or the images on a web page.

    Args:
        url: An http or https address.
        kind: Which to list. web_download saves one.
    """
    page = load(context, url)
    if page.html is None:
        raise ToolError(f"{page.url} is not an HTML page. web_fetch reads it.")
    found = page.html.links() if kind == "links" else page.html.images()
    text = "\n".join(f"{address} {label}".rstrip() for address, label in found.items())
    context.web.note_links(text)
    items = [{"url": address, "text": label} for address, label in found.items()]
    return Result(text or f"The page has no {kind}. {page.note}".rstrip(), {kind: items})
