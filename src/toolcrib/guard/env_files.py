"""Reads `.env` files: `KEY=value` lines, and labelled ones such as `Airtable token: value`."""

import io
import re
from pathlib import Path

from toolcrib.guard.secrets import passwords_in
from toolcrib.text.decoding import NotText, decode

MAX_BYTES = 200_000
_LONGEST_MASKED = 10_000
_LONGEST_PHRASE = 20
_LABELLED = re.compile(r"""([^\s=:#][^=:\n]{0,100}):(?!//)[ \t]*(["']?)(\S.*?)\2(?:\s#.*)?""")
_SECRET_NAME = re.compile(
    r"(key|token|secret|passw(or)?d|passphrase|credentials?|(^|_)(pass|pwd|pat|auth))(_|\d|$)"
)
_PUBLIC_NAME = re.compile(r"public|publishable|_(ur[il]|path|file|dir|host|name|user|domain|type)$")


def secret_name(label: str) -> str:
    """`STRIPE_KEY`, `stripe-key` and `Stripe key` are one name."""
    return "_".join(re.findall(r"[^\W_]+", re.sub(r"['\u2019]", "", label.lower())))


def read_env(path: Path) -> list[tuple[str, str]]:
    """`${NAME}` is not expanded, since that would reach into the process's environment."""
    from dotenv.parser import parse_stream

    try:
        text = decode(path.read_bytes())
    except (OSError, NotText):
        return []
    values = []
    for line in parse_stream(io.StringIO(text)):
        labelled = _LABELLED.fullmatch(line.original.string.strip())
        label, value = (labelled[1], labelled[3].rstrip()) if labelled else (line.key, line.value)
        if label and value and (name := secret_name(label)):
            values.append((name, value))
    return values


def secret_parts(name: str, value: str) -> list[str]:
    """What to mask wherever it appears. A project's file also holds `NODE_ENV=production`."""
    if len(value) > _LONGEST_MASKED:
        return []
    is_phrase = len(value) < _LONGEST_PHRASE and re.fullmatch(r"[a-z_ -]+|[A-Z_ -]+|\d+", value)
    is_secret = _SECRET_NAME.search(name) and not _PUBLIC_NAME.search(name) and not is_phrase
    return [value, *passwords_in(value)] if is_secret else passwords_in(value)
