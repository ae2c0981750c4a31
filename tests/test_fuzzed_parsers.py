"""Whatever our parsers are given, they answer or refuse. FUZZ_EXAMPLES makes it a longer run."""

import copy
import json
import os
from contextlib import suppress

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from support.shop_api import shop_spec
from toolcrib.agent.written_calls import repaired, written_calls
from toolcrib.errors import ToolError
from toolcrib.formats.structured import json_text, toml_text, yaml_text
from toolcrib.guard.commands.parsing import parse
from toolcrib.guard.commands.reach import access_by_name, runs_only_git
from toolcrib.tools.system.timetable import Timetable

fuzzed = settings(max_examples=int(os.environ.get("FUZZ_EXAMPLES", 40)))


def texts(pieces, most=8):
    """Texts made of these pieces, which have | between them, with the odd stray character."""
    known = st.sampled_from(pieces.replace("||", "\1").split("|"))
    piece = st.one_of(known, known, known, known, st.characters(codec="utf-8"))
    return st.lists(piece, max_size=most).map(lambda each: "".join(each).replace("\1", "|"))


def answers(crib, tool, /, **arguments):
    outcome = crib.call(tool, **arguments)
    assert "The tool failed (" not in outcome.text
    return outcome.ok


WORDS = texts("a|b|0|no|1.10|null| |: |#|\n|-|'|\"|\\|é|*a|{|[|<<|?|%|\t", 3)
SCALARS = st.one_of(WORDS, st.integers(-9, 9), st.booleans(), st.floats(-9, 9))
VALUES = st.recursive(
    SCALARS, lambda inner: st.lists(inner, max_size=2) | st.dictionaries(WORDS, inner, max_size=2)
)


@fuzzed
@given(texts("git |push |sh -c |env |eval |'|\"|$(|)|`|\\|\n|;|&&| || |<<a\n|a|>|{|}|é|x=| ", 14))
def test_command_lines(line):
    parsed = parse(line)
    assert access_by_name(parsed) in ("sandbox", "network", "machine")
    assert not (parsed.is_opaque and runs_only_git(parsed))


@fuzzed
@given(texts("*|**|/|?|[|]|!|^|-|{|}|,|a|z|\\|.|&&|~~|--|{a,b,c,d,e}"))
def test_globs(crib, root, pattern):
    (root / "a.z").touch()
    answers(crib, "file_find", pattern=pattern)


DATES = texts(
    "2026-03-29|0001-01-01|9999-12-31|31 |March |12|:|30|T|Z| UTC|+|-|99|pm|.|/| |1e9|inf|nan"
    "| Europe/Paris|next monday|99999999999999999999|th|h|m",
    5,
)
AMOUNTS = st.lists(
    st.tuples(
        st.sampled_from(["0", "1", "-1", "1.5", "9999", "-9999", "9" * 30]),
        st.sampled_from(["years", "months", "days", "hours", "business days"]),
    ).map(" ".join),
    max_size=2,
).map(" ".join)


@fuzzed
@given(DATES, AMOUNTS, st.just("") | DATES, st.sampled_from(["", "Tokyo"]))
@example("", "", "012026-03-29", "")
def test_dates(crib, date, add, until, timezone):
    answers(crib, "date_calculate", date=date, add=add, until=until, timezone=timezone)


NUMBERS = st.sampled_from(["0", "-1", ".5", "2", "9999", "1e308", "1e-400", "1e9999", "10^3999"])
NUMBERS |= st.sampled_from(["1e99999999999999999999", "1_0.0", "1j", "pi", "5%", "9!", ""])
FUNCTIONS = "round comb factorial stdev mean median log lcm gcd pow hypot floor sum max"
EXPRESSIONS = st.recursive(
    NUMBERS,
    lambda inner: (
        st.builds("({}){}({})".format, inner, st.sampled_from([*"+-*/^%", "//"]), inner)
        | st.builds(
            "{}({})".format,
            st.sampled_from(FUNCTIONS.split()),
            st.lists(inner, max_size=3).map(", ".join),
        )
    ),
    max_leaves=5,
)
UNITS = texts("m|km|degC|F|dB|pH|%|/|*|^2|^-9|^0|(|)| |s|byte|nan|inf|pi|delta_degC|octave", 3)


@fuzzed
@given(EXPRESSIONS | texts("1|.|,|e|(|)|%| of |!|x|^|-|[|]|sum|'|lambda|:| "))
@example("1e99999999999999999999")
def test_arithmetic(crib, expression):
    answers(crib, "math_calculate", expression=expression)


@fuzzed
@given(st.sampled_from(["0", "-1", "1/0", "1e308", "1e999", "1,5"]), UNITS, UNITS)
def test_units(crib, number, unit, to):
    answers(crib, "unit_convert", quantity=f"{number} {unit}", to=to)


DOCUMENTS = {
    "json": texts('{|}|[|]|"a":|"b":|1|"x"|,|null|NaN|1e999|//c\n|/*c*/|\n| |"\\ud800"', 10),
    "yaml": texts(
        "a:|b:| |\n|\n  |- |1|x|&p |*p|<<: |? |[|]|{|}|,|#c|---\n|!t |!!set |!!int |!!binary "
        '|!!omap |!!bool |!!timestamp |>\n|2026-13-45|0x_|.inf|~|%YAML 1.1\n|"\\Uffffffff"',
        10,
    ),
    "toml": texts('a|b|.| = |1|"x"|\n|[a]\n|[[a]]\n|[a.b]\n|a.b = 1\n|{|}|[|]|,|#c|2026-01-01|nan'),
}
KEYS = texts("a|b|.|[0]|[1]|[-1]|/|-|0|a.b|<<", 3)


