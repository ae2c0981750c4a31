"""Reading and searching the web, and sending requests to it."""

from toolcrib.tools.web.crawl import web_crawl
from toolcrib.tools.web.download import web_download
from toolcrib.tools.web.fetch import web_fetch, web_links
from toolcrib.tools.web.firecrawl import firecrawl_run
from toolcrib.tools.web.request import http_request
from toolcrib.tools.web.save import web_save
from toolcrib.tools.web.search import web_search
from toolcrib.tools.web.wait import web_wait

TOOLS = (
    web_fetch,
    web_search,
    web_links,
    web_crawl,
    web_download,
    web_save,
    web_wait,
    http_request,
    firecrawl_run,
)
