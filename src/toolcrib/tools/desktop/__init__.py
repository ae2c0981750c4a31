"""Windows and their controls, the keyboard and mouse, screenshots and the clipboard."""

from toolcrib.tools.desktop.screen import screen_capture

TOOLS = (screen_capture,)
