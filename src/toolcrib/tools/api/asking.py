"""The two questions that a model is asked: which operation, and with what values."""

import re
from dataclasses import dataclass
from typing import Any

from toolcrib.models.messages import Asks
from toolcrib.text.ranking import FILLER
from toolcrib.tools.api.operations import Operation, Parameter, one_line
from toolcrib.tools.api.ranking import is_identifier, is_search_text, thing_picked
from toolcrib.tools.api.terms import numbers, proper_names, quoted, terms, without_quoted

_ROOMY_CONTEXT = 16_000
_LONGEST_ARGUMENTS = 600
_SIZES = ("limit", "per_page", "page_size", "pagesize", "size", "count", "max_results", "top")
_PAGING = ("page", "offset", "cursor", "skip")
_STATES = ("state", "status")
_TOKEN = re.compile(r"[\w@][\w.@:=+-]*[\w=]|\w")

_PICK = "Choose the option that does what the request asks. Reply in JSON."
_PICK_EXAMPLES = [
    (
        "Options:\n- Create an order\n- Get an order\n- List a customer's orders\n"
        "Request: What has Dana ordered?",
        {"option": "List a customer's orders"},
    ),
    (
        "Options:\n- Update a book\n- List books\n- Add a book\nRequest: Rename book 4 to Dune",
        {"option": "Update a book"},
    ),
]
_FILL = "Copy the value of each parameter from the request. Use null if it has none. Reply in JSON."
_FILL_EXAMPLES: list[tuple[str, dict[str, Any]]] = [
    (
        "Call: List a shelf's books\n- library\n- shelf: name of the shelf\n- author\n"
        "Request: Which books are on central/poetry?",
        {"library": "central", "shelf": "poetry", "author": None},
    ),
    (
        "Call: Add a note\n- user\n- title\n- text: the note's content\n"
        'Request: Add a note "Buy milk" for dana saying two litres',
        {"user": "dana", "title": "Buy milk", "text": "two litres"},
    ),
]


