"""Arithmetic, units and dates."""

from toolcrib.tools.maths.calculate import math_calculate
from toolcrib.tools.maths.dates import date_calculate
from toolcrib.tools.maths.units import unit_convert

TOOLS = (math_calculate, unit_convert, date_calculate)
