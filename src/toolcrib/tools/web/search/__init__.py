"""Searching the web, or one site."""

from typing import Annotated

from msgspec import Meta

from toolcrib.core.context import Context
from toolcrib.core.results import Result
from toolcrib.core.tool import Effect, tool


@tool(
    Effect.FETCHES,
    keywords="internet online google lookup news latest pictures photos wikipedia github youtube "
    "arxiv papers npm pypi mdn",
    examples=[
        ("Search the web for the height of Ben Nevis", {"query": "Ben Nevis height"}),
        ("Find GitHub projects that parse iCal", {"query": "iCal parser", "site": "github"}),
    ],
)
def web_search(
    context: Context,
    query: str,
    site: str = "",
    images: bool = False,
    *,
    count: Annotated[int, Meta(ge=1, le=20)] = 6,
    page: Annotated[int, Meta(ge=1, le=10)] = 1,
) -> Result:
    """Search the web, or one site.

    Args:
        query: What to look for.
        site: A domain, or github, npm, pypi, arxiv, mdn, mslearn, wikipedia or youtube. Up to five,
            with commas between them.
        images: Look for pictures.
        count: Results from each site.
        page: For further results.
    """
    from toolcrib.tools.web.search.asking import search
    from toolcrib.tools.web.search.hits import Query

    return search(context, Query(" ".join(query.split()), count, page, images), site)
