"""The routes that describe the service, in the LM Studio Agent Toolkit's shapes."""

import time
from collections.abc import Callable
from typing import Any

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from toolcrib.agent.triggers import AGENTS
from toolcrib.agent.triggers.added import added_agents
from toolcrib.agent.triggers.base import Agent
from toolcrib.doors.server.responses import json_response
from toolcrib.settings import home_folder

SERVICE = "lm-studio-agent-toolkit"
API_VERSION = "2.0"
MODEL_ID = "toolcrib"
_STARTED = int(time.time())


def about_routes(**more_health: Any) -> list[Route]:
    def health() -> dict[str, Any]:
        return _health() | more_health

    pages = {"/": _index, "/help": _help, "/health": health, "/v1/models": _models}
    pages[f"/v1/models/{MODEL_ID}"] = _model
    return [_route(path, page) for path, page in pages.items()]


def _route(path: str, page: Callable[[], dict[str, Any]]) -> Route:
    async def respond(_request: Request) -> Response:
        return json_response(page())

    return Route(path, respond, methods=["GET"])


def _all_agents() -> list[Agent]:
    return [*AGENTS, *added_agents(home_folder())]


def _agents() -> list[dict[str, Any]]:
    return [
        {
            "name": agent.name,
            "description": agent.description,
            "example": agent.example,
            "triggers": agent.triggers,
        }
        for agent in _all_agents()
    ]


def _index() -> dict[str, Any]:
    return {
        "service": SERVICE,
        "status": "running",
        "version": API_VERSION,
        "agents": _agents(),
        "endpoints": {"chat": "/v1/chat/completions", "help": "/help", "health": "/health"},
    }


def _help() -> dict[str, Any]:
    lines = ["Ask for anything in plain words: the model has toolcrib's tools. Shortcuts:"]
    lines += [
        f"- {each.name}: {each.description} Example: {each.example}" for each in _all_agents()
    ]
    return {"service": SERVICE, "help": "\n".join(lines), "agents": _agents()}


def _health() -> dict[str, Any]:
    names = [agent.name for agent in _all_agents()]
    return {"status": "healthy", "service": SERVICE, "agents_loaded": len(names), "agents": names}


def _models() -> dict[str, Any]:
    return {"object": "list", "data": [_model()]}


def _model() -> dict[str, Any]:
    return {"id": MODEL_ID, "object": "model", "created": _STARTED, "owned_by": "toolcrib"}
