"""Reading several pages of one site."""

from typing import Annotated

from msgspec import Meta

from toolcrib.core.context import Context
from toolcrib.core.results import Result
from toolcrib.core.tool import Effect, tool
from toolcrib.text.ranking import rank
from toolcrib.text.tokens import shorten, split_to_fit
from toolcrib.text.wording import counted

_PASSAGE_TOKENS = 150


@tool(
    Effect.FETCHES,
    keywords="website site documentation docs spider scrape follow subpages sitemap",
    examples=[
        (
            "Look through https://example.org/docs/ for how to rotate keys",
            {"url": "https://example.org/docs/", "about": "rotate keys"},
        )
    ],
)
def web_crawl(
    context: Context,
    url: str,
    about: str = "",
    pages: Annotated[int, Meta(ge=1, le=200)] = 10,
    *,
    depth: Annotated[int, Meta(ge=0, le=10)] = 3,
) -> Result:
    """Read several linked pages of one site. about: a question.

    Args:
        url: Where to start.
        about: The likeliest links are followed first, and only passages that answer it are given.
        pages: The most pages to read.
        depth: The most links to follow in a row.
    """
    from toolcrib.tools.web.crawler import Crawler

    crawler = Crawler(context, about, depth)
    texts = crawler.read(url, pages)
    summary = f"Read {counted(len(texts), 'page')}"
    if crawler.skipped:
        summary += f"; {crawler.skipped} could not be read or are closed by robots.txt"
    if crawler.waiting:
        summary += f"; {counted(len(crawler.waiting), 'link')} not followed"
    if about:
        body = _answers(texts, about, context.budget)
    else:
        contents = "\n".join(texts)
        body = "\n\n".join([contents, *(f"[{url}]\n{text}" for url, text in texts.items())])
    context.web.note_links(body)
    return Result(f"{summary}.\n{body}", {"urls": list(texts)})


def _answers(texts: dict[str, str], about: str, budget: int) -> str:
    # A menu is on every page, and counts once.
    sources: dict[str, str] = {}
    for url, text in texts.items():
        for passage in split_to_fit(text, _PASSAGE_TOKENS):
            sources.setdefault(passage.strip(), url)
    passages = list(sources)
    best = [passages[at] for at in rank(about, passages, max(budget // (_PASSAGE_TOKENS + 40), 1))]
    if not best:
        return "No passage shares a word with the question. The pages:\n" + "\n".join(texts)
    return shorten("\n\n".join(f"[{sources[each]}]\n{each}" for each in best), budget - 40)
