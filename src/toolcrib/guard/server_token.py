"""The key that the server's clients present."""

import re
import secrets
from contextlib import suppress
from pathlib import Path

from toolcrib.errors import SetupError
from toolcrib.settings import Settings
from toolcrib.store.disk import replacing

SHORTEST_TOKEN = 16
_PLACEHOLDER = re.compile(
    r"(change|replace)[-_ ]?(this|me)|^your[-_ ].*(token|key)|placeholder|^(password)+\d*$",
    re.IGNORECASE,
)


def saved_token(settings: Settings) -> str:
    """The generated token, or nothing before the first run of the server."""
    with suppress(FileNotFoundError):
        return _token_file(settings).read_text(encoding="ascii").strip()
    return ""


def server_token(settings: Settings) -> str:
    """The token in force, made now if there is none."""
    token = settings.token or saved_token(settings) or _generate(settings)
    if len(token) < SHORTEST_TOKEN or len(set(token)) < 6 or _PLACEHOLDER.search(token):
        raise SetupError(
            "The token is a placeholder or too weak, so it could be guessed. Set a random one of "
            f"{SHORTEST_TOKEN} characters or more, or unset it to have one made."
        )
    return token


def _generate(settings: Settings) -> str:
    from filelock import FileLock

    settings.home.mkdir(mode=0o700, parents=True, exist_ok=True)
    with FileLock(settings.home / "token.lock"):
        if not saved_token(settings):
            with replacing(_token_file(settings), 0o600) as stream:
                stream.write(f"tc-{secrets.token_urlsafe(32)}\n".encode())
    return saved_token(settings)


def _token_file(settings: Settings) -> Path:
    return settings.home / "token"
