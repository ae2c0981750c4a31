"""The numbers of Word's lists and clauses, which a document does not store but counts."""

import re
from collections import defaultdict
from collections.abc import Iterable

from toolcrib.formats.packages import Element, attribute

_ROMAN_ONES = ("", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix")
_ROMAN_TENS = ("", "x", "xx", "xxx", "xl", "l", "lx", "lxx", "lxxx", "xc")


class ListLabels:
    def __init__(self, numbering: Iterable[Element]) -> None:
        self._lists: dict[str, Element] = {}
        self._levels: dict[tuple[str, int], Element] = {}
        self._counts: dict[str, dict[int, int]] = defaultdict(dict)
        self._begun: set[str] = set()
        for part in numbering:
            self._lists |= {attribute(each, "numId"): each for each in part.findall("{*}num")}
            for scheme in part.findall("{*}abstractNum"):
                for level in scheme.findall("{*}lvl"):
                    depth = int(attribute(level, "ilvl", "0"))
                    self._levels[attribute(scheme, "abstractNumId"), depth] = level

    def take(self, listing: Element) -> str:
        """The label of the next paragraph that has these list properties, such as `2.1 `."""
        name, depth = _value(listing, "numId"), int(_value(listing, "ilvl") or 0)
        scheme = _value(self._lists.get(name), "abstractNumId")
        level = self._levels.get((scheme, depth))
        if level is None:
            return ""
        if _value(level, "numFmt") == "bullet":
            return "  " * min(depth, 8) + "- "
        counts = self._counts[scheme]
        if name not in self._begun:
            self._begun.add(name)
            for override in self._lists[name].findall("{*}lvlOverride"):
                if start := _value(override, "startOverride"):
                    counts[int(attribute(override, "ilvl", "0"))] = int(start) - 1
        counts[depth] = counts.get(depth, int(_value(level, "start") or 1) - 1) + 1
        for deeper in [each for each in counts if each > depth]:
            del counts[deeper]
        pattern = _value(level, "lvlText")
        label = re.sub(r"%(\d)", lambda slot: self._number(scheme, int(slot[1]) - 1), pattern)
        return f"{label} " if label else ""

    def _number(self, scheme: str, depth: int) -> str:
        level = self._levels.get((scheme, depth))
        number = self._counts[scheme].get(depth, int(_value(level, "start") or 1))
        style, text = _value(level, "numFmt"), str(number)
        if style.endswith("Letter") and 0 < number < 100:
            rounds, letter = divmod(number - 1, 26)
            text = chr(ord("a") + letter) * (rounds + 1)
        elif style.endswith("Roman") and 0 < number < 100:
            text = _ROMAN_TENS[number // 10] + _ROMAN_ONES[number % 10]
        return text.upper() if style.startswith("upper") else text


def _value(element: Element | None, child: str) -> str:
    return "" if element is None else attribute(element.find("{*}" + child), "val")
