"""A day or an instant, and calendar arithmetic on it."""

import re
import zoneinfo
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta, tzinfo
from typing import Any

from dateutil import parser, tz
from dateutil.relativedelta import relativedelta

from toolcrib.errors import ToolError
from toolcrib.text.wording import counted, did_you_mean

_DAYS_FROM_TODAY = {"today": 0, "tomorrow": 1, "yesterday": -1}
_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_UNITS = ("year", "month", "week", "day", "hour", "minute", "second")
_STEP = re.compile(
    rf"([-+]?) ?(\d+(?:\.\d+)?) ?((?:business|working|work|week) ?day|{'|'.join(_UNITS)})s?\b"
)


def zone_named(name: str) -> tzinfo:
    """By its full name or its city."""
    zones = sorted(zoneinfo.available_timezones())
    wanted = name.strip().replace(" ", "_").lower()
    found = [zone for zone in zones if wanted in (zone.lower(), zone.lower().rpartition("/")[2])]
    if not found:
        hint = did_you_mean(name, zones) or " Name one like America/New_York."
        raise ToolError(f"{name} is not a time zone.{hint}")
    return zoneinfo.ZoneInfo(min(found, key=len))


@dataclass(frozen=True)
class Moment:
    at: datetime
    has_time: bool

    @classmethod
    def parse(cls, text: str, answer_zone: tzinfo | None) -> "Moment":
        text, local = text.strip(), tz.tzlocal()
        now = datetime.now(answer_zone or local).replace(microsecond=0)
        if text.lower() in ("", "now"):
            return cls(now, has_time=True)
        days = _DAYS_FROM_TODAY.get(text.lower())
        if near := re.fullmatch(rf"(next|last) ({'|'.join(_WEEKDAYS)})", text.lower()):
            direction = 1 if near[1] == "next" else -1
            days = (direction * (_WEEKDAYS.index(near[2]) - now.weekday()) % 7 or 7) * direction
        if days is not None:
            return cls(datetime.combine(now + timedelta(days), time(), now.tzinfo), has_time=False)
        zone: tzinfo = local
        if named := re.search(r" ([A-Za-z]+/[A-Za-z_/-]+)$", text):
            text, zone = text[: named.start()], zone_named(named[1])
        at, has_time = _parsed(text, now.date())
        at = at if at.tzinfo else at.replace(tzinfo=zone)
        if has_time and not tz.datetime_exists(at):
            raise ToolError(f"{text} does not exist there: the clocks skip it.")
        return cls(at, has_time)

    @property
    def iso(self) -> str:
        return self.at.isoformat() if self.has_time else self.at.date().isoformat()

    def __str__(self) -> str:
        day = f"{self.at:%A} {self.at.date()}"
        return f"{day} {self.at:%H:%M:%S %Z (UTC%z)}" if self.has_time else day

    def in_zone(self, zone: tzinfo) -> "Moment":
        return Moment(self.at.astimezone(zone), has_time=True) if self.has_time else self

    def plus(self, amount: str) -> "Moment":
        text = amount.lower()
        if not _STEP.search(text) or re.sub(r"and|ago|[\s,]", "", _STEP.sub("", text)):
            raise ToolError(f"add is like 3 days, or -1 year 2 months. Units: {', '.join(_UNITS)}.")
        moment, direction = self, -1 if "ago" in text else 1
        for sign, number, unit in _STEP.findall(text):
            direction = int(sign + "1") if sign else direction
            try:
                moment = moment._step(direction * float(number), unit)
            except ValueError:
                raise OverflowError from None
        return moment

    def until(self, end: "Moment") -> tuple[str, dict[str, Any]]:
        first, last = self.at, end.at.astimezone(self.at.tzinfo)
        has_time = self.has_time and end.has_time
        if not has_time:
            first, last = (datetime.combine(each.at, time(), UTC) for each in (self, end))
        seconds = (last.astimezone(UTC) - first.astimezone(UTC)).total_seconds()
        days, span = (last.date() - first.date()).days, relativedelta(last, first)
        business = _weekdays_before(last.date() + timedelta(1)) - _weekdays_before(
            first.date() + timedelta(1)
        )
        sizes = {unit: getattr(span, unit + "s") for unit in _UNITS if unit != "week"}
        parts = ", ".join(counted(size, unit) for unit, size in sizes.items() if size)
        total = f"{seconds / 3600:,.10g} hours" if has_time else counted(days, "day")
        details = [parts] * (parts not in ("", total)) + [counted(business, "business day")]
        ends = [str(each if has_time else Moment(each.at, False)) for each in (self, end)]
        text = f"{total} from {ends[0]} to {ends[1]} ({'; '.join(details)})"
        return text, {"days": days, "seconds": seconds, "business_days": business}

    def _step(self, count: float, unit: str) -> "Moment":
        step: Any = {unit + "s": count}
        if unit in ("hour", "minute", "second"):
            # Hours are time that passes, which on the day that clocks change the clock is not.
            later = self.at.astimezone(UTC) + timedelta(**step)
            return Moment(later.astimezone(self.at.tzinfo), has_time=True)
        if not count.is_integer():
            raise ToolError(f"Give whole {unit}s, and the rest in a smaller unit.")
        if unit in _UNITS:
            return Moment(tz.resolve_imaginary(self.at + relativedelta(**step)), self.has_time)
        day = self.at.date()
        index = _weekdays_before(day + timedelta(count > 0)) + int(count) - (count > 0)
        day = date.fromordinal(index // 5 * 7 + index % 5 + 1) if count else day
        return Moment(datetime.combine(day, self.at.timetz()), self.has_time)


def _weekdays_before(day: date) -> int:
    weeks, days = divmod(day.toordinal() - 1, 7)  # The first day of year 1 was a Monday.
    return weeks * 5 + min(days, 5)


def _parsed(text: str, today: date) -> tuple[datetime, bool]:
    """Also whether the text gives a time of day."""
    numeric = re.search(r"(?<![\d:./-])(\d\d?)[-/.](\d\d?)(?![\d:])", text)
    if numeric and int(numeric[1]) != int(numeric[2]) and max(map(int, numeric.groups())) <= 12:
        raise ToolError(f"{text} could have the day or the month first. Write it as YYYY-MM-DD.")
    if re.search(r"(?i)(UTC|GMT) ?[-+]", text):  # dateutil would turn the sign round.
        text = re.sub(r"(?i)(UTC|GMT) ?", "", text)
    has_day = re.search(r"(?i)\d{4}|\d[-/.]\d|\d\w* [a-z]{3}|[a-z]{3} \d", text)
    default = datetime.combine(today.replace(day=1) if has_day else today, time())
    try:
        at = parser.parse(text, default=default, tzinfos=_offset)
    except ValueError:
        raise ToolError(f"{text} is not a date. Write it as YYYY-MM-DD or 14 March 2026.") from None
    return at, bool(re.search(r"(?i)\d:\d|\d ?[ap]\.?m|\dT\d", text))


def _offset(name: str | None, seconds: int | None) -> tzinfo | None:
    if name and seconds is None:
        raise ToolError(f"{name} can mean several zones. Name one like America/New_York.")
    if seconds and abs(seconds) >= 86_400:
        raise ValueError("no zone is a day away")
    return None if seconds is None else tz.tzoffset(name, seconds)
