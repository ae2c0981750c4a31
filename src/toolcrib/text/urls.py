"""Finds web addresses in prose and Markdown."""

import re

_URL = re.compile(r"https?://(?:\[[0-9a-f:.]+\])?(?:[^\s<>\"`()\[\]]|\([^\s()]*\))*", re.IGNORECASE)


def find_urls(text: str) -> list[str]:
    urls = (match.rstrip(".,;:!?'*") for match in _URL.findall(text))
    return list(dict.fromkeys(url for url in urls if not url.endswith("//")))
