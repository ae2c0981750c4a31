"""Finds web addresses in prose and Markdown."""

import re

_URL = re.compile(r"https?://(?:\[[0-9a-f:.]+\])?(?:[^\s<>\"`()\[\]]|\([^\s()]*\))*", re.IGNORECASE)


def find_urls(text: str) -> list[str]:
    urls = (match.rstrip(".,;:!?'*") for match in _URL.findall(text))
    return list(dict.fromkeys(url for url in urls if not url.endswith("//")))


def without_urls(text: str) -> str:
    return _URL.sub(" ", text)


def without_login(url: str) -> str:
    """`url` as it may be shown: with no user name or password."""
    return re.sub(r"(?<=://)[^/]*@", "", url)
