"""A Jupyter notebook's cells and their results, without pictures or metadata."""

import json
import re
from collections.abc import Iterator
from typing import Any, BinaryIO

from toolcrib.text.decoding import decode
from toolcrib.text.places import place_mark

_COLOUR_CODE = re.compile(r"\x1b\[[\d;]*m")


def notebook_text(stream: BinaryIO, encoding: str | None) -> Iterator[str]:
    for number, cell in enumerate(json.loads(decode(stream.read(), encoding))["cells"], 1):
        source = _joined(cell.get("source", ""))
        lines = ["```", source, "```"] if cell["cell_type"] == "code" else [source]
        if outputs := [_output(output) for output in cell.get("outputs", [])]:
            lines += ["Output:", *outputs]
        yield place_mark("cell", number) + "\n".join(lines) + "\n"


def _output(output: dict[str, Any]) -> str:
    if output.get("output_type") == "error":
        text = f"{output.get('ename')}: {output.get('evalue')}"
    else:
        forms = output.get("data", {})
        text = _joined(output.get("text") or forms.get("text/markdown") or forms.get("text/plain"))
        text += "".join(f" [{form}]" for form in forms if form.startswith("image/"))
    return _COLOUR_CODE.sub("", text).strip("\n")


def _joined(lines: str | list[str] | None) -> str:
    return "".join(lines or "").rstrip("\n")
