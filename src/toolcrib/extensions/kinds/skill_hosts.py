"""The hosts that a skill may reach, and the private addresses that their names may lead to."""

from contextlib import suppress
from dataclasses import dataclass
from ipaddress import IPv4Network, ip_address
from pathlib import Path

from toolcrib.core.context import Context
from toolcrib.errors import ToolError
from toolcrib.extensions.records import Extension
from toolcrib.guard import addresses
from toolcrib.guard.policy import Kind, Need
from toolcrib.guard.web_urls import host_and_port, is_among, parse_or_none, parse_url, port_of
from toolcrib.store.disk import replacing

_MOST_ASKED_HOSTS = 100
_PRIVATE_IPV4 = """
    0.0.0.0/8 10.0.0.0/8 100.64.0.0/10 127.0.0.0/8 169.254.0.0/16 172.16.0.0/12 192.0.0.0/24
    192.168.0.0/16 198.18.0.0/15 224.0.0.0/3
"""
_PRIVATE_IPV6 = ("::", "::1")  # Deno takes no IPv6 ranges.


@dataclass(frozen=True)
class Reach:
    hosts: list[str]
    private: dict[str, list[str]]
    """The private addresses of those hosts that the owner knows to have any."""

    def barred(self) -> list[str]:
        """The other private addresses. Deno checks them as it connects, after its own lookup."""
        known = {ip_address(each) for found in self.private.values() for each in found}
        ranges = [IPv4Network(each) for each in _PRIVATE_IPV4.split()]
        for hole in (IPv4Network(each) for each in known if each.version == 4):
            ranges = [
                part
                for whole in ranges
                for part in (whole.address_exclude(hole) if hole.subnet_of(whole) else [whole])
            ]
        singles = (f"[{each}]" for each in _PRIVATE_IPV6 if ip_address(each) not in known)
        return [*map(str, ranges), *singles]


class Hosts:
    """Deno must be told its hosts as it starts, so those that were ever asked about are noted."""

    def __init__(self, context: Context, extension: Extension) -> None:
        self._permit, self._extension = context.files.permit, extension
        self._file: Path = extension.files(context.settings.home) / ".asked-hosts"
        self._asked: list[str] = []
        with suppress(FileNotFoundError):
            self._asked = self._file.read_text(encoding="utf-8").split()
        approved = (host for host in self._asked if self._permit.has(self._need(host)))
        hosts = [*extension.hosts, *approved]
        private = {host: found for host in hosts if (found := self._private_addresses(host))}
        self.reach = Reach(hosts, private)

    def require(self, address: str) -> None:
        url = parse_or_none(address)
        if url is None or "," in url.host or "*" in url.host or is_among(url, self.reach.hosts):
            return
        host = host_and_port(url)
        if host not in self._asked:
            self._asked = [*self._asked[-_MOST_ASKED_HOSTS:], host]
            with replacing(self._file) as stream:
                stream.write("\n".join(self._asked).encode())
        self._permit.require(self._need(host))

    def _private_addresses(self, host: str) -> list[str]:
        """Asks first, unless the name itself shows where it leads."""
        url, found = parse_url(host), []
        with suppress(ToolError):
            found = addresses.resolve(url.raw_host.decode(), port_of(url))
        private = sorted(each for each in found if not addresses.is_public(each))
        if private and url.host != "localhost" and url.host not in private:
            where = f"{host} at {', '.join(private)}"
            summary = f"Let the skill {self._extension.name} reach {where}"
            summary += ", on this machine or its network"
            self._permit.require(Need(Kind.RULE, self._extension.scope(where), summary))
        return private

    def _need(self, host: str) -> Need:
        return Need(
            Kind.RULE,
            self._extension.scope(f"reaching {host}"),
            f"Let the skill {self._extension.name} reach {host} and send it anything",
            "The call starts anew, so whatever the skill did before this is done again.",
        )