@pytest.mark.parametrize("syntax", DOCUMENTS)
@fuzzed
@given(st.data(), KEYS, VALUES, st.booleans())
def test_editing_any_document(crib, root, syntax, data, key, value, remove):
    path = f"a.{syntax}"
    (root / path).write_bytes(data.draw(DOCUMENTS[syntax]).encode())
    if answers(crib, "data_get", path=path):
        answers(crib, "data_set", path=path, key=key, value=json.dumps(value), remove=remove)
        answers(crib, "data_patch", path=path, patch={"a": value})
        crib.ok("data_get", path=path)


@pytest.mark.parametrize(
    ("name", "syntax", "text"),
    [
        ("a.json", json_text, '{\n  // c\n  "a": {"b": 1},\n  "z": [2]\n}\n'),
        ("a.yaml", yaml_text, "# c\na:\n  b: 'x'  # d\nz:\n- 2\n"),
        ("a.toml", toml_text, "z = [2]  # c\n[a]\nb = 1\n"),
    ],
    ids=["json", "yaml", "toml"],
)
@fuzzed
@given(WORDS, VALUES)
@example(key="zero", value=0)
@example(key="next", value="\x85")
def test_an_edit_reads_back_and_changes_nothing_else(crib, root, name, syntax, text, key, value):
    (root / name).write_text(text)
    wanted = syntax.parse(text)
    if answers(crib, "data_patch", path=name, patch={"a": {key: value}}):
        wanted["a"][key] = value
    assert syntax.parse((root / name).read_bytes().decode()) == wanted


@pytest.mark.parametrize(("name", "text"), [("a.json", "null"), ("a.yaml", "!!set ")])
def test_a_document_that_holds_no_keys_is_refused(crib, root, name, text):
    (root / name).write_text(text)
    crib.fails("data_patch", path=name, patch={"a": 1})


CELLS = 'a|A|Total|1|1,5|1.000,5|$2|(3)|5%|2026-01-31|31/12/26|1e999|NA|-|"|""|#| |' + "9" * 40


@fuzzed
@given(st.lists(st.lists(texts(CELLS, 2), max_size=4), max_size=6), st.sampled_from(",;\t|"))
def test_table_layouts(crib, root, rows, separator):
    (root / "t.csv").write_bytes("\n".join(map(separator.join, rows)).encode())
    answers(crib, "data_query", source="t.csv", sql="SELECT * FROM t")
    answers(crib, "data_query", source="t.csv")
    answers(crib, "file_read", path="t.csv")


def _places(node):
    for key, item in node.items() if isinstance(node, dict) else enumerate(node):
        yield node, key
        if isinstance(item, dict | list):
            yield from _places(item)


STRAYS = [None, 1, True, "", "http://[", "{", [], [[]], [{}], [None], {}, {"$ref": "#"}]
STRAYS += [{"$ref": []}, {"$ref": "#/paths/9"}, {"a": []}, {"type": {}}, {"allOf": [{"$ref": "#"}]}]


@fuzzed
@given(st.lists(st.tuples(st.integers(0, 999), st.sampled_from(STRAYS)), max_size=6), st.booleans())
def test_api_specs(crib, root, damage, is_swagger):
    spec = shop_spec({"type": "apiKey", "in": "header", "name": "Key"}, security=[{"key": []}])
    if is_swagger:
        spec |= {"swagger": "2.0", "host": "example.org", "schemes": ["https"], "basePath": "/"}
    places = list(_places(spec))
    for number, stray in damage:
        parent, key = places[number % len(places)]
        parent[key] = copy.deepcopy(stray)
    (root / "spec.json").write_text(json.dumps(spec))
    answers(crib, "api_find", docs="spec.json")


@fuzzed
@given(texts("* |*/5 |0 |1-5 |7 |,|/|-|60|mon|jan|every |day |at |9|:30|pm|hours|noon|@|٣|²", 9))
def test_timetables(when):
    with suppress(ToolError):
        timetable = Timetable.parse(when)
        assert Timetable.parse(timetable.cron) == timetable


CALLS = (
    "<tool_call>|</tool_call>|<function=f>|</function>|<parameter=p>|</parameter>|```|\n|{|}|[|]"
)
CALLS += '|"name":|"f"|"arguments":|"function":|,|1|\'|"|a:|{"name":"f","arguments":|{}'


@fuzzed
@given(texts(CALLS, 12))
def test_written_calls(text):
    for call in written_calls(text, lambda name: name == "f"):
        assert call.name == "f"
        assert isinstance(repaired(call.arguments), str)


@pytest.mark.parametrize("pattern", ["a{100000000}", "((a{999}){999}){999,}", "(?a)(?u)a"])
def test_a_regular_expression_that_cannot_be_compiled_is_refused(crib, root, pattern):
    (root / "a.txt").write_text("a")
    crib.fails("file_patch", path="a.txt", operation="regex", old=pattern, new="b")
