"""Windows and their controls, the keyboard and mouse, screenshots and the clipboard."""

from toolcrib.tools.desktop.clipboard import clipboard_read, clipboard_save, clipboard_write
from toolcrib.tools.desktop.controls import window_controls, window_invoke
from toolcrib.tools.desktop.keyboard import input_sequence, keyboard_press, keyboard_type
from toolcrib.tools.desktop.mouse import mouse_click, mouse_drag, mouse_scroll
from toolcrib.tools.desktop.screen import screen_capture
from toolcrib.tools.desktop.win32 import autohotkey_run, window_message
from toolcrib.tools.desktop.windows import window_list, window_manage, window_move

TOOLS = (
    window_list,
    window_manage,
    window_move,
    window_controls,
    window_invoke,
    window_message,
    keyboard_type,
    keyboard_press,
    mouse_click,
    mouse_drag,
    mouse_scroll,
    input_sequence,
    autohotkey_run,
    screen_capture,
    clipboard_read,
    clipboard_save,
    clipboard_write,
)
