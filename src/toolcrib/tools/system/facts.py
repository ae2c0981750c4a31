"""Facts about this machine, in groups that are read only when wanted."""

import getpass
import platform
import re
import socket
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any

import psutil

from toolcrib.core.context import Context
from toolcrib.errors import ToolError
from toolcrib.text.wording import byte_size
from toolcrib.values import parse_json

Facts = Iterator[tuple[str, object]]

_MONITOR = "librehardwaremonitor"
_CPU_SAMPLE_SECONDS = 0.1


class Bytes(int):
    """A number for programs, and a size for readers."""

    def __str__(self) -> str:
        return byte_size(self)


def _os(_: Context) -> Facts:
    name = platform.platform(terse=True)
    with suppress(OSError):
        name = platform.freedesktop_os_release()["PRETTY_NAME"]
    yield from {"name": name, "kernel": platform.release(), "arch": platform.machine()}.items()
    yield from {"hostname": socket.gethostname(), "username": getpass.getuser()}.items()
    yield "uptime", str(timedelta(seconds=round(time.time() - psutil.boot_time())))
    yield "time", datetime.now().astimezone().isoformat(" ", "seconds")


def _cpu(context: Context) -> Facts:
    yield "model", _cpu_model(context) or platform.processor() or platform.machine()
    yield from {"cores": psutil.cpu_count(logical=False), "threads": psutil.cpu_count()}.items()
    yield "used_percent", psutil.cpu_percent(_CPU_SAMPLE_SECONDS)


def _cpu_model(context: Context) -> str:
    from toolcrib.guard.machine import Machine
    from toolcrib.tools.system.registry import values_in

    if platform.system() == "Darwin":
        words = ["sysctl", "-n", "machdep.cpu.brand_string"]
        return Machine(context.settings, context.files).read(words).strip()
    if platform.system() == "Windows":
        values = values_in(r"HKLM\HARDWARE\DESCRIPTION\System\CentralProcessor\0")
        return str(values["ProcessorNameString"][0]).strip()
    found = re.search(r"^model name\s*: (.*)", Path("/proc/cpuinfo").read_text(), re.MULTILINE)
    return found[1] if found else ""


def _memory(_: Context) -> Facts:
    memory = psutil.virtual_memory()
    yield from {"total": Bytes(memory.total), "free": Bytes(memory.available)}.items()
    yield "used_percent", memory.percent
    with suppress(RuntimeError):  # Windows with its performance counters off.
        yield "swap_used", Bytes(psutil.swap_memory().used)


def _disk(context: Context) -> Facts:
    drives = [each for each in psutil.disk_partitions() if each.fstype != "squashfs"]
    places = {each.mountpoint: each.mountpoint for each in drives}
    for name, place in {"workspace": context.settings.roots[0], **places}.items():
        with suppress(OSError):  # A drive with nothing in it.
            usage = psutil.disk_usage(place)
            yield from {
                f"{name}.total": Bytes(usage.total),
                f"{name}.free": Bytes(usage.free),
            }.items()
            yield f"{name}.used_percent", usage.percent


def _network(_: Context) -> Facts:
    for name, addresses in psutil.net_if_addrs().items():
        kinds = (socket.AF_INET, socket.AF_INET6)
        if found := [each.address for each in addresses if each.family in kinds]:
            yield f"{name}.address", ", ".join(found)


def _battery(_: Context) -> Facts:
    with suppress(OSError):
        if battery := psutil.sensors_battery():
            yield from {"percent": round(battery.percent), "plugged": battery.power_plugged}.items()


def _sensors(context: Context) -> Facts:
    for kind, reader, unit in (("temperature", "temperatures", "°C"), ("fan", "fans", "RPM")):
        # Only Linux and FreeBSD have these.
        for chip, readings in getattr(psutil, f"sensors_{reader}", dict)().items():
            part = _part(chip)
            for number, each in enumerate(readings, 1):
                yield f"{part}{chip}.{kind}.{each.label or number}", f"{each.current:g} {unit}"
    if address := context.web.service_address(_MONITOR):
        page = context.web.for_service(_MONITOR).get(
            address.removesuffix("/data.json") + "/data.json"
        )
        try:
            for computer in parse_json(page.body)["Children"]:
                yield from _monitored(computer["Children"], "")
        except (ValueError, KeyError, TypeError):
            raise ToolError(f"{address} did not answer as LibreHardwareMonitor does.") from None


def _monitored(nodes: list[Any], above: str) -> Facts:
    for node in nodes:
        name = f"{above}{node['Text']}"
        if node["Children"]:
            yield from _monitored(node["Children"], f"{name}.")
        else:
            yield _part(node.get("SensorId", "")) + name, node["Value"]


def _part(source: str) -> str:
    """Chips go by their makers' names, but people ask about the CPU or the GPU."""
    if re.search("gpu|nouveau|radeon", source):
        return "gpu."
    return "cpu." if re.search("cpu|coretemp|k10temp", source) else ""


GROUPS: dict[str, Callable[[Context], Facts]] = {
    "os": _os,
    "cpu": _cpu,
    "memory": _memory,
    "disk": _disk,
    "battery": _battery,
    "network": _network,
    "sensors": _sensors,
}
