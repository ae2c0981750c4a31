"""The databases that the owner has named. Tools know them by name alone."""

import ipaddress
import ssl
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import parse_qsl, unquote, urlsplit

from toolcrib.errors import SetupError
from toolcrib.guard.databases.answers import Connection
from toolcrib.guard.secrets import MASK, Redactor
from toolcrib.settings import Settings


@dataclass(frozen=True)
class Address:
    host: str
    port: int | None
    user: str
    password: str = field(repr=False)
    database: str
    options: dict[str, str] = field(repr=False)

    def tls(self) -> ssl.SSLContext | None:
        """Verified, unless the server is on this machine or the URL's sslmode says otherwise."""
        mode = self.options.get("sslmode", "disable" if self._is_local() else "verify-full")
        if mode == "disable":
            return None
        context = ssl.create_default_context(cafile=self.options.get("sslrootcert"))
        context.check_hostname = mode not in ("require", "verify-ca")
        if mode == "require":
            context.verify_mode = ssl.CERT_NONE
        return context

    def _is_local(self) -> bool:
        try:
            return ipaddress.ip_address(self.host).is_loopback
        except ValueError:
            return self.host == "localhost"


def database_urls(settings: Settings) -> dict[str, str]:
    pairs = [entry.partition("=") for entry in settings.databases]
    if any(not url or ":" in name for name, _, url in pairs):
        raise SetupError("Each entry of the setting databases must be NAME=URL.")
    return {name.strip().casefold(): url.strip() for name, _, url in pairs}


def connect(name: str, settings: Settings, redactor: Redactor) -> Connection:
    url, seconds = database_urls(settings)[name.casefold()], settings.query_timeout
    scheme = url.partition(":")[0].partition("+")[0].lower()
    if scheme == "sqlite":
        from toolcrib.guard.databases.sqlite import Sqlite

        path = Path(unquote(url.partition(":///")[2])).expanduser()
        return Sqlite(Path(settings.roots[0], path), seconds)
    if scheme in ("postgres", "postgresql"):
        from toolcrib.guard.databases.postgres import Postgres as Server
    elif scheme in ("mysql", "mariadb"):
        from toolcrib.guard.databases.mysql import Mysql as Server  # type: ignore[assignment]
    else:
        raise SetupError(f"The URL of {name} must start with sqlite, postgresql or mysql.")
    address = _address(name, url)
    redactor.add(address.password)
    try:
        return Server(address, seconds)
    except Exception as error:  # Each driver has its own types, beside those of sockets and TLS.
        reason = str(error.__cause__ or error)
        reason = reason.replace(address.password, MASK) if address.password else reason
        raise SetupError(f"Could not connect to the database {name}: {reason}") from None


def _address(name: str, url: str) -> Address:
    try:
        parts = urlsplit(url)
        port = parts.port
        # With an unescaped / ? or # in a password, part of it would be taken for the host.
        if "@" in parts.path + parts.query + parts.fragment:
            raise ValueError
    except ValueError:
        raise SetupError(
            f"The URL of {name} is not valid. In passwords, write / ? # as %2F %3F %23."
        ) from None
    options = dict(parse_qsl(parts.query))
    return Address(
        parts.hostname or "localhost",
        port,
        unquote(parts.username or options.get("user", "")),
        unquote(parts.password or "") or options.get("password", ""),
        unquote(parts.path.removeprefix("/")),
        options,
    )
