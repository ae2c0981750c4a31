"""Reading the web."""

from toolcrib.core.context import Context
from toolcrib.core.results import Result
from toolcrib.core.tool import Effect, tool
from toolcrib.formats.pages import page_text
from toolcrib.text.passages import NOTHING_FOUND, best_passages
from toolcrib.text.tokens import fits


@tool(
    Effect.FETCHES,
    keywords="url link website site internet online http download browse open visit article",
    examples=[
        (
            "What time does https://example.org/pool open?",
            {"url": "https://example.org/pool", "about": "opening time"},
        )
    ],
)
def web_fetch(context: Context, url: str, about: str = "") -> Result:
    """Read a web page. about: a question, for long pages.

    Gives a page's main content as Markdown. Also reads PDFs, JSON and plain text.

    Args:
        url: An http or https address.
        about: A question. A page too long to show gives the passages that answer it.
    """
    text, final_url = page_text(context, url)
    if about and not fits(text, context.budget):
        text = best_passages([text], about, context.budget) or f"{NOTHING_FOUND}\n{text}"
    return Result(text or "The page has no text. It may need JavaScript.", {"url": final_url})


TOOLS = (web_fetch,)
