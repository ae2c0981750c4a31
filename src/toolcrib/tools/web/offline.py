"""A page as one file that runs nothing and fetches nothing."""

import base64
import re
from typing import Any

from lxml.html import Element, tostring

from toolcrib.core.context import Context
from toolcrib.formats.web_page import WebPage
from toolcrib.tools.web.patience import deadline_of

_MAX_PARTS = 200
_LONGEST_SECONDS = 120
_POLICY = "default-src 'none'; img-src data:; style-src data: 'unsafe-inline'; form-action 'none'"
_ACTIVE = (
    "//script | //iframe | //frame | //object | //embed | //base | //picture//source"
    " | //meta[@http-equiv or @charset] | //link[not(contains(@rel, 'stylesheet'))]"
)


class OfflineCopy:
    def __init__(self, context: Context, page: WebPage) -> None:
        self._web, self._page = context.web, page
        self._deadline = deadline_of(context, _LONGEST_SECONDS)
        self._room = context.settings.web_megabytes * 1_000_000
        self._parts: dict[str, str] = {}
        self.missing = 0

    def html(self) -> bytes:
        tree = self._page.tree
        for element in tree.xpath(_ACTIVE):
            element.drop_tree()
        for element in tree.xpath("//*[@*[starts-with(name(), 'on')]]"):
            for name in [name for name in element.attrib if name.startswith("on")]:
                del element.attrib[name]
        for sheet in tree.xpath("//link[@href]"):
            self._embed(sheet, "href", self._page.absolute(sheet.get("href")), "text/css")
        for image in tree.iter("img"):
            if address := self._page.image_address(image):
                self._embed(image, "src", address, r"image/[\w.+-]+")
            image.attrib.pop("srcset", None)
        # First in the file, so that nothing in the page comes before the policy.
        head = Element("head") if tree.find("head") is None else tree.find("head")
        tree.insert(0, head)
        policy = {"http-equiv": "Content-Security-Policy", "content": _POLICY}
        head[:0] = [Element("meta", charset="utf-8"), Element("meta", policy)]
        return bytes(tostring(tree, encoding="utf-8", doctype="<!DOCTYPE html>"))

    def _embed(self, element: Any, attribute: str, address: str, media_type: str) -> None:
        if address not in self._parts:
            self._parts[address] = self._data_url(address, media_type)
            self.missing += not self._parts[address]
        self._room -= len(self._parts[address])
        element.set(attribute, self._parts[address] if self._room > 0 else "")

    def _data_url(self, address: str, media_type: str) -> str:
        if len(self._parts) >= _MAX_PARTS or self._room <= 0:
            return ""
        part = self._web.get_linked(address, self._deadline)
        if not part or part.status != 200 or not re.fullmatch(media_type, part.media_type):
            return ""
        encoded = f"data:{part.media_type};base64,{base64.b64encode(part.body).decode()}"
        return encoded if len(encoded) < self._room else ""
