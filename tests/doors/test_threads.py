import asyncio
import threading

import pytest

from toolcrib.doors.threads import MAX_CALLS_AT_ONCE, in_thread, make_room_for_calls


def test_calls_that_wait_for_each_other_all_run():
    barrier = threading.Barrier(MAX_CALLS_AT_ONCE)

    async def together():
        make_room_for_calls()
        calls = (in_thread(barrier.wait, 120) for _ in range(MAX_CALLS_AT_ONCE))
        return await asyncio.gather(*calls)

    assert sorted(asyncio.run(together())) == list(range(MAX_CALLS_AT_ONCE))


def test_an_error_reaches_the_caller():
    with pytest.raises(ValueError, match="ten"):
        asyncio.run(in_thread(int, "ten"))
