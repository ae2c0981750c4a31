import pytest


def test_arithmetic(crib):
    for expression, result in {
        "0.1 + 0.2": "0.3",
        "15% of 240 + 7": "43",
        "2^100": str(2**100),
        "$1,200 x 3": "3600",
        "17 % 5": "2",
        "round(2.675, 2)": "2.68",
        "sqrt(16) + 5!": "124",
        "mean([1, 2])": "1.5",
        "1/3": "0.333333333333333",
    }.items():
        assert crib.ok("math_calculate", expression=expression) == f"{expression} = {result}"


@pytest.mark.parametrize(
    "expression",
    [
        "9^9^9",
        "factorial(10^8)",
        "1/0",
        "open('x')",
        "(1).real",
        "1,5+2",
        "sqrt(-1)",
        "-" * 4000 + "1",
        "1e999999999",
    ],
    ids=lambda expression: expression[:20],
)
def test_what_is_not_bounded_arithmetic_is_refused(crib, expression):
    crib.fails("math_calculate", expression=expression)


def test_units(crib):
    for quantity, to, value in [
        ("212 F", "C", 100),
        ("32 °F", "celsius", 0),
        ("5 ft 11 in", "cm", 180.34),
        ("1,000 m2", "hectare", 0.1),
        ("36 km/h", "m/s", 10),
        ("1 GiB", "MiB", 1024),
        ("2 nautical miles", "m", 3704),
        ("1/2 cup", "fl oz", 4),
    ]:
        outcome = crib.call("unit_convert", quantity=quantity, to=to)
        assert outcome.data.get("value") == value, outcome.text
    for to in ("kg", "m^9^9^9", "blorps", "m/"):
        crib.fails("unit_convert", quantity="1 m", to=to)


def test_dates(crib):
    for arguments, answer in [
        ({"date": "2024-01-31", "add": "1 month"}, "Thursday 2024-02-29"),
        ({"date": "13/03/2026", "add": "1 business day"}, "Monday 2026-03-16"),
        ({"date": "2026-03-14", "add": "1 business day"}, "Monday 2026-03-16"),
        ({"date": "2026-03-15", "add": "-6 business days"}, "Friday 2026-03-06"),
        ({"date": "2026-03-01", "until": "14 March 2026"}, "13 days from"),
        ({"date": "2026-03-28 12:00 Europe/Paris", "add": "24 hours"}, "2026-03-29 13:00"),
        ({"date": "2026-01-05 09:00 UTC+2", "timezone": "Tokyo"}, "2026-01-05 16:00"),
    ]:
        assert answer in crib.ok("date_calculate", **arguments)
    assert "day or the month" in crib.fails("date_calculate", date="03/04/2026")
    assert "years 1 to 9999" in crib.fails("date_calculate", add="99999999999 days")


def test_a_number_before_a_bracket_multiplies(crib):
    assert crib.ok("math_calculate", expression="2(3+4)(1+1) + log10(100)").endswith("= 30")


@pytest.mark.parametrize(("word", "days"), [("next", range(1, 8)), ("last", range(-7, 0))])
def test_the_nearest_weekday(crib, word, days):
    outcome = crib.call("date_calculate", date="today", until=f"{word} Friday")
    assert outcome.data["days"] in days
    assert "to Friday" in outcome.text
