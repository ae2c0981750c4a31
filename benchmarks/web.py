"""Fetching a page, beside mcp-server-fetch: uv run python benchmarks/web.py [ARTICLES]

ARTICLES is a checkout of github.com/scrapinghub/article-extraction-benchmark. With it, the
extraction is also scored, by that project's own measure.
"""

import gzip
import json
import os
import random
import re
import sys
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from harness import (
    McpProcess,
    median_milliseconds,
    print_row,
    python_peer,
    scratch_root,
    toolcrib_mcp,
)

WORDS = re.findall(r"\w+", "the tide rose over a harbour wall while gulls and boats waited")
SAMPLE = "<pre>def tide(hour):\n    return hour % 12</pre>"


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


def page(size: int, between: str = "") -> str:
    choices = random.Random(1).choices
    menu = "".join(f'<li><a href="/{n}">Section {n}</a></li>' for n in range(100))
    body = ""
    while len(body) + len(menu) < size:
        body += f"<p>{' '.join(choices(WORDS, k=90))}.</p>{between}"
    return (
        f"<html><head><title>Tides</title></head><body><nav><ul>{menu}</ul></nav>"
        f"<article><h1>Tides</h1>{body}</article></body></html>"
    )


def time_pages(root: Path, host: str) -> None:
    programs = python_peer("fetch", "mcp-server-fetch==2026.10.10")
    peer = [programs / "mcp-server-fetch", "--allow-private-ips", "--ignore-robots-txt"]
    pages = {
        "100 KB article": page(100_000),
        "1 MB article": page(1_000_000),
        "100 KB reference": page(100_000, SAMPLE),
    }
    print_row("Page, ms", "toolcrib", "mcp-server-fetch", "The same, without Node")
    with (
        toolcrib_mcp(root, "--allow-host", host) as ours,
        # On first use it runs npm, whose output would land among the replies.
        McpProcess(peer, env={**os.environ, "npm_config_loglevel": "silent"}) as with_node,
        McpProcess(peer, env={**os.environ, "PATH": ""}) as without_node,
    ):
        for number, (name, html) in enumerate(pages.items()):
            (root / f"{number}.html").write_text(html)
            url = f"http://{host}/{number}.html"
            calls = [partial(ours.call, "web_fetch", url=url)]
            calls += [partial(each.call, "fetch", url=url) for each in (with_node, without_node)]
            runs = 5 if len(html) < 500_000 else 1
            print_row(name, *(median_milliseconds(call, runs) for call in calls))


def score(articles: Path) -> None:
    import trafilatura

    from toolcrib.formats.web_page import WebPage

    sys.path.append(str(articles))
    from evaluate import metrics_from_tp_fp_fns, string_shingle_matching

    def ours(html: bytes, url: str) -> str:
        markdown = WebPage(html, None, url).main_markdown()
        return re.sub(r"\]\((?:[^()\s]|\([^()\s]*\))*\)", "]", markdown)  # The truth has no URLs.

    def theirs(html: bytes, _url: str) -> str:
        return trafilatura.extract(html, include_comments=False) or ""

    truth = json.loads((articles / "ground-truth.json").read_bytes())
    print_row(f"{len(truth)} articles", "F1", "Precision", "Recall")
    for name, extract in {"toolcrib": ours, "trafilatura, plain text": theirs}.items():
        counts = []
        for key, article in truth.items():
            html = gzip.decompress((articles / f"html/{key}.html.gz").read_bytes())
            text = extract(html, article["url"])
            counts.append(string_shingle_matching(article["articleBody"], text))
        metrics = metrics_from_tp_fp_fns(counts)
        print_row(name, *(f"{metrics[each]:.3f}" for each in ("f1", "precision", "recall")))


def main() -> None:
    with scratch_root() as root:
        server = ThreadingHTTPServer(("127.0.0.1", 0), partial(QuietHandler, directory=root))
        threading.Thread(target=server.serve_forever, daemon=True).start()
        time_pages(root, f"127.0.0.1:{server.server_port}")
    if sys.argv[1:]:
        score(Path(sys.argv[1]))


if __name__ == "__main__":
    main()
