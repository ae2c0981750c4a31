"""Runs the owner's cloudflared or ngrok beside the server."""

import logging
import os
import queue
import re
import shutil
import subprocess
import threading
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from toolcrib.errors import SetupError
from toolcrib.text.display import one_line

logger = logging.getLogger(__name__)

START_SECONDS = 45


@dataclass(frozen=True)
class _Kind:
    arguments: tuple[str, ...]
    announcement: str
    """Finds the public URL in the program's log."""
    download: str


KINDS = {
    "cloudflared": _Kind(
        # A named tunnel's config file would stop a quick tunnel from working.
        ("tunnel", "--config", os.devnull, "--no-autoupdate", "--url", "{url}"),
        r"(https://(?!api\.)[a-z0-9-]+\.trycloudflare\.com)",
        "https://github.com/cloudflare/cloudflared/releases",
    ),
    "ngrok": _Kind(
        # Its inspector would show every request, token and all, to any local user.
        ("http", "{url}", "--log", "stdout", "--log-format", "json", "--inspect=false"),
        r'\burl"?[=:] ?"?(https://[\w.-]+)',
        "https://ngrok.com/download",
    ),
}


@contextmanager
def tunnel(name: str, local_url: str) -> Iterator[str]:
    """Yields the public URL. The program is ended on the way out."""
    kind = KINDS[name]
    if (program := shutil.which(name)) is None:
        raise SetupError(f"{name} is not installed. Get it from {kind.download}.")
    process = subprocess.Popen(
        [program, *(argument.replace("{url}", local_url) for argument in kind.arguments)],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        errors="replace",
    )
    log = _Log(name, kind.announcement)
    threading.Thread(target=log.follow, args=(process.stdout,), daemon=True).start()
    try:
        yield log.public_url()
    finally:
        log.is_expected_to_end = True
        process.terminate()
        try:
            process.wait(5)
        except subprocess.TimeoutExpired:
            process.kill()


class _Log:
    def __init__(self, name: str, announcement: str) -> None:
        self.is_expected_to_end = True
        self._name = name
        self._announcement = announcement
        self._urls: queue.Queue[str] = queue.Queue()
        self._last_lines: deque[str] = deque(maxlen=3)

    def follow(self, lines: Iterable[str]) -> None:
        for line in lines:
            self._last_lines.append(line)
            if found := re.search(self._announcement, line):
                self._urls.put(found[1])
        self._urls.put("")
        if not self.is_expected_to_end:
            logger.error("%s has stopped, so the public URL is dead: %s", self._name, self._tail)

    def public_url(self) -> str:
        try:
            url = self._urls.get(timeout=START_SECONDS)
        except queue.Empty:
            url = ""
        if not url:
            raise SetupError(f"{self._name} gave no public URL. It said: {self._tail}")
        self.is_expected_to_end = False
        return url

    @property
    def _tail(self) -> str:
        return one_line(" ".join(self._last_lines), 600) or "nothing"
