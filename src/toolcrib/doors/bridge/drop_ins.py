"""The owner's own routes: `routes/<group>/*.py` files whose `register(app)` gets a Flask app."""

import importlib.util
import sys
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from starlette.requests import HTTPConnection
from starlette.routing import BaseRoute, Match
from starlette.types import Receive, Scope, Send

from toolcrib.doors.bridge.replies import Envelope, Failure
from toolcrib.doors.bridge.repositories import Repositories, Visit
from toolcrib.doors.server.callers import caller_of
from toolcrib.errors import SetupError
from toolcrib.settings import Settings

if TYPE_CHECKING:
    from flask import Flask

_HERE = "toolcrib.doors.bridge.drop_ins"
_REPLACEMENTS = {
    "auth": "Drop @require_auth: every route is behind the token.",
    "logger": "Drop @log_request: every request is logged.",
    "config": f"Use repository(name).folder, from {_HERE}.",
    "utils": (
        f"Use repository(name).path(relative) and .run(command), from {_HERE}, "
        "and return a dictionary."
    ),
}


def repository(name: str) -> Visit:
    """For drop-ins: the repository, as far as the token of the current request reaches into it."""
    from flask import current_app, request

    repositories: Repositories = current_app.extensions["toolcrib"]
    return repositories.enter(caller_of(HTTPConnection(request.environ["asgi.scope"])), name)


@dataclass
class DropIns(BaseRoute):
    app: "Flask | None" = None
    asgi: Any = None
    remarks: list[str] = field(default_factory=list)

    @property
    def described(self) -> list[str]:
        rules = self.app.url_map.iter_rules() if self.app else ()
        return [
            f"{', '.join(sorted((rule.methods or set()) - {'HEAD', 'OPTIONS'}))} {rule.rule}"
            for rule in rules
        ]

    def owns(self, path: str) -> bool:
        return bool(self.app and any(self.app.url_map.bind("").allowed_methods(path)))

    def matches(self, scope: Scope) -> tuple[Match, Scope]:
        return Match.FULL if self.owns(scope["path"]) else Match.NONE, {}

    async def handle(self, scope: Scope, receive: Receive, send: Send) -> None:
        is_read_only = caller_of(HTTPConnection(scope)).runtime.settings.mode == "read-only"
        if is_read_only and scope["method"] not in ("GET", "HEAD"):
            refusal = Envelope().error("Refused: in read-only mode a drop-in takes only GET.", 403)
            await refusal(scope, receive, send)
        else:
            await self.asgi(scope, receive, send)


def load_drop_ins(
    folders: Sequence[Path], settings: Settings, repositories: Repositories
) -> DropIns:
    files = [file for folder in folders for file in sorted(folder.glob("routes/*/*.py"))]
    files = [file for file in files if not file.name.startswith(("_", "."))]
    if not files:
        return DropIns()
    try:
        from a2wsgi import WSGIMiddleware
        from flask import Flask
    except ImportError:
        raise SetupError(f"{files[0]} needs Flask: pip install 'toolcrib[flask]'") from None
    app: Any = Flask("toolcrib", static_folder=None)
    app.extensions["toolcrib"] = repositories
    app.register_error_handler(Failure, _refusal)
    remarks = [
        f"The drop-in {file} was skipped. {problem}"
        for file in files
        if (problem := _exposure(file, settings) or _register(file, app))
    ]
    return DropIns(app, WSGIMiddleware(app), remarks)


def _refusal(failure: Failure) -> tuple[dict[str, Any], int]:
    return {"success": False, "error": str(failure)}, failure.status


def _exposure(file: Path, settings: Settings) -> str:
    for path in (file, file.resolve()):
        is_served = any(path.is_relative_to(root) for root in settings.roots)
        if is_served and not path.is_relative_to(settings.home):
            return f"A model could have written it. Move it under {settings.home / 'routes'}."
    return ""


def _register(file: Path, app: "Flask") -> str:
    """Returns what went wrong, if anything."""
    name = f"toolcrib_routes.{file.parent.name}.{file.stem}"
    spec = importlib.util.spec_from_file_location(name, file)
    assert spec and spec.loader
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    try:
        spec.loader.exec_module(module)
        module.register(app)
    except (Exception, SystemExit) as error:
        lacking = (error.name or "").partition(".")[0] if isinstance(error, ImportError) else ""
        return f"{type(error).__name__}: {error}. {_REPLACEMENTS.get(lacking, '')}".strip()
    return ""
