"""Text from models, files and pages, made safe to show in a terminal or a log."""

import json
import re
from typing import Any

# These could move the cursor, rewrite an approval prompt or reverse what follows.
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def harmless(text: str) -> str:
    return _CONTROL.sub(lambda control: ascii(control[0])[1:-1], text)


def one_line(text: str, width: int) -> str:
    line = harmless(" ".join(text[: width * 4].split()))
    return line if len(line) <= width else line[: width - 1] + "…"


def call_line(name: str, arguments: dict[str, Any]) -> str:
    pairs = (f"{key}={json.dumps(value, ensure_ascii=False)}" for key, value in arguments.items())
    return " ".join([one_line(name, 60), *(one_line(pair, 80) for pair in pairs)])
