"""Safe, undoable hands on your computer for any language model."""

import os
from importlib import import_module

TYPE_CHECKING = False
if TYPE_CHECKING:
    from toolcrib.extensions.plugins import Context, Result, ToolError, tool

__all__ = ["Context", "Result", "ToolError", "tool"]

# These libraries report on their use unless told otherwise before they are imported.
os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")


def __getattr__(name: str) -> object:
    """What plugins import. Every start of toolcrib passes here, so nothing loads until asked."""
    if name not in __all__:
        raise AttributeError(f"module 'toolcrib' has no attribute {name!r}")
    return getattr(import_module("toolcrib.extensions.plugins"), name)
