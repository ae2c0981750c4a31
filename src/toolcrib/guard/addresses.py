"""Tells the public internet from this machine and its network."""

import socket
from ipaddress import IPv4Address, IPv6Address, IPv6Network, ip_address

from toolcrib.errors import ToolError

_NAT64 = IPv6Network("64:ff9b::/96")

VIA = "1.1 toolcrib"
"""The Via header of what tools send to private addresses. The console refuses such requests."""


def resolve(host: str, port: int) -> list[str]:
    try:
        found = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)
    except (OSError, UnicodeError):
        raise ToolError(f"Can't find the host {host}. Check the address and the network.") from None
    return list(dict.fromkeys(str(entry[4][0]) for entry in found))


def is_public(address: str) -> bool:
    ip = ip_address(address)
    if isinstance(ip, IPv6Address):
        # These forms carry an IPv4 address, and that is where the packets end up.
        translated = IPv4Address(ip.packed[-4:]) if ip in _NAT64 else None
        ip = ip.ipv4_mapped or ip.sixtofour or translated or ip
    is_site_local = isinstance(ip, IPv6Address) and ip.is_site_local
    return ip.is_global and not (ip.is_multicast or ip.is_reserved or is_site_local)
