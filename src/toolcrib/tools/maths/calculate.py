"""A calculator."""

from toolcrib.core.context import Context
from toolcrib.core.results import Result
from toolcrib.core.tool import Effect, tool


@tool(
    Effect.READS,
    keywords="calculator arithmetic compute maths sum plus minus times divide percent square root",
    examples=[("What is 15% of 240?", {"expression": "15% of 240"})],
    verbatim=True,
)
def math_calculate(context: Context, expression: str) -> Result:
    """Work out an arithmetic expression exactly.

    Has + - * / // ^, mod, percentages, pi and e, and functions such as sqrt, round, ln, log10, sin
    (in radians), factorial, gcd, sum, mean, median and stdev.

    Args:
        expression: Such as (1200 * 1.07^5) / 12.
    """
    from toolcrib.tools.maths.arithmetic import as_text, evaluate

    result = as_text(evaluate(expression))
    return Result(f"{expression.strip()} = {result}", {"result": result})
