"""SQL for the commonest questions about a table: a sum, a mean, a count, an extreme, a look-up."""

import re

from toolcrib.agent.guided.numbers import plain_figures
from toolcrib.agent.guided.table_conditions import EXCLUDING
from toolcrib.agent.guided.table_facts import QUANTITY, TableFacts

_MOST = "most|highest|largest|biggest|longest|tallest|heaviest|greatest|top|maximum|dearest"
_LEAST = "least|lowest|smallest|shortest|cheapest|fewest|lightest|minimum|min"
_EXTREME = re.compile(rf"(?<!at )\b(?:({_MOST})|{_LEAST})\b(?: (\w+))?")
_IN_TIME = re.compile(
    r"\b(?:(first|earliest|soonest|oldest)|last|latest|newest|most recent(?:ly)?)\b"
    r"(?! (?:\d|name|year|month|week|quarter|two|three|five|ten|half))"
)
_BETWEEN_COLUMNS = re.compile(r"\b(?:(below|under)|above|over) (?:its|their) (\w+)")
_COMPARISONS = {
    ">": "over|above|more than|greater than|higher than|longer than|bigger than",
    ">=": "at least",
    "<": "under|below|less than|fewer than|lower than|cheaper than",
    "<=": "at most",
}
# What needs more than these forms is left to the model.
_BEYOND = re.compile(
    r"\b(?:each|per|by|between|different|distinct|unique|percent\w*|share|ratio|median|difference"
    r"|second|third|recent\w*|latest|earliest|oldest|newest|youngest|first|last|since|before|after"
    r"|year|month|week|today|yesterday|than|or|out of|often|common|two|three|five|ten)\b"
    rf"|{EXCLUDING.pattern}"
)
# As in "on cars", where no cell says cars: all rows would be the wrong answer.
_QUALIFIER = re.compile(
    r"\b(?:on|for|at|from|with|to) (?:the )?"
    r"(?!(?:the|all|my|our|it|me|us|average|date|in|on|and|is|are|was|were|total)\b)[a-z]+\W*(?:$"
    r"|in\b)"
)
_SUMMING = re.compile(r"\b(?:total|sum|add up|altogether|in all|overall|how much)\b")
_MEAN = re.compile(r"\b(?:average|avg|mean)\b")
_COUNTING = re.compile(r"\b(?:how many|count|number of)\b")
_MONEY = ("money", "revenue", "sales", "income", "on", "in", "overall", None)


def plain_query(facts: TableFacts, question: str) -> str:
    """Empty unless the question has one of the forms, and no condition that would be missed."""
    said, number = question.lower(), facts.number_meant
    conditions, rest = list(facts.conditions), plain_figures(facts.unexplained)
    for sign, phrases in _COMPARISONS.items():
        if number and (found := re.search(rf"\b(?:{phrases}) \W?(\d+(?:\.\d+)?)", rest)):
            conditions.append(f"{facts.compared_with(float(found[1]))} {sign} {found[1]}")
            rest = rest.replace(found[0], "")
    if between := _BETWEEN_COLUMNS.search(said):
        return _beside_a_limit(facts, between, conditions)
    in_time = _IN_TIME.search(said) if facts.date_meant else None
    rest = _IN_TIME.sub("", rest) if in_time else rest
    if (
        _BEYOND.search(rest.lower())
        or re.search(r"\d|(?<=[a-z] )[A-Z][a-z]", rest)
        or facts.may_mean_a_value
    ):
        return ""
    if _QUALIFIER.search(rest.lower()):
        return ""
    rows = f"FROM t WHERE {' AND '.join(conditions)}" if conditions else "FROM t"
    if in_time:
        order = "ASC" if in_time[1] else "DESC"
        return f"SELECT * {rows} ORDER BY {facts.date_meant} {order} NULLS LAST LIMIT 1"
    if extreme := _EXTREME.search(said):
        return _extreme(facts, said, extreme, rows)
    if _SUMMING.search(said) or _MEAN.search(said) or _COUNTING.search(said):
        return _reckoned(facts, said, rows)
    return _looked_up(facts, said, rows, conditions)


