"""Things that several pages show, in the shape in which they get them."""

import json
from base64 import b64encode
from typing import Any

from toolcrib.core.results import Outcome
from toolcrib.guard.policy import Need
from toolcrib.guard.secrets import Redactor
from toolcrib.text.display import harmless
from toolcrib.text.tokens import count_tokens


def readable(text: str) -> str:
    """Characters that would hide or reorder text are spelled out."""
    return harmless(text.replace("\r\n", "\n"))


def arguments_view(arguments: dict[str, Any]) -> dict[str, str]:
    """As text: a browser would round a long number, and can't parse NaN."""
    return {
        readable(name): readable(value if isinstance(value, str) else json.dumps(value))
        for name, value in arguments.items()
    }


def need_view(need: Need, redactor: Redactor) -> dict[str, str]:
    texts = {"summary": need.summary, "detail": need.detail, "scope": need.scope}
    shown = {name: readable(redactor.text(text)) for name, text in texts.items()}
    return {"kind": need.kind, **shown}


def outcome_view(outcome: Outcome) -> dict[str, Any]:
    return {
        "ok": outcome.ok,
        "result": readable(outcome.text),
        "tokens": count_tokens(outcome.text),
        "change": outcome.change,
        "approval": outcome.approval,
        "images": [data_url(image.media_type, image.content) for image in outcome.images],
    }


def data_url(media_type: str, content: bytes) -> str:
    return f"data:{media_type};base64,{b64encode(content).decode()}"
