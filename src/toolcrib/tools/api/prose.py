"""Finds an API's operations in documentation that was written for people."""

import re
from collections import Counter
from dataclasses import dataclass, field
from urllib.parse import parse_qsl

from msgspec.structs import replace

from toolcrib.text.urls import find_urls
from toolcrib.tools.api.operations import (
    FORM,
    JSON,
    METHODS,
    Api,
    KeyPlace,
    Operation,
    Parameter,
    Place,
    one_line,
    path_parameters,
    path_values,
)

_LONGEST_LINE = 2000
_ORIGIN = r"https?://[\w.:-]+"
_TARGET = rf"(?P<origin>{_ORIGIN})?(?P<path>/[\w\-./:{{}}<>~%@]*)(?:\?(?P<query>[^\s`'\"|)]*))?"
_METHOD = "|".join(METHODS)
_DECLARED = re.compile(rf"\b(?P<method>{_METHOD})[\s`*|]{{1,8}}{_TARGET}")
_CURL = re.compile(rf"\bcurl\b.*?(?={_ORIGIN}/){_TARGET}")
# A path that is a heading, or that starts an item of a list.
_BARE = re.compile(rf"(?:#+ |[*+-] )[\[`*]*{_TARGET}(?:[`*\]\s]|$)")
_STYLED_PLACEHOLDER = re.compile(r"(?<=/):(\w+)|<(?:\w+:)?([\w-]+)>|\{\{(\w+)\}\}")
_PARAMETER = re.compile(
    r"(?:[*+-] |\| ?|(?=`))(?:[`*]+\??|(?<=\| )|(?<=\|))(?P<name>[A-Za-z_][\w.\[\]-]*)"
    r"(?:=(?P<sample>[^`]*))?(?:[`*]+|(?= *\|))(?P<rest>\s*(?:[:|(\u2013\u2014-].*)?)"
)
_TYPE_WORDS = {"integer": "int|integer", "number": "number|float", "boolean": "bool|boolean"}
_KEY_HEADER = re.compile(
    r"\bAuthorization[\"']?: *[\"']?(?P<word>[A-Za-z]+) "
    r"|\b(?P<header>(?:[A-Za-z]+-)+(?i:key|token)|(?i:apikey))[`\"']?(?::| header)"
    r"|[?&](?P<query>(?i:api_?key|access_token|key|token|appid))="
)
_BASE = re.compile(rf"(?i)\b(?:base|root)[ _-](?:url|uri|address|endpoint)\b.{{0,80}}?({_ORIGIN})")


@dataclass
class _Section:
    heading: str
    lines: list[tuple[str, bool]] = field(default_factory=list)
    """Each with whether it is inside a block of code."""

    @property
    def prose(self) -> str:
        said = [line for line, is_code in self.lines if not is_code and line[:1].isalpha()]
        return one_line(" ".join(line for line in said if not _DECLARED.match(line)), 300)


def from_prose(pages: list[str], url: str) -> Api:
    """`pages` are Markdown. `url` is that of the first, or empty for a file."""
    declared: dict[str, Operation] = {}
    examples: dict[str, Operation] = {}
    origins: Counter[str] = Counter()
    sections = [section for page in pages for section in _sections(page)]
    for section in sections:
        for method, match, line in _mentions(section):
            origins.update(filter(None, [match["origin"]]))
            operation = _operation(method, match, section, line)
            (examples if match.re is _CURL else declared).setdefault(str(operation), operation)
    text = "\n".join(pages)
    base = _base(text, origins) or "/".join(url.split("/")[:3])
    operations = [_below(base, each) for each in declared.values()]
    for example in (_below(base, each) for each in examples.values()):
        if not any(path_values(each, example.path) is not None for each in operations):
            operations.append(example)
    title = next((section.heading for section in sections if section.heading), "")
    return Api(title, base, operations, _key_places(text))


def _sections(page: str) -> list[_Section]:
    sections, is_code = [_Section("")], False
    for line in re.sub(r"\\\r?\n", " ", page).splitlines():
        line = line[:_LONGEST_LINE].strip()
        if line.startswith(("```", "~~~")):
            is_code = not is_code
            continue
        heading = one_line(line.strip("# "), 120) if re.match(r"#+ ", line) and not is_code else ""
        # "Parameters" and "Example" belong to the operation above them.
        if heading and not re.fullmatch(
            r"(?i)(\w+ )?(param|arg|exampl|request|respon|body)\w*.?", heading
        ):
            sections.append(_Section(heading))
        if line:
            sections[-1].lines.append((line, is_code))
    return sections


