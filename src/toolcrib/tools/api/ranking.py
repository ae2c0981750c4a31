"""Ranks operations for a goal, and finds those that supply the ids that others need."""

import math
import re
from collections import Counter
from dataclasses import dataclass

from toolcrib.text.ranking import words
from toolcrib.tools.api.operations import PLACEHOLDER, Operation, Parameter
from toolcrib.tools.api.terms import numbers, proper_names, quoted, terms, without_quoted

_VERBS = {
    "POST": "create add make new open post send submit upload register insert write file comment",
    "PUT PATCH": "update edit change rename set modify replace close reopen mark move add save put",
    "DELETE": "delete remove erase drop clear cancel revoke destroy discard purge rid",
}
_READING = re.compile(
    r"(?:please |(?:can|could) you )*(?:what|which|who|whose|when|where|why|how|is|are|was|were|"
    r"do|does|did|has|have|get|list|show|find|search|fetch|give|tell|count|look|check|read)\b"
)
_CLAUSE_BREAK = re.compile(r"[.?!;]\s+|,? (?:and|then) ")
# They tell the method, which is weighed by itself.
_CHANGE_VERBS = terms(
    "create add make new update edit change rename set modify named called titled"
)
_OWN = frozenset({"my", "mine", "i"})
_OWN_TERMS = terms("current authenticated own self")
_PLAIN_VERBS = terms("get list fetch return retrieve give find api detail info information")
_NEW_NAME = re.compile(r"\b(?:called|named|titled) \S+")
_BEFORE_QUOTE = re.compile(r"\b(\w+) [\"'\u201c]")
_PAIR = re.compile(r"(?<!\S)[\w.-]+/[\w.-]+(?![\w/])")
_SEARCH_NAMES = ("q", "query", "search", "keyword", "keywords", "term", "text", "s")
_IDENTIFIER = re.compile(r"(?i:(?:^|[_-])(?:id|uuid|guid|sid|gid))$|[a-z]I[dD]$")


@dataclass(frozen=True)
class _Entry:
    operation: Operation
    path: set[str]
    subject: set[str]
    """The path's last fixed part: what it gives or changes."""
    picked: set[str]
    """The things of which the path picks one, such as issues in /issues/{index}."""
    title: set[str]
    rest: set[str]

    @classmethod
    def of(cls, operation: Operation) -> "_Entry":
        fixed = [part for part in PLACEHOLDER.sub("", operation.path).split("/") if terms(part)]
        path = terms(" ".join(fixed))
        title = path | terms(f"{operation.summary} {operation.identifier}")
        if "me" in operation.path.split("/") or title & _OWN_TERMS:
            title.add("my")
        choices = (each.schema.get("enum", [])[:20] for each in operation.parameters)
        names = " ".join(each.name for each in operation.parameters)
        rest = terms(f"{operation.description} {operation.returns} {names} {list(choices)}")
        picked = terms(" ".join(re.findall(r"([^/{}]+)/\{", operation.path)))
        return cls(operation, path, terms(" ".join(fixed[-1:])), picked, title, rest)


