"""An action is one typed function. Its signature is what a request's JSON is checked against."""

import inspect
from collections.abc import Callable
from functools import cached_property, partial
from typing import Annotated, Any

import msgspec

from toolcrib.doors.console.desk import Desk

Number = Annotated[int, msgspec.Meta(ge=0, le=2**53)]


class Action:
    def __init__(self, function: Callable[..., Any]) -> None:
        self._function = function

    def bound(self, desk: Desk, body: bytes) -> Callable[[], Any]:
        given = msgspec.json.decode(body or b"{}", type=self._parameters)
        return partial(self._function, desk, **msgspec.structs.asdict(given))

    @cached_property
    def _parameters(self) -> type[msgspec.Struct]:
        _desk, *declared = inspect.signature(self._function).parameters.values()
        fields = [
            (
                each.name,
                each.annotation,
                msgspec.NODEFAULT if each.default is each.empty else each.default,
            )
            for each in declared
        ]
        return msgspec.defstruct("Parameters", fields, forbid_unknown_fields=True)
