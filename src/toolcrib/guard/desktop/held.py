"""Keys and buttons that are down. Each is let go on a failure, after a while, and at exit."""

import atexit
import threading
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from typing import cast, get_args

from toolcrib.errors import ToolcribError
from toolcrib.guard.desktop.choosing import open_desktop
from toolcrib.guard.desktop.keys import MODIFIERS
from toolcrib.guard.desktop.windows import Button, Devices

HOLD_SECONDS = 30


class Held:
    def __init__(self) -> None:
        self.down: list[str] = []
        self._turn = threading.RLock()
        self._timer: threading.Timer | None = None

    def set(self, devices: Devices, name: str, down: bool) -> None:
        if down and name not in self.down:
            self.down.append(name)
        if name in get_args(Button):
            devices.button(cast(Button, name), down)
        else:
            devices.key(name, down)
        if not down and name in self.down:
            self.down.remove(name)

    @contextmanager
    def turn(self) -> Iterator[None]:
        """One call's use of the keyboard and mouse, which no other call interleaves with."""
        with self._turn:
            if self._timer:
                self._timer.cancel()
            try:
                yield
            except BaseException:
                self.release()
                raise
            # Any other key would repeat into whichever window came to the front.
            self.release(keep=(*MODIFIERS, *get_args(Button)))
            if self.down:
                self._timer = threading.Timer(HOLD_SECONDS, self.release)
                self._timer.daemon = True
                self._timer.start()

    def release(self, keep: Collection[str] = ()) -> None:
        with self._turn:
            for name in [name for name in reversed(self.down) if name not in keep]:
                self.down.remove(name)
                with suppress(ToolcribError), open_desktop() as desktop:
                    self.set(desktop.devices(), name, down=False)


HELD = Held()
atexit.register(HELD.release)
