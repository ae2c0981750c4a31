"""What Task Scheduler and cmd.exe are given for a scheduled command."""

import os
import re
from datetime import date
from itertools import pairwise
from pathlib import Path
from xml.sax.saxutils import escape

from toolcrib.errors import ToolError
from toolcrib.tools.system.timetable import WEEKDAYS, Timetable

_MONTH_NAMES = """
    January February March April May June July August September October November December
"""
_MOST_TRIGGERS = 48
_COMPUTED_VARIABLES = ("DATE", "TIME", "RANDOM", "CD", "ERRORLEVEL")
_TASK = """<?xml version="1.0" encoding="UTF-16"?>
<Task version="1.2" xmlns="http://schemas.microsoft.com/windows/2004/02/mit/task">
<Triggers>{triggers}</Triggers>
<Settings>
<DisallowStartIfOnBatteries>false</DisallowStartIfOnBatteries>
<StopIfGoingOnBatteries>false</StopIfGoingOnBatteries>
</Settings>
<Actions><Exec><Command>"{script}"</Command></Exec></Actions>
</Task>
"""


def task_definition(timetable: Timetable, script: Path) -> bytes:
    """A task that is made with schtasks's flags never starts on battery, and no flag mends that."""
    triggers = [
        f"<CalendarTrigger>{start}{days}</CalendarTrigger>"
        for days in _calendars(timetable)
        for start in _starts(timetable)
    ]
    if len(triggers) > _MOST_TRIGGERS:
        raise ToolError("That timetable is too intricate for Task Scheduler. Give a simpler one.")
    return _TASK.format(triggers="".join(triggers), script=escape(str(script))).encode("utf-16")


def batch_script(command: str, cwd: Path, log: Path) -> str:
    folder, output = (str(path).replace("%", "%%") for path in (cwd, log))
    start = f'@echo off\nchcp 65001 >nul\ncd /d "{folder}" || exit /b\n'
    return f'{start}call :task >"{output}" 2>&1\nexit /b\n:task\n{_as_at_the_prompt(command)}\n'


def _as_at_the_prompt(command: str) -> str:
    """In a script, the %2 of a URL's %20 would be an argument, and %C3% an empty variable."""
    names = "|".join(map(re.escape, (*os.environ, *_COMPUTED_VARIABLES)))
    return re.sub(rf"(?i)(%(?:{names})(?::[^%]*)?%)|%", lambda found: found[1] or "%%", command)


def _starts(timetable: Timetable) -> list[str]:
    hours, minutes = timetable.hours or range(24), timetable.minutes or range(60)
    times = [hour * 60 + minute for hour in hours for minute in minutes]
    starts = [
        f"<StartBoundary>{date.today()}T{time // 60:02}:{time % 60:02}:00</StartBoundary>"
        for time in times
    ]
    gaps = {later - earlier for earlier, later in pairwise(times)}
    if len(gaps) != 1:
        return starts
    span = times[-1] - times[0] + 1
    repetition = f"<Interval>PT{gaps.pop()}M</Interval><Duration>PT{span}M</Duration>"
    return [f"<Repetition>{repetition}</Repetition>{starts[0]}"]


def _calendars(timetable: Timetable) -> list[str]:
    """As in cron, a day of the month and a weekday each suffice."""
    days, months, weekdays = timetable[2:]
    if weekdays and months:
        raise ToolError("For Task Scheduler, give weekdays or months, but not both.")
    calendars = []
    if weekdays:
        names = "".join(f"<{WEEKDAYS[day].title()}/>" for day in weekdays)
        weekly = f"<DaysOfWeek>{names}</DaysOfWeek><WeeksInterval>1</WeeksInterval>"
        calendars.append(f"<ScheduleByWeek>{weekly}</ScheduleByWeek>")
    if days or months:
        numbers = "".join(f"<Day>{day}</Day>" for day in days or range(1, 32))
        names = "".join(f"<{_MONTH_NAMES.split()[each - 1]}/>" for each in months or range(1, 13))
        monthly = f"<DaysOfMonth>{numbers}</DaysOfMonth><Months>{names}</Months>"
        calendars.append(f"<ScheduleByMonth>{monthly}</ScheduleByMonth>")
    return calendars or ["<ScheduleByDay><DaysInterval>1</DaysInterval></ScheduleByDay>"]
