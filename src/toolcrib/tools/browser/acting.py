"""Working a page."""

from __future__ import annotations

import json
from collections.abc import Awaitable
from typing import TYPE_CHECKING

from toolcrib.core.context import Context
from toolcrib.core.results import Result
from toolcrib.core.tool import Effect, tool
from toolcrib.errors import ToolError
from toolcrib.guard.secrets import SECRET_REFERENCE
from toolcrib.text.wording import listed
from toolcrib.tools.browser.elements import find_element, has_leave, require_leave
from toolcrib.tools.browser.snapshot import lines_of, nodes_of, snapshot
from toolcrib.tools.browser.windows import window_of

if TYPE_CHECKING:
    from toolcrib.tools.browser.window import Window

_OPTION_LABELS = "element => element.options && [...element.options].map(option => option.label)"
# Pages tie actions, such as a DELETE, to links by means of attributes like these.
_PLAIN_LINK = """link => link.getAttributeNames().some(
    name => /^(onclick|download|hx-|data-.*(method|remote|confirm))/.test(name)) ? '' : link.href"""


@tool(
    Effect.ACTS,
    keywords="page press button link tick checkbox submit next",
    examples=[("Click Continue in the browser", {"ref": "Continue"})],
)
def browser_click(context: Context, ref: str, *, confirm: bool = False) -> Result:
    """Click something on the browser's page.

    Args:
        ref: Its reference, such as e5, or its label.
        confirm: Say yes if the page asks "Are you sure?".
    """
    with window_of(context) as window:
        element = find_element(window, ref)
        leads_on = element.link and not element.link.startswith(("#", "javascript:"))
        only_follows = leads_on and not confirm and not has_leave(window, element)
        if only_follows and (link := window.do(element.handle.evaluate(_PLAIN_LINK))):
            # Following a link is a fetch, and needs no more leave than one.
            context.web.note_links(link)
            return snapshot(window, status=window.open(link))
        require_leave(window, element, "click")
        window.accepts_dialogs = confirm
        try:
            return _after(window, element.handle.click(no_wait_after=True))
        finally:
            window.accepts_dialogs = False


@tool(
    Effect.ACTS,
    keywords="page form field fill enter input box",
    examples=[("Type Oslo into the City field in the browser", {"ref": "City", "text": "Oslo"})],
)
def browser_type(context: Context, ref: str, text: str, submit: bool = False) -> Result:
    """Fill in a field on the browser's page.

    Args:
        ref: Its reference, such as e5, or its label.
        text: Replaces what the field holds.
        submit: Press Enter afterwards.
    """
    if SECRET_REFERENCE.search(text):
        raise ToolError("A saved secret is never typed into a page. http_request can send one.")
    with window_of(context) as window:
        element = find_element(window, ref)
        context.web.admit_text(element.frame_url, text)
        require_leave(window, element, f"type {text!r} into")
        if not submit:
            return _after(window, element.handle.fill(text), f"Filled in {element.description}.")
        window.do(element.handle.fill(text))
        return _after(window, element.handle.press("Enter", no_wait_after=True))


@tool(
    Effect.ACTS,
    keywords="page form dropdown menu choose pick option",
    examples=[("Choose Large under Size in the browser", {"ref": "Size", "option": "Large"})],
)
def browser_select(context: Context, ref: str, option: str) -> Result:
    """Choose from a drop-down list on the browser's page.

    Args:
        ref: The list's reference, such as e5, or its label.
        option: The choice, as the list shows it.
    """
    with window_of(context) as window:
        element = find_element(window, ref)
        labels = window.do(element.handle.evaluate(_OPTION_LABELS))
        if not labels:
            raise ToolError(f"{element.description} is not a plain list. Use browser_click on it.")
        plain = [label.strip().casefold() for label in labels]
        if (wanted := option.strip().casefold()) not in plain:
            raise ToolError(
                f"There is no choice {option[:100]!r}. There are: {listed(labels, 60)}."
            )
        require_leave(window, element, f"choose {option!r} in")
        choice = element.handle.select_option(index=plain.index(wanted))
        return _after(window, choice, f"Chose {option} in {element.description}.")


def _after(window: Window, action: Awaitable[object], report: str = "") -> Result:
    """The page after `action`; or only `report`, where no more than the field itself changed."""
    before = set(lines_of(nodes_of(window))) if report else set()
    window.do(action)
    window.settle()
    after = snapshot(window)
    if report and len(set(after.text.splitlines()[1:]) - before) <= 1:
        return Result(report, after.data)
    return after


@tool(
    Effect.ACTS,
    keywords="page javascript evaluate dom",
    examples=[("Run document.title in the browser", {"script": "document.title"})],
)
def browser_script(context: Context, script: str, url: str = "") -> Result:
    """Run JavaScript in the browser's page, and give its value.

    Args:
        script: An expression, or a function such as async () => {...}.
        url: A page to open first. By default, the one that is open.
    """
    from toolcrib.guard.web_urls import host_and_port, parse_url

    with window_of(context, start=bool(url)) as window:
        if url:
            window.open(url)
        host = host_and_port(parse_url(window.page.url))
        context.web.admit_text(window.page.url, script)
        summary = f"Run a script on {host} in the browser, where it can send anything anywhere"
        context.require_outside(f"browser scripts on {host}", summary, script)
        value = window.do(window.page.evaluate(script))
        text = (
            value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, default=str)
        )
        return Result("\n".join([text, *window.take_notes()]))
