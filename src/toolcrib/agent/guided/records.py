"""Rewrites rows as "column: value", since a small model can't count its way along a row."""

import json
import re
from typing import Any

_RULE = re.compile(r"\|?[\s:|-]*-{3}[\s:|-]*")


def as_records(lines: list[str]) -> list[str]:
    """Markdown tables and JSON lists get one line a row. Other lines stay as they are."""
    if lines and lines[0][:1] in "[{":
        try:
            return _from_json(json.loads("\n".join(lines)), "")
        except (ValueError, RecursionError):
            pass
    records, header = [], list[str]()
    for line, following in zip(lines, [*lines[1:], ""], strict=False):
        cells = [cell.strip() for cell in line.strip().strip("|").split("|")]
        if "|" not in line:
            header = []
        elif _RULE.fullmatch(following):
            header = cells
            continue
        elif _RULE.fullmatch(line):
            continue
        is_row = len(cells) == len(header)
        records.append(_record(dict(zip(header, cells, strict=True))) if is_row else line)
    return records


def _from_json(value: Any, path: str) -> list[str]:
    if isinstance(value, dict):
        nested = {key: each for key, each in value.items() if _has_records(each)}
        flat = {key: each for key, each in value.items() if key not in nested}
        lines = [f"{path}{_record(flat)}"] * bool(flat)
        return lines + [
            line for key, each in nested.items() for line in _from_json(each, f"{path}{key}: ")
        ]
    if _has_records(value):
        return [line for each in value for line in _from_json(each, path)]
    return [f"{path}{value}"]


def _has_records(value: Any) -> bool:
    return isinstance(value, dict) or (isinstance(value, list) and any(map(_has_records, value)))


def _record(fields: dict[str, Any]) -> str:
    return ", ".join(f"{name}: {value}".lstrip(": ") for name, value in fields.items())
