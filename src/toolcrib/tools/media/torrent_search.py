"""Searching with the plugins that the owner has put in qBittorrent."""

import time

from toolcrib.core.context import Context
from toolcrib.core.results import Result
from toolcrib.core.tool import Effect, tool
from toolcrib.errors import ToolError
from toolcrib.text.wording import byte_size, counted, listed
from toolcrib.tools.media.qbittorrent import Qbittorrent, UnknownToIt

_WAIT_SECONDS = 15
_MOST_SHOWN = 20


@tool(
    Effect.ACTS,
    keywords="qbittorrent bittorrent find magnet plugins engines",
    examples=[("Search for a debian iso torrent", {"query": "debian iso"})],
)
def torrent_search(
    context: Context,
    query: str = "",
    *,
    plugins: str = "enabled",
    category: str = "all",
    search: int | None = None,
    delete: bool = False,
) -> Result:
    """Search for torrents with qBittorrent's plugins. With no query, list the plugins.

    Args:
        query: The words to look for.
        plugins: Their names with commas between, or enabled or all.
        category: Such as software or books.
        search: An earlier search's number, to see its state and results.
        delete: With `search`, stop and forget it.
    """
    client = Qbittorrent(context)
    if search is None:
        names = [each["name"] for each in client.get("search/plugins") if each["enabled"]]
        if not query.strip():
            return Result(f"Enabled plugins: {listed(names, 50) or 'none'}.", {"plugins": names})
        if not names:
            raise ToolError("qBittorrent has no search plugins enabled. The owner adds them there.")
        context.require_outside("qbittorrent search", f"Search torrent sites for {query!r}")
        form = {"pattern": query, "plugins": plugins.replace(",", "|"), "category": category}
        search = client.post("search/start", form)["id"]
    try:
        if delete:
            client.post("search/delete", {"id": search})
            return Result(f"Deleted search {search}.")
        return _results(context, client, search)
    except UnknownToIt:
        raise ToolError(f"There is no search {search}. Start one with query.") from None


def _results(context: Context, client: Qbittorrent, search: int) -> Result:
    deadline = time.monotonic() + _WAIT_SECONDS
    while client.get("search/status", id=search)[0]["status"] == "Running":
        if time.monotonic() > deadline:
            break
        time.sleep(0.25)
    found = client.get("search/results", id=search)
    best = sorted(found["results"], key=lambda each: -each["nbSeeders"])[:_MOST_SHOWN]
    state = "is still running, with" if found["status"] == "Running" else "found"
    lines = [f"Search {search} {state} {counted(found['total'], 'result')}."]
    for each in best:
        size, seeds = each["fileSize"], each["nbSeeders"]  # -1 where the site doesn't say.
        facts = byte_size(size) if size >= 0 else "size unknown"
        facts += f", {counted(seeds, 'seed')}" * (seeds >= 0)
        lines.append(f"{each['fileName']} ({facts}) {each['fileUrl']}")
    context.web.note_links("\n".join(lines))
    return Result("\n".join(lines), {"search": search, "status": found["status"], "results": best})
