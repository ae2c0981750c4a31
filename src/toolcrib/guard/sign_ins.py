"""OAuth sign-ins that wait for the owner.

Anyone can start one, so none is ever put to the owner as a question. The owner reads a code off
their own browser and types it at their own terminal.
"""

import secrets
import time
from dataclasses import dataclass

import msgspec

from toolcrib.errors import ToolError
from toolcrib.guard.tokens import Limits
from toolcrib.store.database import Database

WAIT_SECONDS = 600
_LETTERS = "BCDFGHJKLMNPQRSTVWXZ"


@dataclass(frozen=True)
class Consent:
    limits: Limits
    seconds: float | None


class SignIns:
    def __init__(self, database: Database) -> None:
        self._database = database

    def start(self, description: str) -> str:
        code = "".join(secrets.choice(_LETTERS) for _ in range(8))
        self._database.run("DELETE FROM sign_ins WHERE at < ?", (time.time() - WAIT_SECONDS,))
        sql = "INSERT INTO sign_ins (code, at, description) VALUES (?, ?, ?)"
        self._database.run(sql, (code, time.time(), description))
        return code

    def allow(self, code: str, consent: Consent) -> str:
        """Returns who was let in."""
        description = self._database.value(
            "UPDATE sign_ins SET consent = ? WHERE code = ? AND at > ? RETURNING description",
            (msgspec.json.encode(consent), code.upper(), time.time() - WAIT_SECONDS),
        )
        if description is None:
            raise ToolError(f"No sign-in is waiting with the code {code}. Start it again.")
        return str(description)

    def take_consent(self, code: str) -> Consent | None:
        sql = "DELETE FROM sign_ins WHERE code = ? AND consent IS NOT NULL RETURNING consent"
        consent = self._database.value(sql, (code,))
        return msgspec.json.decode(consent, type=Consent) if consent else None
