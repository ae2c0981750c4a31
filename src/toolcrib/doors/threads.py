"""Runs the synchronous core for the doors that have an event loop."""

import asyncio
import contextvars
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

Value = TypeVar("Value")

MAX_CALLS_AT_ONCE = 64
_HEAD_START_SECONDS = 0.002
_SLOW_SECONDS = 0.05
_started_at: dict[object, float] = {}
"""Of the calls that have outlasted their head start, or had none."""


def make_room_for_calls() -> None:
    """By default the running loop has only a few threads."""
    asyncio.get_running_loop().set_default_executor(ThreadPoolExecutor(MAX_CALLS_AT_ONCE))


async def in_thread(function: Callable[..., Value], *arguments: Any) -> Value:
    """Like `asyncio.to_thread`, but the loop first stands still for a moment.

    Threads that run side by side pass Python's lock around at every system call, which costs a
    quick call more than its own work. Once a slow call is running, the loop doesn't wait.
    """
    now, unfinished = time.monotonic(), threading.Lock()
    unfinished.acquire()

    def work() -> Value:
        try:
            return function(*arguments)
        finally:
            unfinished.release()

    future = asyncio.get_running_loop().run_in_executor(None, contextvars.copy_context().run, work)
    is_quiet = now - min(_started_at.copy().values(), default=now) < _SLOW_SECONDS
    if is_quiet and unfinished.acquire(timeout=_HEAD_START_SECONDS):
        return await future
    _started_at[future] = now
    try:
        return await future
    finally:
        del _started_at[future]
