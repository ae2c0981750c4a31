"""POST /tools/{name} and GET /openapi.json."""

from typing import Any

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from toolcrib.core.call import call
from toolcrib.core.profiles import listed_tools
from toolcrib.core.results import Outcome
from toolcrib.doors.rest.openapi import openapi
from toolcrib.doors.server.address import Address
from toolcrib.doors.server.callers import caller_of
from toolcrib.doors.server.responses import error_response, json_response
from toolcrib.doors.threads import in_thread
from toolcrib.errors import SetupError


def rest_routes(address: Address) -> list[Route]:
    async def describe(request: Request) -> Response:
        runtime = caller_of(request).runtime
        profile = request.query_params.get("profile", runtime.settings.profile)
        try:
            tools = listed_tools(runtime.catalogue, profile, runtime.settings.profiles)
        except SetupError as error:
            return error_response(400, str(error))
        return json_response(openapi(tools, address.url_seen_by(request)))

    return [Route("/tools/{name}", _run_tool, methods=["POST"]), Route("/openapi.json", describe)]


async def _run_tool(request: Request) -> Response:
    session, name = caller_of(request).session("rest"), request.path_params["name"]
    try:
        arguments = (await request.body()).decode("utf-8-sig")
    except UnicodeError:
        return json_response({"ok": False, "text": "The body must be JSON, in UTF-8."}, 400)
    outcome = await in_thread(call, session, name, arguments)
    is_known = outcome.ok or session.runtime.catalogue.lookup(name)
    status = 200 if outcome.ok else 403 if outcome.refused else 400 if is_known else 404
    return json_response(_body(outcome, request.query_params.get("data") == "true"), status)


def _body(outcome: Outcome, with_data: bool) -> dict[str, Any]:
    """Hosts show a model the whole body, so the data, which has no budget, comes on request."""
    numbers = {"change": outcome.change, "approval": outcome.approval}
    body = {"ok": outcome.ok, "text": outcome.text}
    body |= {name: number for name, number in numbers.items() if number}
    return {**body, "data": outcome.data} if with_data else body