def _reckoned(facts: TableFacts, said: str, rows: str) -> str:
    number = facts.number_meant
    if _MEAN.search(said):
        return f"SELECT avg({number}) {rows}" if number else ""
    if _COUNTING.search(said) and not facts.counted_in(said):
        return "" if facts.may_count_a_number(said) else f"SELECT {_count(facts, said)} {rows}"
    if _SUMMING.search(said) or facts.counted_in(said):
        number = facts.counted_in(said) if "(" not in number and facts.counted_in(said) else number
        return f"SELECT sum({number}) {rows}" if number else ""
    return ""


def _looked_up(facts: TableFacts, said: str, rows: str, conditions: list[str]) -> str:
    if "(" in (number := facts.number_meant) and conditions:
        return f"SELECT *, {number} AS remaining {rows}"
    wanted = [name for name in facts.named_columns if not any(name in each for each in conditions)]
    if (who := _who(facts, said)) != "*" and not any(map(facts.is_category, wanted)):
        wanted = [who]
    return f"SELECT {', '.join(wanted) or '*'} {rows}" if conditions else ""


def _beside_a_limit(facts: TableFacts, between: re.Match[str], conditions: list[str]) -> str:
    """As in "what is below its minimum", where the minimum is a column."""
    limit = next((name for name in facts.numbers if between[2] in name), "")
    others = [name for name in facts.numbers if name != limit]
    amounts = [name for name in others if QUANTITY.search(name)] or others
    if not limit or len(amounts) != 1:
        return ""
    test = f"{amounts[0]} {'<' if between[1] else '>'} {limit}"
    return f"SELECT * FROM t WHERE {' AND '.join([*conditions, test])}"


def _count(facts: TableFacts, said: str) -> str:
    """ "How many teams" is not how many rows name a team."""
    counted = re.search(r"\bhow many (\w+)s\b", said)
    is_a_column = counted and counted[1] in facts.named_columns and facts.is_category(counted[1])
    return f"count(DISTINCT {counted[1]})" if counted and is_a_column else "count(*)"


def _who(facts: TableFacts, said: str) -> str:
    asks_who = re.search(r"\b(?:who|whoever|names?|everyone)\b", said)
    is_known = any(each.startswith(f"{facts.name_column} =") for each in facts.conditions)
    wants_more = is_known or re.search(r"\bhow (?:much|many)\b|\band\b", said)
    return facts.name_column if asks_who and facts.name_column and not wants_more else "*"


def _extreme(facts: TableFacts, said: str, extreme: re.Match[str], rows: str) -> str:
    order, number = "DESC" if extreme[1] else "ASC", facts.number_meant
    group = next((name for name in facts.named_columns if facts.is_category(name)), "")
    is_of_many = extreme[0].startswith(("most", "least", "fewest")) and extreme[2] not in (
        "expensive",
        "costly",
    )
    if _MEAN.search(said):
        by_mean = f"SELECT {group}, avg({number}) {rows} GROUP BY 1 ORDER BY 2 {order} LIMIT 1"
        return by_mean if group and number else ""
    if group and (is_of_many or _SUMMING.search(said)):
        is_amount = (
            _SUMMING.search(said)
            or extreme[2] in _MONEY
            or number in facts.named_columns
            or QUANTITY.search(number)
        )
        measure = f"sum({number})" if is_amount else "count(*)"
        grouped = f"SELECT {group}, {measure} {rows} GROUP BY 1 ORDER BY 2 {order} LIMIT 1"
        return grouped if number or not is_amount else ""
    if not number:
        return ""
    best = f"SELECT {'max' if extreme[1] else 'min'}({number}) {rows}"
    is_name_enough = _who(facts, said) != "*" and len(facts.named_columns) < 2
    shown, joint = (
        facts.name_column if is_name_enough else "*",
        "AND" if "WHERE" in rows else "WHERE",
    )
    return f"SELECT {shown} {rows} {joint} {number} = ({best})"
