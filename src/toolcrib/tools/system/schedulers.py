"""Each system's scheduler. They touch only the entries that carry toolcrib's mark."""

import csv
import platform
import plistlib
import shlex
from contextlib import suppress
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from typing import Any

from toolcrib.errors import SetupError, ToolError
from toolcrib.guard.machine import Machine, ProgramFailed
from toolcrib.tools.system.services import launchd_domain
from toolcrib.tools.system.timetable import Timetable
from toolcrib.tools.system.windows_tasks import task_definition

_CRON_MARK = " # toolcrib:"
_MOST_LAUNCHD_INTERVALS = 1000


@dataclass(frozen=True)
class Cron:
    machine: Machine

    def others(self) -> list[str]:
        lines = (line.strip() for line in self._lines() if _CRON_MARK not in line)
        return [line for line in lines if line and not line.startswith("#")]

    def has(self, name: str) -> bool:
        return any(line.endswith(_CRON_MARK + name) for line in self._lines())

    def add(self, name: str, timetable: Timetable, script: Path) -> None:
        command = f"/bin/sh {shlex.quote(str(script))}".replace("%", r"\%")
        self._save([*self._without(name), f"{timetable.cron} {command}{_CRON_MARK}{name}"])

    def remove(self, name: str) -> None:
        self._save(self._without(name))

    def _without(self, name: str) -> list[str]:
        return [line for line in self._lines() if not line.endswith(_CRON_MARK + name)]

    def _lines(self) -> list[str]:
        if not self.machine.find("crontab"):
            raise SetupError(
                "cron is missing. Install it: apt install cron, or dnf install cronie."
            )
        try:
            table = self.machine.read(["crontab", "-l"])
        except ProgramFailed as error:
            # Taking any other failure for an empty table would wipe the user's entries.
            if "no crontab for" in str(error):
                return []
            raise
        return table.removesuffix("\n").split("\n") if table else []

    def _save(self, lines: list[str]) -> None:
        self.machine.change(["crontab", "-"], "".join(f"{line}\n" for line in lines))


@dataclass(frozen=True)
class Launchd:
    machine: Machine

    def others(self) -> list[str]:
        files = sorted(self._file("any").parent.glob("*.plist"))
        return [file.stem for file in files if not file.name.startswith("toolcrib.")]

    def has(self, name: str) -> bool:
        return self._file(name).exists()

    def add(self, name: str, timetable: Timetable, script: Path) -> None:
        file = self._file(name)
        job: dict[str, Any] = {"Label": file.stem, "ProgramArguments": ["/bin/sh", str(script)]}
        job["StartCalendarInterval"] = _calendar_intervals(timetable)
        words = ("launchctl", "bootstrap", launchd_domain(), str(file))
        self.machine.check(words)
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(plistlib.dumps(job))
        try:
            self.machine.change(words)
        except ToolError:
            file.unlink()
            raise

    def remove(self, name: str) -> None:
        with suppress(ProgramFailed):  # It was not loaded.
            self.machine.change(["launchctl", "bootout", f"{launchd_domain()}/toolcrib.{name}"])
        self._file(name).unlink()

    def _file(self, name: str) -> Path:
        return Path.home() / "Library" / "LaunchAgents" / f"toolcrib.{name}.plist"


@dataclass(frozen=True)
class TaskScheduler:
    machine: Machine

    def others(self) -> list[str]:
        hidden = ("\\toolcrib\\", "\\Microsoft\\")
        return [name for name in self._names() if not name.startswith(hidden)]

    def has(self, name: str) -> bool:
        return f"\\toolcrib\\{name}" in self._names()

    def add(self, name: str, timetable: Timetable, script: Path) -> None:
        file = script.with_suffix(".xml")
        file.write_bytes(task_definition(timetable, script))
        task = ["/TN", f"\\toolcrib\\{name}", "/XML", str(file)]
        try:
            self.machine.change(["schtasks", "/Create", *task])
        finally:
            file.unlink()

    def remove(self, name: str) -> None:
        self.machine.change(["schtasks", "/Delete", "/TN", f"\\toolcrib\\{name}", "/F"])

    def _names(self) -> list[str]:
        table = self.machine.read(["schtasks", "/Query", "/FO", "CSV", "/NH"]).splitlines()
        return sorted({row[0] for row in csv.reader(table) if row and row[0].startswith("\\")})


def scheduler(machine: Machine) -> Cron | Launchd | TaskScheduler:
    if platform.system() == "Darwin":
        return Launchd(machine)
    return TaskScheduler(machine) if platform.system() == "Windows" else Cron(machine)


def _calendar_intervals(timetable: Timetable) -> list[dict[str, int]]:
    keys = ("Minute", "Hour", "Day", "Month", "Weekday")
    fields = {key: field for key, field in zip(keys, timetable, strict=True) if field}
    intervals = [dict(zip(fields, values, strict=True)) for values in product(*fields.values())]
    if len(intervals) > _MOST_LAUNCHD_INTERVALS:
        raise ToolError("That timetable is too intricate for launchd. Give a simpler one.")
    return intervals
