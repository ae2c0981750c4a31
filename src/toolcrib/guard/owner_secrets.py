"""The owner's named secrets, wherever they are kept, and the hosts that each may be sent to."""

import logging
import os
import stat
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from toolcrib.errors import SetupError, ToolError
from toolcrib.guard import env_files
from toolcrib.guard.grants import Grant, Grants
from toolcrib.guard.policy import Kind, Need
from toolcrib.guard.secrets import passwords_in
from toolcrib.guard.server_token import saved_token
from toolcrib.guard.vault import Saved, Vault
from toolcrib.settings import Settings
from toolcrib.text.wording import listed

logger = logging.getLogger(__name__)

# A search masks thousands of files in a row, and need not look for new secrets before each.
_RECHECK_SECONDS = 0.001


@dataclass(frozen=True)
class Secret:
    name: str
    saved: Saved
    env_file: Path | None = None

    @property
    def key(self) -> str:
        """What hosts are bound to. Two projects' `API_KEY` are two secrets."""
        return f"{self.name} in {self.env_file}" if self.env_file else self.name

    @property
    def place(self) -> str:
        return str(self.env_file or ("keyring" if self.saved.account else "owner-only file"))


def secrets_in(settings: Settings) -> list[str]:
    passwords = [password for url in settings.databases for password in passwords_in(url)]
    return [settings.token, saved_token(settings), settings.model_api_key, *passwords]


class OwnerSecrets:
    def __init__(self, settings: Settings, grants: Grants) -> None:
        self.vault = Vault(settings.home)
        self._grants = grants
        self._roots = settings.roots
        self._own_env_file = settings.home / ".env"
        self._env_paths = [self._own_env_file, *(Path(root, ".env") for root in settings.roots)]
        self._seen_in_env: frozenset[tuple[Path | None, str]] = frozenset()
        self._checked_at = float("-inf")
        self._masked: tuple[object, tuple[str, ...]] = (None, ())

    def all(self) -> dict[str, Secret]:
        """Later ones win, so a workspace can't replace a saved secret."""
        secrets = [*self._from_files(self._env_files()[::-1]), *self._saved()]
        return {secret.name: secret for secret in secrets}

    def find(self, name: str) -> Secret:
        """Only by its whole name: a near match could be another service's key."""
        known = self.all()
        if secret := known.get(env_files.secret_name(name)):
            return secret
        others = f" There are: {listed(sorted(known), 20)}." if known else ""
        raise ToolError(
            f"There is no secret {name[:100]!r}.{others} The owner adds one with "
            "`toolcrib secret set NAME --host HOST`."
        )

    def hosts(self, secret: Secret) -> list[str]:
        """Those that the owner named, and those that the owner answered "always" for."""
        approved = [grant.scope.removeprefix(_scope(secret, "")) for grant in self._always(secret)]
        return [*self.vault.read().hosts.get(secret.key, ()), *approved]

    def bind(self, secret: Secret, hosts: list[str]) -> None:
        self.vault.bind(secret.key, hosts)
        self._revoke(secret)

    def remove(self, secret: Secret) -> None:
        self._revoke(secret)
        self.vault.remove(secret.key)

    def first_use(self, secret: Secret, host: str, request: str) -> Need:
        summary = f"Send the secret {secret.key} to {host}, which it is not bound to yet"
        return Need(Kind.CREDENTIAL, _scope(secret, host), summary, request)

    def take_stock(self) -> None:
        """Before any call: report a damaged vault, and see each `.env` before it can be deleted."""
        self.vault.read()
        self._note_env_values()

    def to_mask(self) -> tuple[str, ...]:
        """Every value to keep from models. The keyring is opened only if it holds one."""
        if time.monotonic() - self._checked_at > _RECHECK_SECONDS:
            revealed = [path for path in self._env_paths if self._is_revealed(path)]
            version = (revealed, [_version(path) for path in (self.vault.path, *self._env_paths)])
            if version != self._masked[0]:
                self._note_env_values()
                hidden = [value for path, value in self._seen_in_env if path not in revealed]
                self._masked = (version, (*self._saved_values(), *hidden))
            self._checked_at = time.monotonic()
        return self._masked[1]

    def _saved(self) -> list[Secret]:
        return [Secret(name, saved) for name, saved in self.vault.read().saved.items()]

    def _saved_values(self) -> list[str]:
        values = []
        for secret in self._saved():
            try:
                values.append(secret.saved.reveal())
            except SetupError as error:
                logger.warning("The secret %s can't be masked in files. %s", secret.name, error)
        return values

    def _note_env_values(self) -> None:
        """Values stay noted, or deleting the file would unmask their copies in other files."""
        for secret in self._from_files(self._env_files()):
            value = secret.saved.value
            is_own = secret.env_file == self._own_env_file
            parts = (
                [value, *passwords_in(value)]
                if is_own
                else env_files.secret_parts(secret.name, value)
            )
            self._seen_in_env |= {(secret.env_file, part) for part in parts}

    def _from_files(self, files: list[Path]) -> Iterator[Secret]:
        for path in files:
            for name, value in env_files.read_env(path):
                yield Secret(name, Saved(value=value), path)

    def _env_files(self) -> list[Path]:
        return [path for path in self._env_paths if self._is_readable(path)]

    def _is_readable(self, path: Path) -> bool:
        try:
            status = os.stat(path)
        except OSError:
            return False
        # A pipe would block for ever, and a planted link could offer any file as secrets.
        if not stat.S_ISREG(status.st_mode) or status.st_size > env_files.MAX_BYTES:
            return False
        if path == self._own_env_file or not path.is_symlink():
            return True
        return any(path.resolve().is_relative_to(root) for root in self._roots)

    def _is_revealed(self, path: Path) -> bool:
        if path == self._own_env_file or not os.path.exists(path):
            return False
        return self._grants.cover(Kind.CREDENTIAL, os.path.realpath(path))

    def _always(self, secret: Secret) -> list[Grant]:
        grants = (grant for grant in self._grants.all() if grant.kind is Kind.CREDENTIAL)
        return [grant for grant in grants if grant.scope.startswith(_scope(secret, ""))]

    def _revoke(self, secret: Secret) -> None:
        for grant in self._always(secret):
            self._grants.revoke(grant.id)


def _scope(secret: Secret, host: str) -> str:
    return f"sending {secret.key} to {host}"


def _version(path: Path) -> tuple[int, ...]:
    with suppress(OSError):
        status = os.stat(path)
        return status.st_ino, status.st_size, status.st_mtime_ns
    return ()
