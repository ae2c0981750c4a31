"""/command/execute."""

from typing import Any

import msgspec

from toolcrib.doors.bridge.asking import Asked, Endpoint


class _Command(msgspec.Struct):
    repository: str
    command: str
    timeout: float | None = None


def _execute(asked: Asked) -> dict[str, Any]:
    wanted = asked.read(_Command)
    fields = asked.enter(wanted.repository).run(wanted.command, wanted.timeout)
    return {"repository": wanted.repository, **fields}


ENDPOINTS = (Endpoint("/command/execute", _execute),)