class Ranking:
    def __init__(self, operations: list[Operation], goal: str) -> None:
        self._goal = goal
        self._entries = [_Entry.of(operation) for operation in operations]
        self._in_titles = Counter(term for entry in self._entries for term in entry.title)
        self._anywhere = Counter(term for each in self._entries for term in each.title | each.rest)
        self._wanted = terms(goal) | ({"my"} if _OWN & set(words(goal)) else set())
        in_quotes = self._wanted - terms(without_quoted(goal)) - {"my"}
        self._methods = _methods_meant(goal)
        self._verb = words(goal)[:1]
        self._weak = in_quotes | _PLAIN_VERBS | _CHANGE_VERBS
        self._weak |= terms(" ".join(self._verb)) if "POST" in self._methods else set()
        # The name of something new goes in the body, so it says nothing about the path.
        picking = _NEW_NAME.sub(" ", without_quoted(goal)) if "POST" in self._methods else goal
        self._wanted -= terms(goal) - terms(picking)
        self._numbers = len(numbers(goal))
        self._singled_out = terms(" ".join(_BEFORE_QUOTE.findall(picking)))
        self._singled_out = self._singled_out.union(*numbers(goal).values())
        self._plural = terms(" ".join(word for word in words(goal) if re.search("[^su]s$", word)))
        self._new_words = len(terms(picking) - self._anywhere.keys()) + len(quoted(picking))
        self._named = self._things_named(picking)
        self._has_pair = bool(_PAIR.search(goal))
        self.scores = {str(entry.operation): self._score(entry) for entry in self._entries}

    def matches(self) -> list[Operation]:
        found = [each.operation for each in self._entries if self.scores[str(each.operation)] > 0]
        return sorted(found, key=lambda operation: -self.scores[str(operation)])

    def only_listing(self) -> Operation | None:
        """ "How many tulips?" shares no word with /flowers, but an API's one list may answer it."""
        operations = (entry.operation for entry in self._entries)
        lists = [each for each in operations if each.method == "GET" and not each.in_path]
        return lists[0] if len(lists) == 1 and self._methods == {"GET"} else None

    def with_suppliers(self, limit: int) -> list[Operation]:
        """Each match is followed by the operation that finds its id."""
        found: dict[str, Operation] = {}
        for operation in self.matches():
            needs = [each for each in operation.in_path if is_identifier(each)]
            suppliers = self.suppliers(operation, needs[0]) if needs else []
            for each in (operation, *suppliers[:1]):
                found.setdefault(str(each), each)
            if len(found) >= limit:
                break
        return list(found.values())[:limit]

    def suppliers(self, operation: Operation, parameter: Parameter) -> list[Operation]:
        """Reads whose replies should hold a value for `parameter`, best first."""
        before = operation.path.partition(f"{{{parameter.name}}}")[0].rstrip("/")
        known = set(PLACEHOLDER.findall(before))
        thing = thing_picked(operation, parameter)
        has_name = bool(proper_names(self._goal))
        best = max(self.scores.values()) or 1
        fits = []
        for entry in self._entries:
            other = entry.operation
            needs = {each.name for each in other.in_path if "enum" not in each.schema}
            if other.method != "GET" or other.is_deprecated or not needs <= known:
                continue
            is_search = "search" in entry.path
            is_general = is_search and entry.path <= _PLAIN_VERBS | {"search"}
            if not thing & (entry.title | entry.rest if is_general else entry.path):
                continue
            fit = self.scores[str(other)] / best + len(needs)
            fit += (other.path.rstrip("/") == before) + 0.5 * bool(thing & entry.subject)
            fit += (1.5 if has_name else 0.6) * is_search
            fit -= 0.3 * len(entry.path - thing - self._wanted - {"search"})
            fits.append((fit, other))
        return [other for _, other in sorted(fits, key=lambda pair: -pair[0])]

    def may_mean(self, operation: Operation) -> bool:
        """Nothing is deleted unless the request has a word for it."""
        deletes = "delet" in terms(f"{operation} {operation.summary.partition(' ')[0]}")
        return not deletes or "DELETE" in self._methods

    def _rarity(self, term: str, counts: Counter[str]) -> float:
        weight = 0.3 if term in self._weak else 1
        return weight * math.log(1 + len(self._entries) / counts[term])

    def _score(self, entry: _Entry) -> float:
        wanted, operation = self._wanted, entry.operation
        score = sum(self._rarity(term, self._in_titles) for term in wanted & entry.title)
        score += 0.5 * sum(self._rarity(t, self._in_titles) for t in wanted & entry.subject)
        score *= 1 if wanted & entry.path else 0.7
        score += 0.5 * sum(
            self._rarity(t, self._anywhere) for t in wanted & entry.rest - entry.title
        )
        # Each word of its path that the goal lacks makes it a more special case than was asked for.
        unasked = entry.path - wanted - _PLAIN_VERBS
        score /= 1 + 0.08 * sum(self._rarity(term, self._in_titles) for term in unasked)
        score /= 1 + 0.03 * len(entry.title - entry.path - wanted - _PLAIN_VERBS)
        score *= self._fit_of_values(entry)
        return score * self._method_weight(operation) * (0.5 if operation.is_deprecated else 1)

    def _things_named(self, goal: str) -> set[str]:
        """The words beside one that the API never uses, as in "the acme organization"."""
        said = [terms(word) for word in goal.split()]
        is_new = [bool(each) and not each & self._anywhere.keys() for each in said]
        beside = (said[at] for at in range(len(said)) if any(is_new[max(at - 1, 0) : at + 2]))
        return set().union(*beside)

    def _fit_of_values(self, entry: _Entry) -> float:
        """A goal such as "issue 2 of acme/shop" suits a path with a place for each value."""
        operation = entry.operation
        counted = sum(each.type == "integer" for each in operation.in_path)
        named = sum(not is_identifier(p) and "enum" not in p.schema for p in operation.in_path)
        fit = 0.85 ** (max(counted - self._numbers, 0) + max(named - self._new_words, 0))
        if entry.picked & self._singled_out:
            fit *= 1.6
        elif 0 < counted <= self._numbers or entry.picked & self._named:
            fit *= 1.15
        if operation.path.endswith("}") and entry.subject & self._plural - self._singled_out:
            fit *= 0.75
        return fit * (1.3 if self._has_pair and "}/{" in operation.path else 1)

    def _method_weight(self, operation: Operation) -> float:
        if operation.method in self._methods:
            return 1
        if operation.method == "DELETE" or self._methods == {"GET"}:
            return 0.3
        if self._methods:
            return 0.6
        # The verb is the API's own, such as "fork". Where a read would do too, it comes first.
        has_verb = self._verb == words(operation.summary)[:1]
        return (1.5 if has_verb else 1) * (1 if operation.method == "GET" else 0.85)


def thing_picked(operation: Operation, parameter: Parameter) -> set[str]:
    """What a placeholder stands for: an issue, in /issues/{index}."""
    before = operation.path.partition(f"{{{parameter.name}}}")[0]
    fixed = PLACEHOLDER.sub("", before).rstrip("/").rpartition("/")[2]
    return terms(fixed) | (terms(parameter.name) - terms("id name number index"))


def is_identifier(parameter: Parameter) -> bool:
    """Whether it is a value that people don't know by heart."""
    return parameter.type == "integer" or bool(_IDENTIFIER.search(parameter.name))


def is_search_text(parameter: Parameter) -> bool:
    return parameter.place == "query" and parameter.name.lower().strip("_") in _SEARCH_NAMES


def _methods_meant(goal: str) -> set[str]:
    """From the verb that starts each clause. Empty if there is none that tells."""
    methods: set[str] = set()
    for clause in _CLAUSE_BREAK.split(without_quoted(goal).lower().strip()):
        if _READING.match(clause):
            methods.add("GET")
            continue
        start = [word for word in words(clause) if terms(word) - {"want", "lik", "need"}][:1]
        for names, verbs in _VERBS.items():
            if set(start) & set(verbs.split()):
                methods.update(names.split())
        if re.match(r"un(?!d|i|t)\w{3}", "".join(start)):
            methods.add("DELETE")
    return methods | ({"DELETE"} if re.search(r"(?i)\bget rid\b", goal) else set())
