"""An e-book's text, in reading order."""

import posixpath
from collections.abc import Iterator
from typing import BinaryIO
from urllib.parse import unquote
from zipfile import ZipFile

from toolcrib.errors import ToolError
from toolcrib.formats.html import whole_markdown
from toolcrib.formats.packages import open_package, parse_part
from toolcrib.text.places import place_mark

_LOCKS = "META-INF/encryption.xml"


def epub_text(stream: BinaryIO) -> Iterator[str]:
    with open_package(stream) as package:
        names = _reading_order(package)
        if _LOCKS in package.namelist():
            locked = parse_part(package, _LOCKS).iter("{*}CipherReference")
            if any(unquote(each.get("URI", "")) in names for each in locked):
                raise ToolError("The e-book is copy-protected, so it can't be read.")
        for number, name in enumerate(names, 1):
            if text := whole_markdown(package.read(name)):
                yield f"{place_mark('section', number)}{text}\n"


def _reading_order(package: ZipFile) -> list[str]:
    container = parse_part(package, "META-INF/container.xml")
    index_name = container.findall(".//{*}rootfile")[0].get("full-path", "")
    index, folder = parse_part(package, index_name), posixpath.dirname(index_name)
    links = {item.get("id"): unquote(item.get("href", "")) for item in index.iter("{*}item")}
    order = dict.fromkeys(links[entry.get("idref")] for entry in index.iter("{*}itemref"))
    return [posixpath.normpath(posixpath.join(folder, link)) for link in order]
