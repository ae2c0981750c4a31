"""Calling any web API from its documentation."""

from typing import Annotated, Any

from msgspec import Meta

from toolcrib.core.context import Context
from toolcrib.core.results import Result
from toolcrib.core.tool import Effect, tool

_DOCS = "https://api.example.org/docs"


@tool(
    Effect.FETCHES,
    keywords="api openapi swagger rest spec endpoints operations routes reference documentation",
    examples=[
        (
            f"Which endpoints of {_DOCS} deal with invoices?",
            {"docs": _DOCS, "goal": "invoices"},
        )
    ],
    verbatim=True,
)
def api_find(
    context: Context,
    docs: str,
    goal: str = "",
    *,
    limit: Annotated[int, Meta(ge=1, le=1000)] = 8,
) -> Result:
    """List the operations of a web API that serve a goal, best first.

    Includes those that supply the ids that a match needs. A * marks a required parameter.

    Args:
        docs: The URL or file of an OpenAPI or Swagger spec, or of the API's documentation.
        goal: What you want to do. An operation, such as GET /users/{id}, gives its details.
        limit: How many to list.
    """
    from toolcrib.tools.api.discovery import load_api
    from toolcrib.tools.api.listing import listing

    return listing(load_api(context, docs, goal), goal, limit)


@tool(
    Effect.ACTS,
    keywords="api openapi swagger rest spec docs endpoint service call integration",
    examples=[
        (
            f"Using the API at {_DOCS}, list my invoices",
            {"docs": _DOCS, "request": "list my invoices"},
        )
    ],
    verbatim=True,
)
def api_call(
    context: Context,
    docs: str,
    request: str,
    endpoint: str = "",
    key: str = "",
    arguments: dict[str, Any] | None = None,
    *,
    pages: Annotated[int, Meta(ge=1, le=100)] | None = None,
    whole: bool = False,
    offered_key: str = "",
) -> Result:
    """Call a web API from its docs. request: an operation from api_find, or plain words.

    Plain words need toolcrib's own model, as in `toolcrib ask` and the chat API. Anything but a
    GET waits for the owner's approval. A saved key that is bound to the API's host is sent.

    Args:
        docs: The URL or file of an OpenAPI or Swagger spec, or of the API's documentation.
        request: Such as GET /users/{id}, GET /users/7?full=1 or "list my repositories".
        endpoint: The base URL, where the docs name none or another.
        key: The API key, or {{secret:NAME}} for a saved one.
        arguments: The operation's parameters and body fields, by name.
        pages: The most pages of a list to fetch: 1, or 10 if the request asks for all or a count.
        whole: Don't trim a long reply to the fields that were asked for.
        offered_key: Used if there is no other key, once the owner has agreed to the host.
    """
    from toolcrib.tools.api.calling import Wish, call_api

    wish = Wish(docs, request.strip(), endpoint, arguments or {}, pages, whole)
    return call_api(context, wish, key, offered_key)


TOOLS = (api_find, api_call)
