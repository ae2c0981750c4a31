"""A download under way, kept in the state folder so that a later call can take it up."""

import hashlib
import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from email.message import Message
from pathlib import Path

from filelock import FileLock, Timeout

from toolcrib.errors import ToolError
from toolcrib.formats.pages import require_success
from toolcrib.guard.transport import Page
from toolcrib.store.expiry import drop_oldest
from toolcrib.text.wording import byte_size

_KEPT_SECONDS = 7 * 24 * 3600
_KEPT_FILES = 40


class TooLarge(ToolError):
    pass


class Partial:
    def __init__(self, home: Path, url: str, max_bytes: int) -> None:
        folder = home / "downloads"
        folder.mkdir(mode=0o700, exist_ok=True)
        drop_oldest(folder, _KEPT_SECONDS, 2 * max_bytes, _KEPT_FILES)
        self.path = folder / hashlib.sha256(url.encode()).hexdigest()
        self._version_path = self.path.with_suffix(".json")
        self._max_bytes = max_bytes
        self.total: int | None = None
        self.offered_name = ""
        self.is_complete = False

    @contextmanager
    def claimed(self) -> Iterator[None]:
        lock = FileLock(self.path.with_suffix(".lock"), timeout=0)
        try:
            lock.acquire()
        except Timeout:
            raise ToolError("Another call is downloading this URL. Wait for it to end.") from None
        try:
            yield
        finally:
            lock.release()

    @property
    def size(self) -> int:
        return self.path.stat().st_size if self.path.exists() else 0

    @property
    def version(self) -> str:
        """What tells the server which file our part is of. Without it, none can be added to."""
        try:
            return str(json.loads(self._version_path.read_bytes())) if self.size else ""
        except (FileNotFoundError, ValueError):
            return ""

    @property
    def headers(self) -> dict[str, str]:
        # From the last byte, not after it: a range that starts at the file's end is an error.
        rest = {"Range": f"bytes={self.size - 1}-", "If-Range": self.version}
        return {"Accept-Encoding": "identity", **(rest if self.version else {})}

    def receive(self, head: Page, blocks: Iterator[bytes]) -> None:
        if head.status == 416:
            self.discard()
        require_success(head)
        start = self._start_of(head)
        self._require_room(self.total or 0)
        disposition = Message()
        disposition["Content-Disposition"] = head.headers.get("content-disposition", "")
        self.offered_name = disposition.get_filename("")
        with self.path.open("r+b" if start else "wb") as file:
            self._version_path.write_text(json.dumps(_version_of(head)))
            file.seek(start)
            for block in blocks:
                self._require_room(file.tell() + len(block))
                file.write(block)
        self.is_complete = self.total in (None, self.size)

    def discard(self) -> None:
        self.path.unlink(missing_ok=True)
        self._version_path.unlink(missing_ok=True)

    def _start_of(self, head: Page) -> int:
        if head.status != 206:
            length = head.headers.get("content-length", "")
            self.total = int(length) if length.isdecimal() and not _is_encoded(head) else None
            return 0
        span = re.fullmatch(r"bytes (\d+)-\d+/(\d+)", head.headers.get("content-range", ""))
        if not span or int(span[1]) > self.size or self.version not in ("", _version_of(head)):
            self.discard()
            raise ToolError("The server sent a part that does not fit. Call again to start afresh.")
        self.total = int(span[2])
        return int(span[1])

    def _require_room(self, size: int) -> None:
        if size > self._max_bytes:
            raise TooLarge(
                f"The file is larger than {byte_size(self._max_bytes)}. The owner can raise the "
                "settings download_megabytes and journal_megabytes."
            )


def _is_encoded(head: Page) -> bool:
    return head.headers.get("content-encoding", "identity") != "identity"


def _version_of(head: Page) -> str:
    tag = head.headers.get("etag", "")
    if _is_encoded(head) or tag.startswith("W/"):
        return ""
    return tag or head.headers.get("last-modified", "")
