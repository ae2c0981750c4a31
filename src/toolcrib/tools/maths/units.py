"""Converting between units."""

import re
from functools import cache
from typing import Any

from toolcrib.core.context import Context
from toolcrib.core.results import Result
from toolcrib.core.tool import Effect, tool
from toolcrib.errors import ToolError

_AMOUNT = re.compile(r"([-\u2212]?\.?\d[\d.,/]*(?:e[-+]?\d+)?)\s*((?:\^-?\d|[^\d]|(?<=m)[23]\b)+)")
# Pint works out whatever powers it is given, so only one digit on a name gets through.
_UNIT = re.compile(r"(?:[A-Za-zµμΩ°%_]++(?:\^-?\d(?!\d))?|[ /()]|\*(?!\*))+")
_TEMPERATURES = {"c": "degC", "f": "degF", "k": "kelvin", "celsius": "degC", "fahrenheit": "degF"}
# To pint these are a femtolitre ounce, a kelvin byte and the like.
_EVERYDAY = {"fl oz": "floz", "KB": "kB", "kmh": "kph", "sq ft": "ft^2", "sqft": "ft^2"}


@tool(
    Effect.READS,
    keywords="units measure length weight temperature volume speed miles km kg pounds celsius "
    "fahrenheit inches litres bytes",
    examples=[("How many km is 26.2 miles?", {"quantity": "26.2 miles", "to": "km"})],
    verbatim=True,
)
def unit_convert(context: Context, quantity: str, to: str) -> Result:
    """Convert a quantity to another unit.

    Gallons, pints, cups and tons are the US ones; imperial_gallon and tonne are the others.

    Args:
        quantity: A number and its unit, such as 72 F, 60 km/h or 5 ft 11 in.
        to: The unit wanted.
    """
    import pint

    from toolcrib.tools.maths.arithmetic import evaluate

    text = quantity.strip().replace("**", "^")
    parts = _AMOUNT.findall(text) if len(text) <= 200 else []
    if not parts or _AMOUNT.sub("", text):
        raise ToolError("quantity is a number and its unit, such as 5 km.")
    try:
        target = _unit(to)
        amounts = [_registry().Quantity(float(evaluate(n)), _unit(unit)) for n, unit in parts]
        value = sum(amount.to(target).magnitude for amount in amounts)
    except pint.UndefinedUnitError as error:
        raise ToolError(f"{error.unit_names[0]} is not a known unit. Try its full name.") from None
    except (pint.PintError, OverflowError) as error:
        raise ToolError(f"{error}.") from None
    value = float(f"{round(value, 10) if 'degree_' in str(target) else value:.10g}")
    text = f"{quantity.strip()} = {value:.10g} {to.strip()}"
    if str(target).casefold() != to.strip().casefold():
        text += f" ({' + '.join(str(amount.units) for amount in amounts)} to {target})"
    return Result(text, {"value": value, "unit": str(target)})


def _unit(name: str) -> Any:
    name = name.strip().replace("**", "^").replace("²", "^2").replace("³", "^3")
    name = re.sub(r"(?<=m)([23])\b", r"^\1", _EVERYDAY.get(name, name))
    name = _TEMPERATURES.get(re.sub(r"^(°|deg(rees?)?) ?", "", name.lower()), name)
    if len(name) > 100 or not _UNIT.fullmatch(name):
        raise ToolError(f"{name[:100]!r} is not a unit. Write one like kg, km/h or m^2.")
    joined = name.lower().replace(" ", "_")
    try:
        is_one_name = " " in name and joined.isidentifier() and joined in _registry()
        return _registry().parse_units(joined if is_one_name else name)
    except Exception as error:  # Pint's parser fails in many ways, even by assertion.
        if type(error).__name__ == "UndefinedUnitError":
            raise
        raise ToolError(f"{name!r} is not a unit. Write one like kg, km/h or m^2.") from None


@cache
def _registry() -> Any:
    import pint

    return pint.UnitRegistry()
