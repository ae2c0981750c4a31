"""YouTube search, by yt-dlp."""

import logging
from typing import Any
from urllib.parse import urlencode

from toolcrib.errors import ToolError
from toolcrib.extras import needs_extra
from toolcrib.tools.web.search.hits import Hit, Query
from toolcrib.tools.web.service import Service

# yt-dlp prints unless it is given a logger, and its failures are raised as well.
_SILENT = logging.Logger(__name__, logging.CRITICAL)


def search_youtube(service: Service, query: Query) -> list[Hit]:
    with needs_extra("video"):
        from yt_dlp import DownloadError, YoutubeDL
    url = f"{service.address}/results?{urlencode({'search_query': query.text})}"
    with service.web.proxy(url) as proxy:
        options = {
            "proxy": proxy.url,
            "logger": _SILENT,
            "cachedir": False,
            "extract_flat": True,
            "extractor_retries": 0,
            "socket_timeout": service.web.settings.web_timeout,
            "playlist_items": f"{query.start + 1}:{query.start + query.count}",
        }
        try:
            with YoutubeDL(options) as library:
                entries = library.extract_info(url, download=False)["entries"]
        except DownloadError as error:
            raise ToolError(f"YouTube search failed: {str(error)[:300]}") from None
    return [Hit(each["title"], each["url"], _details(each)) for each in entries]


def _details(video: dict[str, Any]) -> str:
    seconds = int(video.get("duration") or 0)
    length = f"{seconds // 60}:{seconds % 60:02}" if seconds else ""
    return ". ".join(filter(None, [video.get("channel"), length, video.get("description")]))
