"""Saved secrets: values in the OS keyring, or in an owner-only file where there is none."""

import json
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from pathlib import Path

import msgspec

from toolcrib.errors import SetupError
from toolcrib.store.disk import replacing

_SERVICE = "toolcrib"


@dataclass(frozen=True)
class Saved:
    account: str = ""
    """Its name in the keyring, which differs between state folders."""
    value: str = field(default="", repr=False)
    """Only where there is no keyring."""

    def reveal(self) -> str:
        if not self.account:
            return self.value
        import keyring

        with _keyring_errors():
            value = keyring.get_password(_SERVICE, self.account)
        if value is None:
            raise SetupError("The keyring no longer holds it. The owner can set it again.")
        return value


@dataclass(frozen=True)
class Contents:
    saved: dict[str, Saved] = field(default_factory=dict)
    hosts: dict[str, list[str]] = field(default_factory=dict)
    """Where each secret may be sent, including those that live in `.env` files."""


class Vault:
    def __init__(self, home: Path) -> None:
        self.path = home / "secrets.json"

    def read(self) -> Contents:
        try:
            return msgspec.convert(json.loads(self.path.read_bytes()), Contents)
        except FileNotFoundError:
            return Contents()
        except ValueError as error:
            raise SetupError(f"{self.path} is damaged ({error}). Repair or delete it.") from None

    def save(self, name: str, value: str, *, in_file: bool = False) -> Saved:
        with self._editing() as contents:
            old = contents.saved.get(name)
            if in_file or not _has_keyring():
                new = Saved(value=value)
            else:
                new = _put_in_keyring(name, value)
            contents.saved[name] = new
        _drop_from_keyring(old)
        return new

    def bind(self, key: str, hosts: list[str]) -> None:
        with self._editing() as contents:
            contents.hosts[key] = hosts

    def remove(self, key: str) -> None:
        with self._editing() as contents:
            old = contents.saved.pop(key, None)
            contents.hosts.pop(key, None)
        _drop_from_keyring(old)

    @contextmanager
    def _editing(self) -> Iterator[Contents]:
        from filelock import FileLock

        self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with FileLock(self.path.with_suffix(".lock")):
            contents = self.read()
            yield contents
            if self.path.exists():
                self.path.chmod(0o600)
            with replacing(self.path, 0o600) as stream:
                stream.write(json.dumps(asdict(contents), indent=2).encode())


def _has_keyring() -> bool:
    import keyring

    with _keyring_errors():
        # The stand-ins for "none found" and "turned off" rank below 1, as do plain-text stores.
        return bool(keyring.get_keyring().priority >= 1)


def _put_in_keyring(name: str, value: str) -> Saved:
    import keyring

    account = f"{name}-{secrets.token_hex(4)}"
    with _keyring_errors(" `toolcrib secret set --file` does without it."):
        keyring.set_password(_SERVICE, account, value)
    return Saved(account=account)


def _drop_from_keyring(saved: Saved | None) -> None:
    if saved and saved.account:
        import keyring

        with _keyring_errors(f" Its entry {saved.account} is no longer used, but is still there."):
            if keyring.get_password(_SERVICE, saved.account) is not None:
                keyring.delete_password(_SERVICE, saved.account)


@contextmanager
def _keyring_errors(advice: str = "") -> Iterator[None]:
    try:
        yield
    except Exception as error:  # Each back end lets its own platform's errors through.
        cause = str(error).rstrip(".") or type(error).__name__
        raise SetupError(f"The keyring can't be used: {cause}.{advice}") from None
