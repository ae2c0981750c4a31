"""Reads scanned pages for file_read. Each page is kept, as recognising one takes seconds."""

from __future__ import annotations

import hashlib
import time
from collections.abc import Iterator
from importlib.util import find_spec
from typing import TYPE_CHECKING, BinaryIO

from toolcrib.errors import ToolError
from toolcrib.store.text_cache import TextCache
from toolcrib.text.places import place_mark
from toolcrib.text.wording import counted

if TYPE_CHECKING:
    from PIL.Image import Image

# Some hosts give up on a call after 30 s.
MAX_SECONDS = 18


def has_ocr() -> bool:
    return all(map(find_spec, ("rapidocr", "onnxruntime")))


class Scanner:
    """For one pass over one document."""

    def __init__(self, cache: TextCache) -> None:
        self._cache = cache
        self._deadline = time.monotonic() + MAX_SECONDS
        self._pages = 0
        self._has_worked = False

    def text(self, page: Image) -> str:
        key = f"ocr {page.mode} {page.size} {hashlib.sha256(page.tobytes()).hexdigest()}"
        self._pages += 1
        if saved := self._cache.open(key):
            with saved:
                return saved.read().decode()
        if self._has_worked and time.monotonic() > self._deadline:
            raise ToolError(
                f"OCR has read {counted(self._pages - 1, 'scanned page')} so far, and kept them. "
                "Repeat this call to go on, or read one page with vision_ocr page=N."
            )
        from toolcrib.formats.ocr import recognise, rows_as_text

        text = rows_as_text(recognise(page))
        self._has_worked = True
        self._cache.keep(key, [text.encode()])
        return text


def image_text(stream: BinaryIO, scanner: Scanner) -> Iterator[str]:
    from toolcrib.formats.images import frame_count, frames, opened_image, upright_size

    with opened_image(stream) as image:
        width, height = upright_size(image)
        what = f"{image.format} picture, {width}x{height}"
        # Only in a TIFF are further frames pages.
        has_pages = image.format == "TIFF" and frame_count(image) > 1
        for number, page in enumerate(frames(image), 1):
            text = scanner.text(page.convert("RGBA") if page.mode == "P" else page)
            if has_pages:
                yield f"{place_mark('page', number)}{text}\n"
                continue
            found = f"Its text, by OCR:]\n{text}" if text else "No text. vision_ask describes it.]"
            yield f"[{what}. {found}\n"
            return
