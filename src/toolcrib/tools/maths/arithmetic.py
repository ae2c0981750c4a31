"""Evaluates arithmetic from its syntax tree, in exact fractions wherever it can."""

import ast
import math
import operator
import re
import statistics
from collections.abc import Callable
from decimal import Context, Decimal, InvalidOperation
from fractions import Fraction
from typing import Any

from toolcrib.errors import ToolError
from toolcrib.text.wording import did_you_mean

MAX_CHARACTERS = 5000
MAX_DIGITS = 4000
_MAX_BITS = int(MAX_DIGITS * math.log2(10))
_LARGEST_COUNT = 10_000
Number = Fraction | float

_SYMBOLS = str.maketrans(
    {"\u00d7": "*", "·": "*", "÷": "/", "\u2212": "-", "^": "**", "π": "pi", "²": "**2", "³": "**3"}
)
_CONSTANTS = {"pi": math.pi, "e": math.e, "tau": math.tau}


def _power(base: Number, exponent: Number) -> Number:
    if isinstance(base, Fraction) and isinstance(exponent, Fraction) and exponent.denominator == 1:
        times = exponent.numerator
        if (_bits(base) - 1) * abs(times) <= _MAX_BITS:
            return base**times
    return math.pow(base, exponent)


def _round(value: Number, places: Number = Fraction(0)) -> Number:
    """Halves go away from zero, as they do on paper."""
    scale = _power(Fraction(10), Fraction(_whole(places)))
    rounded = math.floor(abs(Fraction(str(value))) * scale + Fraction(1, 2)) / scale
    return -rounded if value < 0 else rounded


def _whole(value: Number) -> int:
    if value != int(value):
        raise ValueError("a whole number is needed")
    return int(value)


def _counting(function: Callable[..., int]) -> Callable[..., int]:
    def bounded(*values: Number) -> int:
        if (values and values[-1] > _LARGEST_COUNT) or any(value > 10**9 for value in values):
            raise OverflowError
        return function(*map(_whole, values))

    return bounded


def _over_all(function: Callable[..., Any]) -> Callable[..., Any]:
    return lambda *values: function(values)


