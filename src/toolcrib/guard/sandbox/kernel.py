"""Linux system calls that Python does not wrap."""

import ctypes
import os
from typing import Any

_LIBC = ctypes.CDLL(None, use_errno=True)
_LIBC.syscall.restype = ctypes.c_long


def system_call(number: int | None, *arguments: Any) -> int:
    return _checked(_LIBC.syscall(*_as_words((number, *arguments))))


def control_thread(option: int, value: int) -> None:
    _checked(_LIBC.prctl(*_as_words((option, value, 0, 0, 0))))


def _as_words(arguments: tuple[Any, ...]) -> list[Any]:
    return [ctypes.c_long(each) if isinstance(each, int) else each for each in arguments]


def _checked(result: int) -> int:
    if result < 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
    return result
