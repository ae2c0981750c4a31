"""A real browser, for pages that need scripts, clicks or forms."""

from toolcrib.tools.browser.acting import (
    browser_click,
    browser_script,
    browser_select,
    browser_type,
)
from toolcrib.tools.browser.looking import (
    browser_close,
    browser_open,
    browser_screenshot,
    browser_snapshot,
    browser_wait,
)

TOOLS = (
    browser_open,
    browser_snapshot,
    browser_click,
    browser_type,
    browser_select,
    browser_wait,
    browser_screenshot,
    browser_script,
    browser_close,
)