def _mentions(section: _Section) -> list[tuple[str, re.Match[str], str]]:
    found = []
    for line, is_code in section.lines:
        if match := _CURL.search(line):
            named = re.search(rf"(?:-X|--request) *['\"]?({_METHOD})", line)
            has_body = re.search(r" (?:-d|--data\S*|--json|-F) ", line) and " -G" not in line
            implied = "POST" if has_body else "GET"
            found.append((named[1] if named else implied, match, line))
        elif matches := list(_DECLARED.finditer(line)):
            found += [(match["method"], match, line) for match in matches]
        elif not is_code and (match := _BARE.match(line)) and len(match["path"]) > 1:
            found.append(("GET", match, line))
    return found


def _operation(method: str, match: re.Match[str], section: _Section, line: str) -> Operation:
    path = _STYLED_PLACEHOLDER.sub(lambda name: f"{{{name[name.lastindex or 0]}}}", match["path"])
    path = path.rstrip(".:")
    place: Place = "query" if method in ("GET", "HEAD", "DELETE") else "field"
    is_listed = line.startswith(("- ", "* ", "+ ", "|")) and match.re is not _CURL
    remark = one_line(re.sub(r"^[`*]*\]\(\S*\)", "", line[match.end() :]), 120).strip(" -:|")
    remark = remark if is_listed else ""
    parameters = {} if remark else _parameters(section, path, place)
    for name, _ in parse_qsl(match["query"] or ""):
        parameters.setdefault(name, Parameter(name, "query", {"type": "string"}))
    code = " ".join(text for text, _ in section.lines)
    if place == "field" and not remark:
        sample = re.search(r"(?:-d|--data\S*|--json) +['\"](\{.{0,2000}?\})['\"]", code)
        for name in re.findall(r'"(\w+)"\s*:', sample[1] if sample else ""):
            parameters.setdefault(name, Parameter(name, place, {"type": "string"}))
    heading = "" if "/" in section.heading else section.heading
    others = [each for each in parameters.values() if each.place != "path"]
    return Operation(
        method,
        path,
        remark or heading or one_line(section.prose.split(". ")[0], 120),
        "" if remark else section.prose,
        (*path_parameters(path, list(parameters.values())), *others),
        media_type=FORM if "x-www-form-urlencoded" in code else JSON,
    )


def _parameters(section: _Section, path: str, place: Place) -> dict[str, Parameter]:
    parameters: dict[str, Parameter] = {}
    lines = [line for line, is_code in section.lines if not is_code]
    for line, following in zip(lines, [*lines[1:], ""], strict=False):
        match = _PARAMETER.fullmatch(line)
        if match is None or re.fullmatch(r"[|: -]+", following):  # A table's heading.
            continue
        name, said = match["name"], f"{match['sample'] or ''} {match['rest']}".lower()
        kinds = (kind for kind, words in _TYPE_WORDS.items() if re.match(rf"\W*({words})\b", said))
        is_in_path = f"{{{name}}}" in path
        is_required = re.search(r"(?<!not )\brequired\b|\| *yes *\|", said)
        parameter = Parameter(
            name,
            "path" if is_in_path else place,
            {"type": next(kinds, "string")},
            is_in_path or bool(is_required),
            one_line(match["rest"].replace("|", " "), 160).strip(" :-"),
        )
        parameters.setdefault(name, parameter)
    return parameters


def _base(text: str, origins: Counter[str]) -> str:
    if stated := _BASE.search(text):
        return find_urls(text[stated.start(1) : stated.end() + 200])[0].rstrip("/")
    return origins.most_common(1)[0][0] if origins else ""


def _below(base: str, operation: Operation) -> Operation:
    """Examples spell out the /v1 that the base URL has already."""
    prefix = re.sub(_ORIGIN, "", base)
    if not operation.path.startswith(f"{prefix}/"):
        return operation
    return replace(operation, path=operation.path.removeprefix(prefix))


def _key_places(text: str) -> list[KeyPlace]:
    places: Counter[KeyPlace] = Counter()
    for match in _KEY_HEADER.finditer(text):
        if match["word"] == "Basic":
            places[KeyPlace("basic")] += 1
        elif match["word"]:
            places[KeyPlace("header", "Authorization", f"{match['word']} ")] += 1
        elif match["query"]:
            places[KeyPlace("query", match["query"])] += 1
        elif "idempot" not in match["header"].lower():
            places[KeyPlace("header", match["header"])] += 1
    return [place for place, _ in places.most_common(2)]
