"""Keys for the server that can do less than the owner's. Only their hashes are kept."""

import hashlib
import re
import secrets
import sqlite3
import time
from dataclasses import dataclass, replace
from typing import get_args

import msgspec

from toolcrib.errors import Refused, SetupError
from toolcrib.guard.nesting import overlap
from toolcrib.settings import Mode, Settings
from toolcrib.store.database import Database
from toolcrib.text.wording import listed

_MODES_BY_REACH = get_args(Mode)
_UNIT_SECONDS = {"s": 1, "m": 60, "h": 3600, "d": 86_400, "w": 604_800}


@dataclass(frozen=True)
class Limits:
    """What is left out is as the server has it. A token never has more than the server."""

    roots: tuple[str, ...] = ()
    mode: Mode | None = None
    profile: str | None = None

    def narrow(self, settings: Settings) -> Settings:
        # Full mode reaches beyond the roots, so a token with roots gets it only by name.
        wanted: Mode = self.mode or ("workspace" if self.roots else settings.mode)
        return replace(
            settings,
            roots=common_roots(self.roots, settings.roots) if self.roots else settings.roots,
            mode=min(wanted, settings.mode, key=_MODES_BY_REACH.index),
            profile=self.profile or settings.profile,
        )


def common_roots(wanted: tuple[str, ...], allowed: tuple[str, ...]) -> tuple[str, ...]:
    shared = [
        max(one, other, key=len) for one in wanted for other in allowed if overlap(one, other)
    ]
    if not shared:
        raise Refused(f"Refused: {listed(wanted)} is outside what this token and server allow.")
    return tuple(dict.fromkeys(shared))


@dataclass(frozen=True)
class Token:
    id: int
    name: str
    limits: Limits
    expires_at: float | None
    client: str | None = None
    """The OAuth client that holds it."""


class Tokens:
    def __init__(self, database: Database) -> None:
        self._database = database

    def create(
        self, name: str, limits: Limits, seconds: float | None, client: str | None = None
    ) -> tuple[Token, str]:
        """Returns the token and its secret, which can't be had again."""
        secret = new_secret()
        expires_at = time.time() + seconds if seconds else None
        self._database.run("DELETE FROM tokens WHERE expires_at < ?", (time.time(),))
        [row] = self._database.run(
            "INSERT INTO tokens (name, hash, limits, expires_at, client) VALUES (?, ?, ?, ?, ?) "
            "RETURNING *",
            (name, hash_of(secret), msgspec.json.encode(limits), expires_at, client),
        )
        return _token(row), secret

    def find(self, secret: str) -> Token | None:
        condition = "hash = ?2 AND (refresh_at IS NULL OR refresh_at > ?1)"
        return next(iter(self._unexpired(condition, hash_of(secret))), None)

    def find_by_refresh(self, secret: str) -> Token | None:
        return next(iter(self._unexpired("refresh_hash = ?2", hash_of(secret))), None)

    def renew(self, token: Token, seconds: float) -> tuple[str, str]:
        """A new secret that lasts `seconds`, and the one that renews it. Earlier ones lapse."""
        access, refresh = new_secret(), new_secret()
        self._database.run(
            "UPDATE tokens SET hash = ?, refresh_hash = ?, refresh_at = ? WHERE id = ?",
            (hash_of(access), hash_of(refresh), time.time() + seconds, token.id),
        )
        return access, refresh

    def all(self) -> list[Token]:
        return self._unexpired("TRUE")

    def revoke(self, token: Token) -> None:
        self._database.run("DELETE FROM tokens WHERE id = ?", (token.id,))

    def _unexpired(self, condition: str, *values: str) -> list[Token]:
        sql = f"SELECT * FROM tokens WHERE {condition} AND (expires_at IS NULL OR expires_at > ?1)"
        return [_token(row) for row in self._database.run(sql, (time.time(), *values))]


def lifetime_seconds(text: str) -> int | None:
    if text == "never":
        return None
    if not (span := re.fullmatch(r"([1-9]\d{0,4}) ?([smhdw])", text.lower())):
        raise SetupError("Give a time such as 30m, 12h or 7d, or never.")
    return int(span[1]) * _UNIT_SECONDS[span[2]]


def new_secret() -> str:
    return f"tc-{secrets.token_urlsafe(32)}"


def hash_of(secret: str) -> str:
    # The secrets are random, so a slow hash would add nothing.
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


def _token(row: sqlite3.Row) -> Token:
    limits = msgspec.json.decode(row["limits"], type=Limits)
    return Token(row["id"], row["name"], limits, row["expires_at"], row["client"])
