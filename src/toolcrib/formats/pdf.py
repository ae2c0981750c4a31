"""The text of a PDF, page by page."""

import ctypes
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import BinaryIO

import pypdfium2
from pypdfium2 import raw

from toolcrib.errors import ToolError
from toolcrib.text.places import place_mark

# PDFium is not thread-safe, even across documents. The lock is re-entrant because the garbage
# collector may close an abandoned document while another is being read.
_PDFIUM = threading.RLock()
_SCANNED = "[No text on this page: it is probably a scanned picture.]"
_DAMAGED = "[This page is damaged.]"


def pdf_text(stream: BinaryIO) -> Iterator[str]:
    """Each page is extracted only when it is asked for."""
    with _opened(stream) as (document, count):
        held_back, has_text = "", False
        for index in range(count):
            with _PDFIUM:
                text = _page_text(document, index)
            held_back += f"{place_mark('page', index + 1)}{text}\n"
            has_text = has_text or text not in ("", _SCANNED, _DAMAGED)
            if has_text:
                yield held_back
                held_back = ""
    if _DAMAGED in held_back:
        raise ToolError("The PDF is damaged, so it can't be read.")
    if not has_text:
        raise ToolError("The PDF has no text: its pages are probably scanned pictures.")


def page_count(stream: BinaryIO) -> int:
    with _opened(stream) as (_, count):
        return count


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


def _page_text(document: pypdfium2.PdfDocument, index: int) -> str:
    try:
        page = document[index]
    except pypdfium2.PdfiumError:
        return _DAMAGED
    try:
        text: str = page.get_textpage().get_text_range()
        # PDFium puts these codes in place of a hyphen that breaks a word across lines.
        text = text.replace("\r\n", "\n").replace("\x02", "").replace("\ufffe", "").strip()
        if not text and any(page.get_objects([raw.FPDF_PAGEOBJ_IMAGE])):
            text = _SCANNED
        return "\n".join([text, *_annotations(page)])
    finally:
        page.close()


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
