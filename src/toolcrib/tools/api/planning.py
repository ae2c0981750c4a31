"""From plain words to a call: picks the operation, and looks up the ids that it needs."""

import re
from collections import Counter
from typing import Any

from toolcrib.errors import ToolError
from toolcrib.text.wording import listed
from toolcrib.tools.api.asking import Asker
from toolcrib.tools.api.client import Client
from toolcrib.tools.api.listing import brief
from toolcrib.tools.api.operations import Operation, Parameter
from toolcrib.tools.api.ranking import Ranking, is_identifier, is_search_text
from toolcrib.tools.api.replies import records_in
from toolcrib.tools.api.schemas import as_dict
from toolcrib.tools.api.terms import terms
from toolcrib.tools.api.trimming import LABELS

_MAX_DEPTH = 3
_SUPPLIERS_TRIED = 2
_LOOKUP_PAGES = 5
# A small model overrules the ranking wrongly more often than rightly, so it only breaks near ties.
_CONTENDER = 0.9


class Planner:
    def __init__(self, client: Client, asker: Asker) -> None:
        self._client = client
        self._asker = asker
        self._ranking = Ranking(client.api.operations, asker.request)

    def operation(self) -> Operation:
        ranking = self._ranking
        matches = list(filter(ranking.may_mean, ranking.matches()))[: self._asker.options]
        if not matches and (listing := ranking.only_listing()):
            return listing
        if not matches:
            raise ToolError(
                "No operation of this API matches the request's words. api_find lists them."
            )
        if not self._asker.is_roomy:
            least = _CONTENDER * ranking.scores[str(matches[0])]
            matches = [each for each in matches if ranking.scores[str(each)] >= least]
        uses = Counter(each.summary for each in matches)
        labels = [
            each.summary if each.summary and uses[each.summary] == 1 else f"{each} {each.summary}"
            for each in matches
        ]
        return matches[self._asker.pick(labels)]

    def arguments(
        self, operation: Operation, known: dict[str, Any], complaint: str = "", depth: int = 0
    ) -> dict[str, Any]:
        values = self._asker.fill(operation, known, complaint)
        for parameter in operation.in_path:
            if parameter.name in values:
                continue
            found = self._look_up(operation, parameter, values, depth, operation.only_reads)
            if not found:
                raise ToolError(
                    f"The request doesn't say which {parameter.name} is meant, and no lookup "
                    f"found it. Name it.\n{brief(operation)}"
                )
            values |= found
        fields = [name for name, each in operation.named.items() if each.place == "field"]
        if operation.method in ("PUT", "PATCH") and fields and not values.keys() & fields:
            raise ToolError(f"The request gives no value to set. Name one.\n{brief(operation)}")
        return values

    def corrected_names(self, operation: Operation, values: dict[str, Any]) -> dict[str, Any]:
        """After a 404: a name from the request may not be the one that the path takes."""
        names = [each for each in operation.in_path if not is_identifier(each)]
        return values | (self._look_up(operation, names[-1], values, 0, False) if names else {})

    def _look_up(
        self,
        operation: Operation,
        parameter: Parameter,
        values: dict[str, Any],
        depth: int,
        may_guess: bool,
    ) -> dict[str, Any]:
        suppliers = self._ranking.suppliers(operation, parameter) if depth < _MAX_DEPTH else []
        earlier = operation.in_path[: operation.in_path.index(parameter)]
        if parameter.name in values:  # The earlier names are in doubt too.
            suppliers = [each for each in suppliers if not each.in_path] + suppliers
        for supplier in suppliers[:_SUPPLIERS_TRIED]:
            needs = {each.name for each in supplier.in_path}
            known = {name: value for name, value in values.items() if name in needs}
            if parameter.name in values:
                searches = filter(is_search_text, supplier.parameters)
                known |= {each.name: values[parameter.name] for each in searches}
            given = self.arguments(supplier, known, depth=depth + 1)
            reply = self._client.call(
                supplier, given, 1 if "search" in supplier.path else _LOOKUP_PAGES
            )
            records = records_in(reply.value) or [reply.value]
            records = [each for each in records if _value_for(parameter, each) is not None]
            if reply.ok and (record := self._record(records, supplier, given, may_guess)):
                found = {
                    each.name: _own_value(each, record)
                    for each in earlier
                    if each.name not in needs
                }
                found[parameter.name] = _value_for(parameter, record)
                return {name: value for name, value in found.items() if value is not None}
        return {}

    def _record(
        self, records: list[Any], supplier: Operation, given: dict[str, Any], may_guess: bool
    ) -> Any:
        """The one that the request names. A write never goes to a guess."""
        said = terms(self._asker.request)
        fits = [max((_fit(label, said) for label in _labels(each)), default=0) for each in records]
        best = [each for each, fit in zip(records, fits, strict=True) if fit and fit == max(fits)]
        is_own = len(records) == 1 and not given and re.search(r"/(me|user|self)$", supplier.path)
        if len(best) == 1 or is_own:
            return (best or records)[0]
        if best and not may_guess:
            names = listed([f"{_labels(each)[0]} (id {each.get('id')})" for each in best])
            raise ToolError(f"Several match the request: {names}. Say which.")
        is_ranked = re.search(r"(?i)\b(first|top|most|latest|newest|best)\b", self._asker.request)
        is_searched = any(is_search_text(supplier.named[name]) for name in given)
        return (
            next(iter(best or records), None)
            if may_guess and (best or is_ranked or is_searched)
            else None
        )


def _labels(record: dict[str, Any]) -> list[str]:
    return [record[name] for name in LABELS if record.get(name) and isinstance(record[name], str)]


def _fit(label: str, said: set[str]) -> float:
    own = terms(label)
    shared = len(own & said)
    return shared * shared / len(own) if 2 * shared > len(own) else 0


def _value_for(parameter: Parameter, record: Any) -> Any:
    """The record's own id or name, as the parameter takes it."""
    last = re.split(r"[_-]", parameter.name.lower())[-1]
    if last in ("index", "number", "iid"):
        names = [last, "number", "id"]
    else:
        names = [last, "id"] if is_identifier(parameter) else [last, "login", "slug", "name", "id"]
    values = (as_dict(record).get(name) for name in (parameter.name, *names))
    return next((value for value in values if isinstance(value, str | int)), None)


def _own_value(parameter: Parameter, record: dict[str, Any]) -> Any:
    """What the record says of its parent, such as a repository's owner."""
    value = record.get(parameter.name)
    return _value_for(parameter, value) if isinstance(value, dict) else value
