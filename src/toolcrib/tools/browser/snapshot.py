"""A page as a few lines: its text, and a reference for each thing that can be worked."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from toolcrib.core.results import Result
from toolcrib.text.passages import NOTHING_FOUND, best_passages
from toolcrib.text.tokens import fits
from toolcrib.text.wording import listed

if TYPE_CHECKING:
    from toolcrib.tools.browser.window import Window

Node = dict[str, Any] | str

_FIELDS = ("textbox", "searchbox", "combobox", "listbox", "slider", "spinbutton")
_CHOICES = ("checkbox", "radio", "switch", "option", "tab", "treeitem")
_MENU_ITEMS = ("menuitem", "menuitemcheckbox", "menuitemradio")
_CONTROLS = frozenset(("link", "button", *_FIELDS, *_CHOICES, *_MENU_ITEMS))
_STATES = ("checked", "selected", "pressed", "expanded", "disabled", "invalid")
_ON_ONE_LINE = {"paragraph": " ", "row": " | "}
_SHOWN_OPTIONS = 12


def snapshot(window: Window, about: str = "", status: int = 200) -> Result:
    page, context = window.page, window.context
    title, text = window.do(page.title()), "\n".join(lines_of(nodes_of(window)))
    if about and not fits(text, context.budget - 100):
        text = best_passages([text], about, context.budget - 100) or f"{NOTHING_FOUND}\n{text}"
    context.web.note_links(f"{page.url} {text}")
    heading = f"{title} {page.url}".strip() + (f" (HTTP {status})" if status >= 400 else "")
    reply = "\n".join([heading, *window.take_notes(), text or "The page is empty."])
    return Result(reply, {"url": page.url, "title": title}, ok=status < 400)


def nodes_of(window: Window) -> list[Node]:
    patience = window.context.settings.web_timeout * 1000
    return list(window.do(window.page.aria_snapshot_json(mode="ai", timeout=patience)))


def controls_in(nodes: list[Node]) -> Iterator[dict[str, Any]]:
    for node in nodes:
        if isinstance(node, dict):
            if _is_control(node):
                yield node
            yield from controls_in(node.get("children", []))


def name_of(node: dict[str, Any]) -> str:
    if node.get("name") or node["role"] in _FIELDS:
        return str(node.get("name") or node.get("placeholder", ""))
    return " ".join(_words_in(node))


def lines_of(nodes: list[Node]) -> Iterator[str]:
    # A field's label is also text beside it.
    labels = {node.get("name") for node in nodes if isinstance(node, dict) and _is_control(node)}
    for node in nodes:
        if isinstance(node, dict) and node.keys() <= {"role", "ref", "text"}:
            node = node if _is_control(node) or node["role"] == "heading" else node.get("text", "")
        if isinstance(node, dict):
            yield from _lines_of_element(node)
        elif node and node not in labels:
            yield _as_text(node)


def _lines_of_element(node: dict[str, Any]) -> Iterator[str]:
    role, children = node["role"], node.get("children", [])
    if _is_control(node):
        yield _control(node)
        yield from map(_control, controls_in(children))
        return
    own = node.get("text") or node.get("name") or ""
    inner = list(lines_of(children)) or ([_as_text(own)] if own else [])
    if role == "heading":
        yield f"{'#' * node.get('level', 2)} {' '.join(inner)}"
    elif role == "img":
        yield from (f"image: {line}" for line in inner)
    elif role in _ON_ONE_LINE and inner:
        yield _ON_ONE_LINE[role].join(inner)
    elif role in ("cell", "columnheader", "rowheader"):
        yield " ".join(inner)
    else:
        yield from inner


def _is_control(node: dict[str, Any]) -> bool:
    return "ref" in node and (node["role"] in _CONTROLS or node.get("cursor") == "pointer")


def _control(node: dict[str, Any]) -> str:
    role = node["role"] if node["role"] in _CONTROLS else "clickable"
    name = name_of(node)
    parts = [f"[{node['ref']}]", role, f'"{name[:200]}"' if name else ""]
    options = [
        each
        for each in node.get("children", [])
        if isinstance(each, dict) and each["role"] == "option" and "ref" not in each
    ]
    chosen = ", ".join(name_of(each) for each in options if each.get("selected"))
    if (value := chosen or node.get("text")) and value != name:
        parts.append(f'= "{value}"')
    if options:
        parts.append(f"({listed([name_of(each) for each in options], _SHOWN_OPTIONS)})")
    parts += [state for state in _STATES if node.get(state)]
    return " ".join(filter(None, parts))


def _words_in(node: Node) -> Iterator[str]:
    if isinstance(node, str):
        yield node
    elif own := node.get("name") or node.get("text"):
        yield own
    else:
        for child in node.get("children", []):
            yield from _words_in(child)


def _as_text(text: str) -> str:
    """A page's own words must not pass for a reference."""
    return re.sub(r"\[((?:f\d+)?e\d+)\]", r"(\1)", text)