_OPERATORS: dict[type, Callable[..., Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
    ast.Pow: _power,
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
}
_FROM_MATH = "sqrt cbrt exp log log2 log10 sin cos tan asin acos atan atan2 sinh cosh tanh"
_FUNCTIONS: dict[str, Callable[..., Any]] = {
    **{name: getattr(math, name) for name in _FROM_MATH.split()},
    **{name: getattr(math, name) for name in ("floor", "ceil", "hypot", "degrees", "radians")},
    **{name: _counting(getattr(math, name)) for name in ("factorial", "comb")},
    **{name: _over_all(getattr(statistics, name)) for name in ("mean", "median", "stdev")},
    **{function.__name__: _over_all(function) for function in (sum, min, max)},
    "avg": _over_all(statistics.mean),
    "gcd": lambda *values: math.gcd(*map(_whole, values)),
    "lcm": lambda first, second: math.lcm(_whole(first), _whole(second)),
    "ln": math.log,
    "abs": abs,
    "pow": _power,
    "round": _round,
}


def evaluate(expression: str) -> Number:
    if len(expression) > MAX_CHARACTERS:
        raise ToolError(f"An expression is at most {MAX_CHARACTERS:,} characters.")
    source = _as_python(expression)
    try:
        return _value(ast.parse(source, mode="eval").body, source)
    except SyntaxError as error:
        raise ToolError(
            f"That is not arithmetic ({error.msg}). Write it like 2 * (3 + 4)."
        ) from None
    except ZeroDivisionError:
        raise ToolError("That divides by zero.") from None
    except (OverflowError, InvalidOperation):
        raise ToolError(f"The result is too large: the limit is {MAX_DIGITS:,} digits.") from None
    except (RecursionError, MemoryError):
        raise ToolError("The expression has too many parts. Use sum(), or split it.") from None
    except (ValueError, TypeError) as error:
        raise ToolError(f"That has no value: {error}.") from None


def as_text(value: Number) -> str:
    if isinstance(value, float):
        return f"{value:.15g}"
    if value.denominator == 1:
        return str(value.numerator)
    digits = max(15, len(str(int(value))) + 6)
    rounded = Context(prec=digits).divide(Decimal(value.numerator), Decimal(value.denominator))
    return f"{rounded:f}" if rounded.adjusted() > -20 else str(rounded)


def _as_python(expression: str) -> str:
    text = " ".join(expression.lower().translate(_SYMBOLS).split()).rstrip("=? ")
    text = re.sub(r"[$€£]|\bmath\.", "", text)
    if not re.search(r"[a-z]\w*\(", text):  # Between a function's brackets, commas part values.
        text = re.sub(r"(?<![\d.,])[1-9]\d{0,2}(,\d{3})+(?![\d,])", _ungrouped, text)
    elif grouped := re.search(r"(?<![\d.,])\d{1,3},\d{3}(?!\d)", text):
        raise ToolError(f"{grouped[0]} could be one number or two. Drop the comma, or add a space.")
    if re.search(r"[\d)] ?[-+] ?[\d.]+ ?%(?! ?(of|[*\d(]))", text):
        raise ToolError("A percentage of what? Write 80 + 15% of 80, or 80 * 1.15.")
    text = re.sub(r"([\d.]+) ?%(?! ?[\w(.])|([\d.]+) ?%(?= of\b)", r"(\1\2/100)", text)
    text = re.sub(r"(?<![\d.])(\d+)!", r"factorial(\1)", text)
    text = re.sub(r"(\)|(?<![\w.])[\d.]+) ?\(", r"\1*(", text)
    return re.sub(r"(?<=[\d)]) ?(?:x|of) ?(?=[\d(])", "*", text).replace(" mod ", " % ")


def _ungrouped(number: re.Match[str]) -> str:
    return number[0].replace(",", "")


def _value(node: ast.expr, source: str) -> Number:
    result = _apply(node, source)
    number = result if isinstance(result, float) else Fraction(result)
    if isinstance(number, Fraction) and _bits(number) > _MAX_BITS:
        number = float(number)
    if isinstance(number, float) and not math.isfinite(number):
        raise OverflowError
    return number


def _apply(node: ast.expr, source: str) -> Any:
    match node:
        case ast.Constant(value=int(whole)):
            return whole
        case ast.Constant(value=float()):
            exact = Decimal(ast.get_source_segment(source, node) or "")
            return Fraction(exact) if abs(exact.adjusted()) < MAX_DIGITS else float(exact)
        case ast.Name(id=name) if name in _CONSTANTS:
            return _CONSTANTS[name]
        case ast.UnaryOp(op=op, operand=operand) if type(op) in _OPERATORS:
            return _OPERATORS[type(op)](_value(operand, source))
        case ast.BinOp(left=left, op=op, right=right) if type(op) in _OPERATORS:
            return _OPERATORS[type(op)](_value(left, source), _value(right, source))
        case ast.Call(func=ast.Name(id=name), args=arguments, keywords=[]) if name in _FUNCTIONS:
            if len(arguments) == 1 and isinstance(arguments[0], ast.List):
                arguments = arguments[0].elts
            return _FUNCTIONS[name](*(_value(each, source) for each in arguments))
        case ast.Name(id=name) | ast.Call(func=ast.Name(id=name)):
            raise ToolError(f"{name} is not known.{did_you_mean(name, [*_FUNCTIONS, *_CONSTANTS])}")
        case ast.Tuple():
            raise ToolError("A comma parts two values here. Write decimals with a point, as 1.5.")
    raise ToolError("Only numbers, + - * / ^ and functions such as sqrt can be used.")


def _bits(value: Fraction) -> int:
    return max(value.numerator.bit_length(), value.denominator.bit_length())
