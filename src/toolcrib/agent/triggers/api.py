"""The API caller: `api_call: docs=URL endpoint=URL key:KEY what to do`."""

import re
from dataclasses import dataclass

from toolcrib.agent.request import Request, text_of
from toolcrib.agent.triggers.base import Action, Agent
from toolcrib.agent.turn import Turn
from toolcrib.errors import ToolError
from toolcrib.guard.env_files import secret_name
from toolcrib.guard.secrets import SECRET_REFERENCE
from toolcrib.guard.web_urls import parse_or_none
from toolcrib.text.ranking import words
from toolcrib.text.urls import find_urls

_LONGEST_MESSAGE = 10_000
_TRIGGER = re.compile(r"(?<!\S)api_call:", re.IGNORECASE)
_DOCS = re.compile(r"(?<!\S)docs ?= ?[\"'<]?(?:https?://|\S+\.(?:json|ya?ml)\b)", re.IGNORECASE)
_OPTION = re.compile(
    r'(?P<prose>(?<!\S)"[^"\n]*")|'
    r"(?:(?<!\S)|(?<=api_call:))(?:(?P<name>docs|endpoint) ?[=:]|(?:api[_ -]?)?key ?[:=]) ?"
    r"""(?:(?P<quote>["'`])(?P<quoted>.+?)(?P=quote)|<?(?P<bare>\{\{.+?\}\}|\S+?)>?[,;]?(?!\S))""",
    re.IGNORECASE,
)
_SYSTEM_FACT = re.compile(
    r"(?P<service>(?:[\w'-]{1,30} ){1,4})"
    r"(?:key|token|(?P<kind>(?:base|table|database|project|workspace|app) id)) ?[:=] ?"
    r"""["'`]?(?P<value>[^\s"'`,;]*[^\s"'`,;.])""",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class _Fact:
    """A line of a system message, such as `Airtable base id: app1`."""

    service: str
    kind: str
    """Empty for a key."""
    value: str


def hide_keys(turn: Turn, request: Request) -> None:
    """Clients send the history again with each message, so every key in it is masked."""
    texts = [
        text_of(each)[:_LONGEST_MESSAGE] for each in request.messages if each["role"] == "user"
    ]
    calls = [_arguments(text) for text in texts if _is_call(text)]
    keys = [call.get("key", "") for call in calls]
    keys += [fact.value for fact in _system_facts(request) if calls and not fact.kind]
    names = turn.session.runtime.secrets.all() if keys else {}
    for key in keys:
        if key and not SECRET_REFERENCE.search(key) and secret_name(key) not in names:
            turn.session.runtime.redactor.add(key)


def _is_call(text: str) -> bool:
    return bool(_TRIGGER.search(text) or _DOCS.search(text))


def _arguments(text: str) -> dict[str, str]:
    arguments: dict[str, str] = {}

    def take(option: re.Match[str]) -> str:
        name = (option["name"] or "key").lower()
        if option["prose"] or name in arguments:
            return option[0]
        arguments[name] = option["quoted"] or option["bare"]
        return ""

    rest = _TRIGGER.sub("", _OPTION.sub(take, text))
    if "docs" not in arguments and (urls := find_urls(rest)):
        arguments["docs"], rest = urls[0], rest.replace(urls[0], "", 1)
    return {**arguments, "request": rest.strip()}


def _system_facts(request: Request) -> list[_Fact]:
    texts = (text_of(each) for each in request.messages if each["role"] == "system")
    found = _SYSTEM_FACT.finditer("\n".join(texts)[: 10 * _LONGEST_MESSAGE])
    return [_Fact(each["service"], each["kind"] or "", each["value"]) for each in found]


def _with_system_facts(arguments: dict[str, str], request: Request) -> dict[str, str]:
    """Those of the service that the address is named after: api.stripe.com is Stripe's."""
    url = parse_or_none(arguments.get("endpoint") or arguments["docs"])
    label = set(words(url.host.split(".")[-2:][0])) if url else set()
    added = dict(arguments)
    for fact in _system_facts(request):
        if not label or not label <= set(words(fact.service)):
            continue
        if not fact.kind:
            added["offered_key"] = fact.value
        elif not re.match(r"[A-Z]+ /", added["request"]):
            added["request"] += f"\n{fact.kind}: {fact.value}"
    return added


def _match(turn: Turn, request: Request, text: str) -> Action | None:
    if len(text) > _LONGEST_MESSAGE or not _is_call(text):
        return None
    arguments = _arguments(text)

    def call(_previous: str) -> str:
        if not (arguments.get("docs") and arguments["request"]):
            raise ToolError(f"Give the docs and what to do, as in `{API_CALLER.example}`.")
        outcome = turn.run_tool("api_call", _with_system_facts(arguments, request))
        if "curl" not in outcome.data:
            raise ToolError(outcome.text)
        report = f"{outcome.text}\n\n{outcome.data['curl']}"
        # The API's text can't close a fence that is longer than any run of backticks in it.
        fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", report))])
        reply = f"API Call Result\n\n{fence}\n{report}\n{fence}"
        if not outcome.ok:
            raise ToolError(reply)
        return reply

    return call


API_CALLER = Agent(
    "api_caller",
    "Calls any web API from its documentation.",
    "api_call: docs=https://api.example.org/docs key:KEY Get my repositories",
    ("api_call:", "docs=<url>"),
    _match,
)
