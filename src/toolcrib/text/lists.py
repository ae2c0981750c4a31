"""A list, in the ways that people type one into a single field."""

import json
import re
from contextlib import suppress

_QUOTED = r""""[^"\n]*"|'[^'\n]*'"""
# A quote opens only at the start of a word, so that an apostrophe stays a character.
_ENTRY = re.compile(rf"(?:(?<![^\s,\[])(?:{_QUOTED})|[^,\r\n])++")


def split_list(text: str) -> list[str]:
    """A JSON array, or entries parted by commas or lines. Quotes protect a comma."""
    text = text.strip()
    if re.fullmatch(r"""\[\s*(["'].*["'][\s,]*)?\]""", text, re.DOTALL):
        with suppress(ValueError):
            return [str(entry).strip() for entry in json.loads(text) if str(entry).strip()]
        text = text[1:-1]
    entries = (entry.strip() for entry in _ENTRY.findall(text))
    unquoted = (entry[1:-1].strip() if re.fullmatch(_QUOTED, entry) else entry for entry in entries)
    return [entry for entry in unquoted if entry]
