"""Tells what kind of document a file is, by its content where that is telling."""

import re
from enum import StrEnum
from typing import BinaryIO

from toolcrib.errors import ToolError

PDF_START = b"%PDF-"
_ZIP_START = b"PK\x03\x04"
_OLD_OFFICE_START = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"
_IMAGE_START = re.compile(
    rb"\x89PNG\r\n|\xff\xd8\xff|GIF8[79]a.*\0|II[*+]\0|MM\0[*+]|RIFF....WEBP|BM....\0\0\0\0"
    rb"|\0...ftypavi[fs]",
    re.DOTALL,
)
_START_BYTES = 4096


class Kind(StrEnum):
    TEXT = "text"
    HTML = "web page"
    NOTEBOOK = "notebook"
    EMAIL = "e-mail"
    PDF = "PDF"
    WORD = "Word document"
    SLIDES = "presentation"
    WORKBOOK = "workbook"
    OPEN_DOCUMENT = "OpenDocument file"
    EPUB = "e-book"
    IMAGE = "picture"

    @property
    def has_source(self) -> bool:
        """Whether the file itself is text."""
        return self in (Kind.TEXT, Kind.HTML, Kind.NOTEBOOK, Kind.EMAIL)


_TEXT_SUFFIXES = {
    **dict.fromkeys((".html", ".htm", ".xhtml"), Kind.HTML),
    **dict.fromkeys((".eml", ".mbox", ".mht", ".mhtml"), Kind.EMAIL),
    ".ipynb": Kind.NOTEBOOK,
}
_TEXT_STARTS = {
    Kind.HTML: rb"(?i)(\xef\xbb\xbf)?\s*<(!doctype html|html[\s>])",
    Kind.NOTEBOOK: rb'\s*\{\s*"cells":\s*\[\s*\{[\s\S]*"cell_type"',
    Kind.EMAIL: rb"(?i)(?=[\w-]+: )([^\r\n]++\r?\n)*?MIME-Version: ",
}
_PACKAGE_SUFFIXES = (".docx", ".pptx", ".xlsx", ".odt", ".odp", ".ods", ".epub")
_TELLING_PARTS = {
    "word/document.xml": Kind.WORD,
    "word/document2.xml": Kind.WORD,
    "ppt/presentation.xml": Kind.SLIDES,
    "xl/workbook.xml": Kind.WORKBOOK,
    "xl/workbook.bin": Kind.WORKBOOK,
    "META-INF/container.xml": Kind.EPUB,
}


def kind_of(stream: BinaryIO, suffix: str | None) -> Kind:
    """`suffix` is None for content that has no name. Leaves `stream` at its start."""
    start = stream.read(_START_BYTES)
    try:
        if start.startswith(PDF_START) or (suffix == ".pdf" and PDF_START in start):
            return Kind.PDF
        if _IMAGE_START.match(start):
            return Kind.IMAGE
        if start.startswith(_ZIP_START):
            return _package_kind(stream, suffix)
        if start.startswith(_OLD_OFFICE_START):
            return _old_office_kind(stream)
    finally:
        stream.seek(0)
    if suffix is not None:
        return _TEXT_SUFFIXES.get(suffix, Kind.TEXT)
    return next((kind for kind, rule in _TEXT_STARTS.items() if re.match(rule, start)), Kind.TEXT)


def _package_kind(stream: BinaryIO, suffix: str | None) -> Kind:
    import zipfile

    try:
        with zipfile.ZipFile(stream) as package:
            names = set(package.namelist())
            if {"mimetype", "content.xml"} <= names:
                with package.open("mimetype") as media_type:
                    is_workbook = b"spreadsheet" in media_type.read(100)
                return Kind.WORKBOOK if is_workbook else Kind.OPEN_DOCUMENT
    except Exception:
        names = set()
    kind = next((kind for part, kind in _TELLING_PARTS.items() if part in names), None)
    if kind is None and suffix in _PACKAGE_SUFFIXES:
        raise ToolError("The document is damaged or cut short, so it can't be read.")
    return kind or Kind.TEXT


def _old_office_kind(stream: BinaryIO) -> Kind:
    """Goes by the names in the container's directory, whose entries are 128 bytes long."""
    stream.seek(0)
    found = set()
    while block := stream.read(1 << 20):
        for name in ("EncryptedPackage", "WordDocument", "PowerPoint Document", "Workbook", "Book"):
            entries = re.finditer(f"{name}\0".encode("utf-16-le"), block)
            if any(entry.start() % 128 == 0 for entry in entries):
                found.add(name)
    if "EncryptedPackage" in found:
        raise ToolError("The document needs a password, so it can't be read.")
    if found and found <= {"Workbook", "Book"}:
        return Kind.WORKBOOK
    raise ToolError(
        "This Office format (such as .doc, .ppt or .msg) can't be read. "
        "Save it as .docx, .pptx, .eml or PDF."
    )