@dataclass(frozen=True)
class Asker:
    model: Asks
    request: str

    @property
    def is_roomy(self) -> bool:
        return self.model.context_tokens >= _ROOMY_CONTEXT

    @property
    def options(self) -> int:
        """How many things to offer at once."""
        return 15 if self.is_roomy else 5

    def pick(self, labels: list[str]) -> int:
        if len(labels) == 1:
            return 0
        listed = "".join(f"- {label}\n" for label in labels)
        question = f"Options:\n{listed}Request: {self.request}"
        schema = {"properties": {"option": {"enum": labels}}, "required": ["option"]}
        chosen = self.model.choose(_PICK, _PICK_EXAMPLES, question, schema, 200).get("option")
        return labels.index(chosen) if chosen in labels else 0

    def fill(
        self, operation: Operation, known: dict[str, Any], complaint: str = ""
    ) -> dict[str, Any]:
        """Values from the request. What it doesn't say, such as an id, is left out."""
        named = {name: each for name, each in operation.named.items() if name not in known}
        values, schemas = dict(known), {}
        for name in self._offered(operation, named, complaint):
            choices = self._choices(named[name], operation)
            if choices is None:
                schema = {key: each for key, each in named[name].schema.items() if key != "default"}
                is_needed = named[name].required or is_search_text(named[name])
                schemas[name] = schema if is_needed else {"anyOf": [schema, {"type": "null"}]}
            elif len(choices) > 1:
                schemas[name] = {"enum": choices}
            elif choices:
                values[name] = choices[0]
        if not schemas:
            return values
        lines = [f"Call: {operation.summary or operation}"]
        lines += [
            f"- {name}: {one_line(named[name].description, 70)}".rstrip(": ") for name in schemas
        ]
        lines += filter(None, [complaint, f"Request: {self.request}"])
        schema = {"properties": schemas, "required": list(schemas)}
        given = self.model.choose(
            _FILL, _FILL_EXAMPLES, "\n".join(lines), schema, _LONGEST_ARGUMENTS
        )
        for name in schemas:
            if self._is_founded(named[name], given.get(name), values, complaint):
                values[name] = given[name]
        return values

    def _offered(
        self, operation: Operation, named: dict[str, Parameter], complaint: str
    ) -> list[str]:
        """A small model fills in whatever it is shown, so it sees only what is hinted at."""
        subject = terms(f"{operation.path} {operation.summary}")
        hints = {
            name: self._hint(each, subject, operation) + 3 * bool(complaint and name in complaint)
            for name, each in named.items()
            if not each.required
        }
        hinted = sorted(filter(hints.get, hints), key=lambda name: -hints[name])[: self.options]
        return [name for name, each in named.items() if each.required or name in hinted]

    def _hint(self, parameter: Parameter, subject: set[str], operation: Operation) -> float:
        said = terms(without_quoted(self.request))
        if parameter.name in _PAGING:
            return parameter.name in said
        if parameter.name.lower() in _SIZES:
            return bool(
                re.search(r"(?i)\b(?:first|top|last|latest|only|limit\w*) \d", self.request)
            )
        if "enum" in parameter.schema:
            return 3 * bool(self._said_choices(parameter))
        if is_search_text(parameter):
            return 3 * bool(
                "search" in subject | said
                or proper_names(self.request)
                or parameter.name in subject
            )
        own, rest = terms(parameter.name), said - subject
        if own and own <= said and not own <= subject:
            return 2
        is_content = parameter.name in ("name", "title", "body", "text", "content", *_STATES)
        shared = len(rest & (own | terms(parameter.description)))
        is_roomy = self.model.context_tokens >= _ROOMY_CONTEXT
        is_plain_field = not operation.only_reads and parameter.place in ("field", "body")
        return (
            is_content * is_plain_field + 0.5 * shared * (is_roomy or shared > 1) + 0.1 * is_roomy
        )

    def _choices(self, parameter: Parameter, operation: Operation) -> list[Any] | None:
        """The values worth offering: none leaves it out, and None leaves it free."""
        if "enum" in parameter.schema:
            return self._said_choices(parameter) or parameter.schema["enum"]
        if parameter.place != "path":
            return None
        if parameter.type == "integer":
            return self._numbers_for(parameter, operation)
        own = terms(f"{operation.path} {operation.summary}")
        tokens = _TOKEN.findall(re.sub(r"['\u2019]s\b", "", self.request))
        tokens = [each for each in tokens[1:] if each.lower() not in FILLER and terms(each) - own]
        if is_identifier(parameter):
            return [token for token in tokens if re.search(r"\d", token)]
        paths = re.findall(r"\S+/\S*\w", self.request) if "path" in parameter.name else []
        return list(dict.fromkeys([*proper_names(self.request), *tokens, *paths]))

    def _numbers_for(self, parameter: Parameter, operation: Operation) -> list[int]:
        """In "the urgent label of issue 3", 3 is not the label's id."""
        said, own = numbers(self.request), thing_picked(operation, parameter)
        things = set().union(*(thing_picked(operation, each) for each in operation.in_path))
        labelled = [number for number, before in said.items() if before & own]
        return labelled or [number for number, before in said.items() if not before & things]

    def _said_choices(self, parameter: Parameter) -> list[Any]:
        said = terms(self.request)
        choices = parameter.schema["enum"]
        return [each for each in choices if (own := terms(str(each))) and own <= said]

    def _is_founded(
        self, parameter: Parameter, value: Any, others: dict[str, Any], complaint: str
    ) -> bool:
        """An optional value that the request gives no ground for would change what it means."""
        if value in (None, "", [], {}):
            return False
        if parameter.required or "enum" in parameter.schema:
            return True
        if value in others.values() and not isinstance(value, bool):
            return False
        said, own = terms(self.request), terms(parameter.name)
        if own & said or parameter.name in complaint or value in quoted(self.request):
            return True
        if isinstance(value, bool):
            return False
        found, (verb, *_) = terms(str(value)), self.request.lower().split()
        if parameter.name in _STATES:  # The verb may be the value, as in "reopen".
            return all(term in said or term in verb for term in found)
        # Having nothing to put in a title, a small model repeats the request.
        return found <= said - terms(" ".join([verb, *map(str, others.values())]))
