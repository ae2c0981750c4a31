"""The text of a PDF, page by page."""

import threading
from typing import BinaryIO

import pypdfium2

from toolcrib.errors import ToolError
from toolcrib.text.passages import page_mark

# PDFium is not thread-safe, even across documents.
_PDFIUM = threading.Lock()


def pdf_text(stream: BinaryIO) -> str:
    with _PDFIUM:
        try:
            document = pypdfium2.PdfDocument(stream)
            try:
                pages = [_page_text(page) for page in document]
            finally:
                document.close()
        except pypdfium2.PdfiumError as error:
            cause = "needs a password" if "password" in str(error).lower() else "is damaged"
            raise ToolError(f"The PDF {cause}, so it can't be read.") from None
    if not any(pages):
        raise ToolError("The PDF has no text: its pages are probably scanned pictures.")
    return "".join(f"{page_mark(number)}{text}\n" for number, text in enumerate(pages, 1))


def _page_text(page: pypdfium2.PdfPage) -> str:
    text: str = page.get_textpage().get_text_bounded()
    page.close()
    # PDFium puts this code in place of a hyphen that breaks a word across lines.
    return text.replace("\r\n", "\n").replace("\x02", "").strip()
