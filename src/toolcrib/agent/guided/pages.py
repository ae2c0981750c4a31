"""Reads a web page for an answer, and the pages that it links to if it has none itself."""

import re
from dataclasses import replace
from urllib.parse import urlsplit

from toolcrib.agent.guided.evidence import Evidence, narrowed, scores_of
from toolcrib.agent.guided.step import Step

_LINK = re.compile(r"\[([^\]\n]{1,200})\]\((https?://[^)\s]+)\)")
# On some sites, opening such a link is enough to do it.
_ACTS = re.compile(
    r"(?:log|sign)[ _-]?(?:out|off|in|up)|subscri|delet|remov|cancel|confirm|vote|cart|buy|reset"
    r"|approv|accept|restart|reboot|shutdown|toggle",
    re.IGNORECASE,
)
_ANSWERING = 1.0
_LINKS_WEIGHED, _LINKS_FOLLOWED = 100, 3


def best_of_site(step: Step, url: str, text: str) -> Evidence:
    """Only links within the site are followed, as they stand, so no word of ours goes with them."""
    best = narrowed(step.turn, step.asked, url, _LINK.sub(r"\1", text))
    is_a_signpost = any(best.best_line.strip("*- ") == label for label, _ in _LINK.findall(text))
    best = replace(best, score=best.score / 2) if is_a_signpost else best
    for link in _likely_links(step, url, text):
        if best.score >= _ANSWERING:
            break
        if (outcome := step.run("web_fetch", url=link, about=step.asked.request)).ok:
            found = narrowed(step.turn, step.asked, link, _LINK.sub(r"\1", outcome.text))
            best = max(best, found, key=lambda each: each.score)
    return best


def _likely_links(step: Step, url: str, text: str) -> list[str]:
    """Of a site's front page. Whoever names any other page means that page."""
    site = urlsplit(url)
    if site.path.strip("/"):
        return []
    labels = {
        link: f"{label} {urlsplit(link).path}"
        for label, link in _LINK.findall(text)[:_LINKS_WEIGHED]
        if urlsplit(link)[:2] == site[:2]
        and not (urlsplit(link).query or _ACTS.search(f"{label} {link}"))
    }
    scores = scores_of(step.turn, step.asked.request, list(labels.values())) if labels else []
    return [link for _, link in sorted(zip(scores, labels, strict=True), reverse=True)][
        :_LINKS_FOLLOWED
    ]
