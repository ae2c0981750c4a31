"""Documents that are zip files of XML: opening them within limits."""

import zipfile
from collections.abc import Iterable
from typing import BinaryIO

from lxml import etree

from toolcrib.errors import ToolError
from toolcrib.text.wording import byte_size

Element = etree._Element

MAX_UNPACKED_BYTES = 2_000_000_000
# Parsed, markup takes about ten times its size in memory.
MAX_MARKUP_BYTES = 200_000_000
_MAX_RATIO = 400
_HARMLESS_BYTES = 20_000_000


def open_package(stream: BinaryIO, max_markup_bytes: int = MAX_MARKUP_BYTES) -> zipfile.ZipFile:
    """The declared sizes can be trusted, since zipfile reads no part beyond its own."""
    package = zipfile.ZipFile(stream)
    parts = package.infolist()
    if any(part.flag_bits & 1 for part in parts):
        raise ToolError("The document needs a password, so it can't be read.")
    unpacked = sum(part.file_size for part in parts)
    packed = sum(part.compress_size for part in parts)
    markup = sum(part.file_size for part in parts if part.filename.endswith(("ml", ".htm")))
    limit = min(max(packed * _MAX_RATIO, _HARMLESS_BYTES), MAX_UNPACKED_BYTES)
    if unpacked > limit or markup > max_markup_bytes:
        raise ToolError(
            f"The document unpacks from {byte_size(packed)} to {byte_size(unpacked)}, "
            "which is too much to read. It may be a zip bomb."
        )
    return package


def parse_part(package: zipfile.ZipFile, name: str) -> Element:
    parser = etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True)
    with package.open(name) as part:
        return etree.parse(part, parser).getroot()


def local_name(element: Element) -> str:
    return str(element.tag).rpartition("}")[2]


def attribute(element: Element | None, name: str, default: str = "") -> str:
    """By its name alone, since one format's namespaces differ between its versions."""
    pairs = element.items() if element is not None else []
    return next((str(value) for key, value in pairs if str(key).endswith("}" + name)), default)


def table_row(cells: Iterable[str]) -> str:
    """One line of a Markdown table, whatever the cells hold."""
    return "| " + " | ".join(" ".join(cell.split()).replace("|", r"\|") for cell in cells) + " |"


def check_workbook(stream: BinaryIO) -> None:
    """Sheets are read as a stream, so they may be far larger than other markup."""
    if zipfile.is_zipfile(stream):
        open_package(stream, MAX_UNPACKED_BYTES).close()
    stream.seek(0)
