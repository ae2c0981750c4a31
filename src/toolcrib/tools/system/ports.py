"""Ports, and who holds them."""

from contextlib import suppress
from typing import Any, Literal

from toolcrib.core.context import Context
from toolcrib.core.results import Result
from toolcrib.core.tool import Effect, tool
from toolcrib.errors import ToolError
from toolcrib.tools.system.waiting import comes_true, patience

_LOOPBACK = {"localhost": ("127.0.0.1", "::1"), "127.0.0.1": ("127.0.0.1",), "::1": ("::1",)}
_CONNECT_SECONDS = 1


@tool(
    Effect.READS,
    keywords="listening open in use netstat lsof sockets tcp udp connections free busy",
    examples=[("What is using port 8080?", {"port": 8080})],
    verbatim=True,
)
def port_list(context: Context, port: int | None = None, *, connections: bool = False) -> Result:
    """List the listening ports, and the process that holds each.

    Args:
        port: Only this one.
        connections: Also those that are connected.
    """
    context.files.conversation.read_private_data = True
    sockets, is_whole = _sockets()
    rows = [
        _row(each, pid)
        for each, pid in sockets
        if each.laddr and port in (None, each.laddr.port) and (connections or _listens(each))
    ]
    rows.sort(key=lambda row: (row["port"], row["protocol"], row["address"]))
    nothing = "Nothing is listening" + f" on port {port}" * (port is not None) + "."
    lines = list(dict.fromkeys(map(_line, rows))) or [nothing]
    lines += ["[Other users' ports are hidden on this system.]"] * (not is_whole)
    return Result("\n".join(lines), {"ports": rows})


@tool(
    Effect.READS,
    keywords="until server up ready listening accepts connections free closed",
    examples=[("Wait until port 3000 is up", {"port": 3000})],
    verbatim=True,
)
def port_wait(
    context: Context,
    port: int,
    timeout: float = 25,
    *,
    state: Literal["open", "closed"] = "open",
    host: str = "localhost",
) -> Result:
    """Wait until a TCP port accepts connections.

    Args:
        port: Its number.
        timeout: Seconds, at most 25 a call.
        state: closed waits for it to be given up.
        host: Another host is asked first, as fetching from it would be.
    """
    if not 0 < port < 65536:
        raise ToolError("A port is from 1 to 65535.")
    seconds = patience(context, timeout)
    addresses = _LOOPBACK.get(host.strip().lower()) or _other_host(context, host.strip(), port)

    def has_state() -> bool:
        return any(_accepts(each, port) for each in addresses) == (state == "open")

    if comes_true(has_state, seconds):
        return Result(f"Port {port} is {state}.", {"open": state == "open"})
    return Result(
        f"Port {port} is not {state} after {seconds:g} s.", {"open": state != "open"}, False
    )


def _other_host(context: Context, host: str, port: int) -> list[str]:
    from toolcrib.guard.web_urls import parse_url

    if any(mark in host for mark in "/@?# "):
        raise ToolError("host is only a name or an address, such as example.org.")
    address = f"http://{f'[{host}]' if ':' in host else host}:{port}/"
    context.web.admit(address)
    return context.web.reachable_addresses(parse_url(address))


def _accepts(address: str, port: int) -> bool:
    import socket

    try:
        with socket.create_connection((address, port), _CONNECT_SECONDS) as connection:
            # With nothing listening, the system can pick this very port and connect it to itself.
            return bool(connection.getsockname() != connection.getpeername())
    except OSError:
        return False


def _sockets() -> tuple[list[tuple[Any, int | None]], bool]:
    import psutil

    with suppress(psutil.AccessDenied):
        return [(each, each.pid) for each in psutil.net_connections()], True
    # macOS gives the whole table to root only.
    processes = psutil.process_iter(["net_connections"], ad_value=())
    return [(each, p.pid) for p in processes for each in p.info["net_connections"]], False


def _listens(socket: Any) -> bool:
    return bool(socket.status == "LISTEN" or (socket.status == "NONE" and not socket.raddr))


def _row(socket: Any, pid: int | None) -> dict[str, Any]:
    from toolcrib.guard.desktop.windows import program_of

    return {
        "port": socket.laddr.port,
        "protocol": "udp" if socket.status == "NONE" else "tcp",
        "address": socket.laddr.ip,
        "peer": f"{socket.raddr.ip}:{socket.raddr.port}" if socket.raddr else None,
        "pid": pid,
        "process": program_of(pid),
    }


def _line(row: dict[str, Any]) -> str:
    holder = f"{row['process']} (process {row['pid']})" if row["pid"] else "another user's process"
    peer = f" to {row['peer']}" if row["peer"] else ""
    return f"{row['port']}/{row['protocol']} on {row['address']}{peer}: {holder}"
