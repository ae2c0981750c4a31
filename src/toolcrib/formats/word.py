"""A Word document as Markdown, as it reads with every tracked change accepted."""

import re
from collections.abc import Iterator
from typing import BinaryIO
from zipfile import ZipFile

from toolcrib.formats.packages import (
    Element,
    attribute,
    local_name,
    open_package,
    parse_part,
    table_row,
)
from toolcrib.formats.word_lists import ListLabels

# Fallback repeats a text box for older programs; rt is a reading aid above a character.
_NOT_SHOWN = frozenset({"del", "moveFrom", "pPr", "rPr", "Fallback", "rt"})
_CHARACTERS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_NOTES = ("footnote", "endnote", "comment")
_REFERENCES = {f"{note}Reference": note for note in _NOTES}


def word_text(stream: BinaryIO) -> Iterator[str]:
    with open_package(stream) as package:
        writer = _Writer(package)
        body = "".join(map(writer.text, _parts(package, "document")))
        yield body
        for margin in ("header", "footer"):
            texts = (writer.text(part).strip() for part in _parts(package, margin))
            yield "".join(f"[{margin}] {text}\n" for text in dict.fromkeys(texts) if text)
        for kind in _NOTES:
            for note in (note for part in _parts(package, f"{kind}s") for note in part):
                if text := writer.text(note).strip():
                    label = f"[{kind} {attribute(note, 'id')}] {attribute(note, 'author')}"
                    yield f"{label.strip()}: {text}\n"


def _parts(package: ZipFile, kind: str) -> list[Element]:
    names = (name for name in package.namelist() if re.fullmatch(rf"word/{kind}\d*\.xml", name))
    return [parse_part(package, name) for name in sorted(names)]


class _Writer:
    def __init__(self, package: ZipFile) -> None:
        styles = [style for part in _parts(package, "styles") for style in part.findall("{*}style")]
        self._styles = {attribute(style, "styleId"): style for style in styles}
        self._labels = ListLabels(_parts(package, "numbering"))

    def text(self, element: Element) -> str:
        name = local_name(element)
        if name == "t":
            return element.text or ""
        if name in _NOT_SHOWN:
            return ""
        if name in _REFERENCES:
            return f"[{_REFERENCES[name]} {attribute(element, 'id')}]"
        if name == "p":
            return self._paragraph(element)
        if name == "tr":
            return self._row(element)
        if name == "txbxContent":
            return "\n" + self._inside(element)
        return _CHARACTERS.get(name) or self._inside(element)

    def _inside(self, element: Element) -> str:
        return "".join(map(self.text, element))

    def _paragraph(self, paragraph: Element) -> str:
        text = self._inside(paragraph)
        if not text.strip():
            return ""
        heading, listing = None, paragraph.find("{*}pPr/{*}numPr")
        style = self._styles.get(attribute(paragraph.find("{*}pPr/{*}pStyle"), "val"))
        if style is not None:
            heading = re.fullmatch(r"(?i)heading (\d)", attribute(style.find("{*}name"), "val"))
            if listing is None:
                listing = style.find("{*}pPr/{*}numPr")
        marks = "#" * int(heading[1]) + " " if heading else ""
        label = self._labels.take(listing) if listing is not None else ""
        return f"{marks}{label}{text.rstrip()}\n"

    def _row(self, row: Element) -> str:
        if row.find("{*}trPr/{*}del") is not None:
            return ""
        cells = []
        for cell in row.iter("{*}tc"):
            if next(cell.iterancestors("{*}tr")) is row:
                span = int(attribute(cell.find("{*}tcPr/{*}gridSpan"), "val", "1"))
                cells += [self._inside(cell), *[""] * min(span - 1, 63)]
        return table_row(cells) + "\n"
