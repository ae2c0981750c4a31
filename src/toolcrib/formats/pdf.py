"""The text of a PDF, page by page."""

import ctypes
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import TYPE_CHECKING, BinaryIO

import pypdfium2
from pypdfium2 import raw

from toolcrib.errors import SetupError, ToolError
from toolcrib.formats.scans import Scanner
from toolcrib.text.places import place_mark
from toolcrib.text.wording import counted

if TYPE_CHECKING:
    from PIL.Image import Image

# PDFium is not thread-safe, even across documents. The lock is re-entrant because the garbage
# collector may close an abandoned document while another is being read.
_PDFIUM = threading.RLock()
_SCANNED = "[No text on this page: it is probably a scanned picture.]"
_DAMAGED = "[This page is damaged.]"
_RECOGNISED = "[Scanned, and read by OCR]"
_NOTES = ("[field ", "[note] ")
_PAGE_PIXELS = 2200
"""The longer side of a drawn page: about 190 dots an inch on A4."""
# Scanner apps stamp their name or a page number on a page that is otherwise a picture.
_LONGEST_STAMP = 60


def pdf_text(stream: BinaryIO, scanner: Scanner | None = None) -> Iterator[str]:
    """Each page is extracted only when it is asked for."""
    with _opened(stream) as (document, count):
        held_back, has_text, advice = "", False, ""
        for index in range(count):
            with _PDFIUM:
                text, is_scan = _page_text(document, index)
            if is_scan and scanner and not advice:
                try:
                    if recognised := scanner.text(_drawn(document, index)):
                        notes = (line for line in text.split("\n") if line.startswith(_NOTES))
                        text = "\n".join([_RECOGNISED, recognised, *notes])
                except SetupError as missing:
                    advice = f" {missing}"
                    held_back += f"[Scanned pages are read by OCR.{advice}]\n"
            held_back += f"{place_mark('page', index + 1)}{text}\n"
            has_text = has_text or text not in ("", _SCANNED, _DAMAGED)
            if has_text:
                yield held_back
                held_back = ""
    if _DAMAGED in held_back:
        raise ToolError("The PDF is damaged, so it can't be read.")
    if not has_text:
        raise ToolError(f"The PDF has no text: its pages are probably scanned pictures.{advice}")


def page_count(stream: BinaryIO) -> int:
    with _opened(stream) as (_, count):
        return count


def page_picture(stream: BinaryIO, number: int) -> tuple["Image", int]:
    """One page, counted from 1, and how many there are."""
    with _opened(stream) as (document, count):
        if not 1 <= number <= count:
            raise ToolError(f"There is no page {number}: the PDF has {counted(count, 'page')}.")
        return _drawn(document, number - 1), count


@contextmanager
def _opened(stream: BinaryIO) -> Iterator[tuple[pypdfium2.PdfDocument, int]]:
    with _PDFIUM:
        try:
            document = pypdfium2.PdfDocument(stream)
        except pypdfium2.PdfiumError as error:
            locked = "password" in str(error).lower() or "security" in str(error).lower()
            cause = "is encrypted and needs a password" if locked else "is damaged"
            raise ToolError(f"The PDF {cause}, so it can't be read.") from None
        count = len(document)
    try:
        yield document, count
    finally:
        with _PDFIUM:
            document.close()


def _drawn(document: pypdfium2.PdfDocument, index: int) -> "Image":
    with _PDFIUM:
        try:
            page = document[index]
        except pypdfium2.PdfiumError:
            raise ToolError(f"Page {index + 1} is damaged.") from None
        with closing(page), closing(page.render(_PAGE_PIXELS / max(page.get_size()))) as bitmap:
            picture: Image = bitmap.to_pil().copy()
    return picture


def _page_text(document: pypdfium2.PdfDocument, index: int) -> tuple[str, bool]:
    """Also whether the page seems to be a scan."""
    try:
        page = document[index]
    except pypdfium2.PdfiumError:
        return _DAMAGED, False
    try:
        text: str = page.get_textpage().get_text_range()
        # PDFium puts these codes in place of a hyphen that breaks a word across lines.
        text = text.replace("\r\n", "\n").replace("\x02", "").replace("\ufffe", "").strip()
        is_scan = len(text) <= _LONGEST_STAMP and _picture_share(page) > (0.5 if text else 0)
        return "\n".join([text or _SCANNED * is_scan, *_annotations(page)]), is_scan
    finally:
        page.close()


def _picture_share(page: pypdfium2.PdfPage) -> float:
    bounds = (picture.get_bounds() for picture in page.get_objects([raw.FPDF_PAGEOBJ_IMAGE]))
    area = sum((right - left) * (top - bottom) for left, bottom, right, top in bounds)
    return float(area / max(page.get_width() * page.get_height(), 1))


def _annotations(page: pypdfium2.PdfPage) -> Iterator[str]:
    """What was filled into a form or noted in the margin, which is no part of the page's text."""
    for index in range(raw.FPDFPage_GetAnnotCount(page)):
        annotation = raw.FPDFPage_GetAnnot(page, index)
        kind = raw.FPDFAnnot_GetSubtype(annotation)
        name, value, note = (_entry(annotation, key) for key in (b"T", b"V", b"Contents"))
        raw.FPDFPage_CloseAnnot(annotation)
        if kind == raw.FPDF_ANNOT_WIDGET and value:
            yield f"[field {name}] {value}"
        elif kind not in (raw.FPDF_ANNOT_LINK, raw.FPDF_ANNOT_POPUP) and note:
            yield f"[note] {note}"


def _entry(annotation: object, key: bytes) -> str:
    size = raw.FPDFAnnot_GetStringValue(annotation, key, None, 0)
    buffer = ctypes.create_string_buffer(size)
    characters = ctypes.cast(buffer, ctypes.POINTER(raw.FPDF_WCHAR))
    raw.FPDFAnnot_GetStringValue(annotation, key, characters, size)
    return buffer.raw.decode("utf-16-le", "replace").rstrip("\0")
