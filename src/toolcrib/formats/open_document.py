"""The text of an OpenDocument text or presentation."""

from collections.abc import Iterator
from typing import BinaryIO

from toolcrib.errors import ToolError
from toolcrib.formats.packages import (
    Element,
    attribute,
    local_name,
    open_package,
    parse_part,
    table_row,
)
from toolcrib.text.places import place_mark

_CHARACTERS = {"s": " ", "tab": "\t", "line-break": "\n"}
_NOT_SHOWN = ("tracked-changes", "note-citation", "binary-data", "automatic-styles")


def open_document_text(stream: BinaryIO) -> Iterator[str]:
    with open_package(stream) as package:
        manifest = "META-INF/manifest.xml"
        if manifest in package.namelist() and b"encryption-data" in package.read(manifest):
            raise ToolError("The document needs a password, so it can't be read.")
        content = parse_part(package, "content.xml")
    slides = content.findall("{*}body/*/{*}page")
    for number, slide in enumerate(slides, 1):
        yield place_mark("slide", number) + _text(slide)
    if not slides:
        yield _text(content)


def _text(element: Element, in_paragraph: bool = False) -> str:
    name = local_name(element)
    if name in _NOT_SHOWN:
        return ""
    if name == "table-row":
        return table_row(map(_text, element)) + "\n"
    if in_paragraph or name in ("p", "h"):
        children = (_text(child, True) + (child.tail or "") for child in element)
        text = _CHARACTERS.get(name) or (element.text or "") + "".join(children)
    else:
        text = "".join(map(_text, element))
    if name in ("note", "annotation"):
        return f" [{' '.join(text.split())}]"
    if name == "h":
        text = "#" * min(int(attribute(element, "outline-level", "1")), 6) + " " + text
    return text + "\n" if name in ("p", "h") and text else text
