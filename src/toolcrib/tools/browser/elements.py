"""Finds the element that a call names, and has the owner approve working it."""

from __future__ import annotations

import re
import time
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from toolcrib.errors import ToolError
from toolcrib.text.wording import did_you_mean, listed
from toolcrib.tools.browser.snapshot import controls_in, name_of, nodes_of

if TYPE_CHECKING:
    from playwright.async_api import ElementHandle

    from toolcrib.tools.browser.window import Window


@dataclass(frozen=True)
class Element:
    handle: ElementHandle
    description: str
    frame_url: str
    link: str
    """Where it leads, as the page wrote it."""

    @property
    def host(self) -> str:
        from toolcrib.guard.web_urls import host_and_port, parse_url

        return host_and_port(parse_url(self.frame_url))


def find_element(window: Window, ref: str) -> Element:
    """By its reference, or by its label where just one has that."""
    node = _node_for(ref.strip(), list(controls_in(nodes_of(window))))
    handle = window.do(window.page.locator(f"aria-ref={node['ref']}").element_handle())
    frame = window.do(handle.owner_frame())
    while frame and not frame.url.startswith("http"):
        frame = frame.parent_frame
    description = f'{node["role"]} "{name_of(node)[:100]}"'
    return Element(
        handle, description, frame.url if frame else window.page.url, node.get("url", "")
    )


def has_leave(window: Window, element: Element) -> bool:
    return time.monotonic() < window.approved_until.get(element.host, 0)


def require_leave(window: Window, element: Element, action: str) -> None:
    """Any click or keystroke may send something that can't be taken back."""
    if has_leave(window, element):
        return
    host, context = element.host, window.context
    minutes = context.settings.window_approval_minutes
    summary = (
        f"Click and type on {host} in the browser for {minutes} minutes, which can't be undone"
    )
    context.require_outside(f"browser on {host}", summary, f"First: {action} {element.description}")
    window.approved_until[host] = time.monotonic() + 60 * minutes


def _node_for(ref: str, controls: list[dict[str, Any]]) -> dict[str, Any]:
    if numbered := re.match(r"\[?(?:ref=)?((?:f\d+)?e\d+)\b", ref):
        for node in controls:
            if node["ref"] == numbered[1]:
                return node
        raise ToolError(f"{numbered[1]} is not on the page now. browser_snapshot shows what is.")
    matches = [node for node in controls if _plain(name_of(node)) == _plain(ref)]
    # A label that can be clicked has the same name as its field.
    matches = [node for node in matches if node["role"] != "generic"] or matches
    if len(matches) > 1:
        refs = listed([node["ref"] for node in matches])
        raise ToolError(f"Several elements are called {ref[:100]!r}. Give one of: {refs}.")
    if not matches:
        hint = did_you_mean(ref, map(name_of, controls)) or " browser_snapshot shows what there is."
        raise ToolError(f"Nothing on the page is called {ref[:100]!r}.{hint}")
    return matches[0]


def _plain(label: str) -> str:
    return " ".join(label.casefold().split()).strip('"*: ')
