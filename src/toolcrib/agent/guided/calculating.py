"""Arithmetic. A sum that is spelled out is taken as it stands; the model sets up the others."""

import re
from dataclasses import replace

from toolcrib.agent.guided.numbers import numbers_in, plain_figures
from toolcrib.agent.guided.step import Finding, Step
from toolcrib.agent.mentions import typed_part
from toolcrib.agent.turn import GiveUp
from toolcrib.text.tokens import shorten

_SIGNS = {
    "times|multiplied by|x": "*",
    "divided (?:by|into)|over": "/",
    "plus": "+",
    "minus": "-",
    "to the power of": "^",
    "percent|per cent": "%",
}
_SUM = re.compile(r"[(\d][\d.()\s]*(?:(?:[-+*/^\u00d7\u00f7]|\*\*|% of)[\s(]*[\d.]+[\s)]*)+")
_THEN_SCALED = re.compile(
    r"([\d.]+ ?(?:plus|minus|[-+]) ?[\d.]+), (?:then )?(?=divided|times|multi)"
)
_NUMBER = re.compile(r"\d+(?:\.\d+)?")
_LONGEST_CALCULATION = 70
_INSTRUCTION = "Write the calculation that answers the question. Don't work it out."
_EXAMPLES = (
    ("Split 90 between 4 people", "90 / 4"),
    ("What is 50 with 8% tax added?", "50 * (1 + 8/100)"),
    ("A 70 euro bag is 30% off, what is the price?", "70 * (1 - 30/100)"),
    ("How much is a 12% tip on 45?", "45 * 12/100"),
    ("I buy 6 pens at 1.20 each and pay with 10. What is my change?", "10 - 6 * 1.20"),
    ("30 tickets at 4.50, less a 10% fee", "30 * 4.50 * (1 - 10/100)"),
    ("Take 17 away from 200", "200 - 17"),
    ("By what percent is 55 more than 40?", "(55 - 40) / 40 * 100"),
    ("Bed: 80\nDesk: 35\nLamp: 9\nWhat do a bed and a lamp cost together?", "80 + 9"),
)


def calculate(step: Step) -> Finding:
    text = plain_figures(step.text)
    earlier = shorten(step.before.value, 100) if _NUMBER.search(step.before.value) else ""
    expression = _spelled_out(text) or _using_every_number(step, _question(step, earlier, text))
    if not expression:
        return Finding("I could not work out which calculation that is.", ok=False)
    return replace(calculated(step, expression), about=step.before.about)


def calculated(step: Step, expression: str) -> Finding:
    outcome = step.run("math_calculate", expression=expression)
    return Finding(outcome.text, outcome.ok, value=str(outcome.data.get("result", "")))


def _using_every_number(step: Step, question: str) -> str:
    """A small model drops one number of three, and seldom does when they are listed."""
    first, given = set_up(step, question), _NUMBER.findall(plain_figures(step.text))
    if first and _uses(first, given):
        return first
    second = set_up(step, f"{question}\nUse {' and '.join(given)}.") if len(given) > 1 else ""
    return second if second and (_uses(second, given) or not first) else first


def _uses(expression: str, numbers: list[str]) -> bool:
    used = set(map(float, _NUMBER.findall(expression)))
    return all(used & _forms_of(float(number)) for number in numbers)


def _forms_of(number: float) -> set[float]:
    """15 may come back as the share 0.15, 0.85 or 1.15."""
    shares = (number / 100, 1 + number / 100, 1 - number / 100)
    return {number, *(round(share, 6) for share in shares)}


def _question(step: Step, earlier: str, text: str) -> str:
    """After a look-up, the other numbers may stand in an earlier part of the request."""
    if not earlier:
        return text
    sentences = re.split(r"(?<=[.?!]) ", typed_part(step.request.question))
    given = [each for each in sentences if _NUMBER.search(each) and step.text not in each]
    return " ".join([*given, earlier, text])


def _spelled_out(text: str) -> str:
    # A comma closes what stands before it, as in "9 minus 1, divided by 4".
    text = _THEN_SCALED.sub(r"(\1) ", text)
    for spellings, sign in _SIGNS.items():
        text = re.sub(rf"(?<=[\d)]) ?(?:{spellings})(?![a-z])", f" {sign}", text, flags=re.I)
    text = text.replace(" %", "%")
    found = _SUM.search(text)
    is_all = found and _NUMBER.findall(found[0]) == _NUMBER.findall(text)
    return found[0].strip(" .") if found and is_all and "%" not in text[found.end() :] else ""


def set_up(step: Step, question: str) -> str:
    """Empty if the model brings in a number of its own."""
    question = plain_figures(question)
    examples = [(asked, {"calculation": answer}) for asked, answer in _EXAMPLES]
    schema = {"properties": {"calculation": {"type": "string"}}, "required": ["calculation"]}
    try:
        chosen = step.turn.choose(_INSTRUCTION, examples, question, schema, _LONGEST_CALCULATION)
    except GiveUp:
        return ""
    expression = str(chosen.get("calculation")).partition("=")[0].strip()
    given = {*map(float, _NUMBER.findall(question)), *numbers_in(question)}
    usual = {0.5, 1, 2, 3, 4, 7, 12, 24, 52, 60, 100, 365, 1000}
    used = set(map(float, _NUMBER.findall(expression)))
    return expression if used and used <= usual.union(*map(_forms_of, given)) else ""
