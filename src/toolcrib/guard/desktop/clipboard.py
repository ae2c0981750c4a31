"""The clipboard, without any check. Callers ask the owner first."""

import subprocess
import sys
import time
from collections.abc import Callable

import copykitten
from PIL import Image

from toolcrib.errors import ToolError

# On X11 a process must stay to hand out what was copied. The library forks one, and a fork of
# toolcrib itself would keep its sockets, pipes and secrets.
_COPY_TEXT = "import copykitten as c, sys; c.copy(sys.stdin.buffer.read().decode(), detach=True)"
_COPY_IMAGE = (
    "import copykitten as c, sys;"
    "c.copy_image(sys.stdin.buffer.read(), *map(int, sys.argv[1:]), detach=True)"
)
_PATIENCE_SECONDS = 10
_HELD = "The clipboard did not take it. Another program may be holding it."


def read_text() -> str | None:
    try:
        return copykitten.paste()
    except copykitten.CopykittenError:
        return None


def read_image() -> Image.Image | None:
    try:
        pixels, width, height = copykitten.paste_image()
    except copykitten.CopykittenError:
        return None
    return Image.frombytes("RGBA", (width, height), pixels)


def write_text(text: str) -> None:
    if text:
        _copy(_COPY_TEXT, text.encode(), (), lambda: read_text() == text)
    else:
        _clear()


def write_image(image: Image.Image) -> None:
    def has_arrived() -> bool:
        found = read_image()
        return found is not None and found.size == image.size

    _clear()
    _copy(_COPY_IMAGE, image.convert("RGBA").tobytes(), image.size, has_arrived)


def _clear() -> None:
    try:
        copykitten.clear()
    except copykitten.CopykittenError:
        raise ToolError(_HELD) from None


def _copy(code: str, data: bytes, size: tuple[int, ...], has_arrived: Callable[[], bool]) -> None:
    # -P: never import from the current folder, which is the workspace.
    words = [sys.executable, "-P", "-c", code, *map(str, size)]
    nowhere = subprocess.DEVNULL
    subprocess.run(words, input=data, stdout=nowhere, stderr=nowhere, timeout=_PATIENCE_SECONDS)
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while not has_arrived():
        if time.monotonic() > deadline:
            raise ToolError(_HELD)
        time.sleep(0.01)
