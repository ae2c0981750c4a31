"""New content as the owner sees it in an approval."""

import difflib

from toolcrib.guard.reading import Entry
from toolcrib.store.blobs import digest_of
from toolcrib.text.decoding import NotText, decode
from toolcrib.text.wording import byte_size

LARGEST_DIFFED_BYTES = 1_000_000


def as_text(content: bytes) -> str:
    try:
        return decode(content)
    except NotText:
        return f"({byte_size(len(content))} of binary data)"


def diff(file: Entry, content: bytes) -> str:
    size = file.path.stat().st_size if file.path.exists() else 0
    if size > LARGEST_DIFFED_BYTES:
        return f"Too large to compare: {byte_size(size)} with SHA-256 {digest_of(file.path)}."
    before = as_text(file.path.read_bytes()) if size else ""
    lines = before.splitlines(), as_text(content).splitlines()
    return "\n".join(difflib.unified_diff(*lines, file.name, file.name, lineterm=""))
