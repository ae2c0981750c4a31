"""Cell values as text."""

import datetime as dt
import re
from decimal import ROUND_HALF_UP, Decimal

_CURRENCY = re.compile(r"\[\$([^\]-]+)|([$€£¥₹])")


def plain(value: object) -> str:
    """The value itself, in the one spelling that needs no guessing to read back."""
    if value is None:
        return ""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float):
        # A double holds 15 digits. Beyond them is only the noise of binary fractions.
        return f"{value:.0f}" if value.is_integer() and abs(value) < 1e18 else f"{value:.15g}"
    if isinstance(value, dt.datetime) and value.time() == dt.time() and not value.tzinfo:
        return value.date().isoformat()
    return str(value)


def is_padded(number_format: str) -> bool:
    """Formats such as 00000 keep the leading zeros of codes that are stored as numbers."""
    return len(number_format) > 1 and not number_format.strip("0")


def displayed(value: object, number_format: str) -> str:
    """With the percent sign, currency or padding that the sheet shows. Dates are ISO dates."""
    if isinstance(value, bool) or not isinstance(value, int | float) or abs(value) >= 1e15:
        return plain(value)
    positive = number_format.split(";")[0]
    code = re.sub(r'"[^"]*"|\[[^\]]*\]|[\\_*].', "", positive)
    if is_padded(code):
        return plain(value).zfill(len(code))
    decimals = re.search(r"\.(0+)", code)
    places = len(decimals[1]) if decimals else 0
    number = Decimal(plain(value))
    if "%" in code:
        step = Decimal(1).scaleb(-min(places, 10))
        return f"{(number * 100).quantize(step, ROUND_HALF_UP):f}%"
    # No digit is rounded away: a reader who adds the figures up needs them all.
    places = max(places, -int(number.as_tuple().exponent))
    text = f"{number:{',' if '#,#' in code else ''}.{places}f}"
    currency = _CURRENCY.search(re.sub(r"\[\$-[^\]]*\]", "", positive))
    return f"{currency[1] or currency[2]}{text}" if currency else text
