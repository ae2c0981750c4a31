"""Recognises credential files, and masks their values while keeping their lines in place."""

import os
import re
from pathlib import Path

from toolcrib.guard.secrets import MASK

_FOLDERS = frozenset({".ssh", ".aws", ".gnupg", ".kube", ".azure"})
_NAME = re.compile(
    r"\.env([._-].*)?|.+\.env|\.envrc|[._]netrc|\.npmrc|\.pypirc|\.pgpass|\.git-credentials"
    r"|\.htpasswd|credentials\.(json|toml)|secrets\.(json|toml|ya?ml)"
    r"|id_(rsa|dsa|ecdsa|ed25519)(_sk)?|.+\.ppk"
)
_PUBLIC_ENDINGS = (".example", ".sample", ".template", ".dist", ".pub")

_ASSIGNMENT = re.compile(r"""[\s#]*["']?[A-Za-z_][\w .-]{0,60}["']?(=(?!=|$)|: )""")
_HARMLESS_LINE = re.compile(r"[\s{}\[\],]*|[A-Z_]+=|\[[\w .-]+\]")
_PRIVATE_KEY = re.compile(
    r"(-----BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----)((?:[\w\s+/=:,.\\]|-(?!--)){40,})"
)


def is_credential_path(path: Path | str) -> bool:
    parts = os.fspath(path).lower().split(os.sep)
    name = parts[-1]
    if name.endswith(_PUBLIC_ENDINGS):
        return False
    if not _FOLDERS.isdisjoint(parts):
        return True
    # A folder named .env is a virtual environment.
    return bool(_NAME.fullmatch(name)) and not os.path.isdir(path)


def mask_values(text: str) -> str:
    """Show a credential file's names and nothing else."""
    return "\n".join(_mask_line(line) for line in text.split("\n"))


def _mask_line(line: str) -> str:
    if _HARMLESS_LINE.fullmatch(line):
        return line
    name = _ASSIGNMENT.match(line)
    return name[0] + MASK if name else MASK


def mask_private_keys(text: str) -> str:
    if "PRIVATE KEY" not in text:
        return text
    return _PRIVATE_KEY.sub(lambda key: key[1] + MASK + "\n" * key[2].count("\n"), text)
