"""Dates, times and time zones."""

from toolcrib.core.context import Context
from toolcrib.core.results import Result
from toolcrib.core.tool import Effect, tool
from toolcrib.errors import ToolError


@tool(
    Effect.READS,
    keywords="today now current time clock weekday day days between until ago add weeks months "
    "time zone calendar age deadline",
    examples=[
        ("What date is 90 days after 2026-03-01?", {"date": "2026-03-01", "add": "90 days"}),
        ("How many days until 25 December 2030?", {"until": "2030-12-25"}),
    ],
    verbatim=True,
)
def date_calculate(
    context: Context, date: str = "now", add: str = "", until: str = "", timezone: str = ""
) -> Result:
    """Tell the date and time, add to a date, count the days between two, or change time zone.

    Args:
        date: Such as now, 2026-03-14, 14 March 2026 or 2026-03-14 09:00 Europe/Paris.
        add: Such as 3 weeks, -1 month 2 days or 10 business days (Monday to Friday).
        until: A second date, to get the time from the first to it.
        timezone: The zone of the answer, such as Asia/Tokyo. By default, the date's own.
    """
    from toolcrib.tools.maths.moments import Moment, zone_named

    if max(map(len, (date, add, until, timezone))) > 200:
        raise ToolError("A date, an amount of time or a zone is at most 200 characters.")
    zone = zone_named(timezone) if timezone else None
    try:
        moment = Moment.parse(date, zone)
        moment = moment.plus(add) if add else moment
        if until:
            return Result(*moment.until(Moment.parse(until, zone)))
        moment = moment.in_zone(zone) if zone else moment
    except OverflowError:
        raise ToolError("That falls outside the years 1 to 9999.") from None
    return Result(str(moment), {"date": moment.iso})
