"""Win32 messages and AutoHotkey, for Windows programs that resist the other tools."""

import os
import sys
from dataclasses import asdict

from toolcrib.core.context import Context
from toolcrib.core.results import Result
from toolcrib.core.tool import Effect, tool
from toolcrib.errors import SetupError, ToolError, Unsupported
from toolcrib.guard.desktop import choosing
from toolcrib.text.display import one_line
from toolcrib.tools.desktop.capture import consent
from toolcrib.tools.shell.report import PATIENCE_SECONDS

_INSTALLED_IN = ("%PROGRAMFILES%", r"%LOCALAPPDATA%\Programs")
_PRELUDE = """#Requires AutoHotkey v2.0
#NoTrayIcon
#SingleInstance Off
#Warn All, StdOut
#Warn Unreachable, Off
FileEncoding "UTF-8-RAW"
OnError((problem, *) => (FileAppend(problem.Message "`n", "**"), ExitApp(1)))
CoordMode "Mouse", "Window"
AgenticWindowMouseMove(x, y) => MouseMove(x, y)
AgenticWindowClick(x, y, button := "Left", count := 1) => MouseClick(button, x, y, count)
AgenticWindowDrag(x, y, toX, toY, button := "Left") => MouseClickDrag(button, x, y, toX, toY)
"""


@tool(
    Effect.ACTS,
    keywords="win32 sendmessage hwnd handle wm_command bm_click microsoft",
    examples=[("Send WM_CLOSE to Notepad", {"window": "Notepad", "message": "WM_CLOSE"})],
    verbatim=True,
)
def window_message(
    context: Context,
    window: str,
    message: str = "",
    handle: int = 0,
    *,
    wparam: int = 0,
    lparam: int = 0,
    text: str = "",
) -> Result:
    """Send a Win32 message to a window or one of its child windows. Windows only.

    Args:
        window: Its title or id.
        message: A name such as BM_CLICK, or a number. Without one, the handles are listed.
        handle: The child window's; by default the window's own.
        wparam: The message's first number.
        lparam: Its second number.
        text: For WM_SETTEXT.
    """
    from toolcrib.guard.desktop import win32

    win32.user32()
    with choosing.open_desktop() as desktop:
        from toolcrib.guard.desktop.accessible import handles_in

        target = choosing.find_window(desktop, window)
        handles = handles_in(target)
    if not message:
        consent(context).to_see(target)
        lines = [f'{each.number} {each.kind} "{one_line(each.text, 80)}"' for each in handles]
        return Result("\n".join(lines), {"handles": [asdict(each) for each in handles]})
    try:
        number = win32.MESSAGES.get(message.strip().upper()) or int(message, 0)
    except ValueError:
        raise ToolError(f"A message is a number, or one of {', '.join(win32.MESSAGES)}.") from None
    consent(context).to_control(target, f"send {message}({wparam}, {lparam}, {text!r}) to {handle}")
    numbers = [each.number for each in handles]
    if not numbers or handle not in (0, *numbers):
        raise ToolError(f"{target} has no such handle. Leave message out to list them.")
    answer, read = win32.send(handle or numbers[0], number, wparam, lparam, text)
    return Result(read or f"Sent {message}; the answer was {answer}.", {"result": answer})


@tool(
    Effect.ACTS,
    keywords="ahk script macro automation microsoft",
    examples=[('Run the AutoHotkey script Send "hi"', {"script": 'Send "hi"'})],
    verbatim=True,
)
def autohotkey_run(context: Context, script: str, window: str = "") -> Result:
    """Run an AutoHotkey v2 script for up to 25 seconds, outside the sandbox. Windows only.

    Args:
        script: Mouse positions count from the active window. FileAppend(text, "*") prints.
        window: A title or id, to bring to the front first.
    """
    if sys.platform == "win32":
        return _run_script(context, script, window)
    raise Unsupported("AutoHotkey is for Windows. input_sequence works here.", ("win32",))


def _run_script(context: Context, script: str, window: str) -> Result:
    from toolcrib.guard.machine import Machine

    # It is installed for all users, or for this one.
    folders = filter(os.path.isabs, map(os.path.expandvars, _INSTALLED_IN))
    installed = [os.path.join(each, "AutoHotkey", "v2", "AutoHotkey64.exe") for each in folders]
    names = ("autohotkey", "AutoHotkey64", *installed)
    machine = Machine(context.settings, context.files, ("utf-8", "replace"))
    if not (program := next(filter(machine.find, names), None)):
        raise SetupError("AutoHotkey is missing. Install it: winget install AutoHotkey.AutoHotkey")
    # A script can do all that the owner can, so no approval for a window covers it.
    summary = "Run this AutoHotkey script outside the sandbox. It can reach every window and file"
    context.require_outside(f"AutoHotkey: {script}", summary, script)
    if window:
        with choosing.open_desktop() as desktop:
            target = choosing.find_window(desktop, window)
            consent(context).to_control(target, "run that script")
            choosing.bring_to_front(desktop, target)
    file = context.scratch / "script.ahk"
    file.write_text(f"{_PRELUDE}{script}\nExitApp\n", encoding="utf-8-sig")
    output = machine.change([program, "/ErrorStdOut=UTF-8", str(file)], timeout=PATIENCE_SECONDS)
    return Result(output or "The script ran.")
