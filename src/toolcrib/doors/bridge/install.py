"""/install: this very toolcrib, as a script for another machine. It holds code and nothing else."""

import base64
import hashlib
import io
import secrets
import time
import zipfile
from importlib import metadata
from pathlib import Path

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

import toolcrib
from toolcrib.doors.bridge.replies import Envelope
from toolcrib.doors.server.address import Address

LINK_PATH = "/install/once"
LINK_MINUTES = 60
_MOST_LINKS = 100
_WHEEL = "Wheel-Version: 1.0\nGenerator: toolcrib\nRoot-Is-Purelib: true\nTag: py3-none-any\n"
# Nothing runs until the last line, so a download that is cut off installs nothing.
_SCRIPT = """#!/bin/sh
set -eu
install_toolcrib() {{
    folder="${{XDG_DATA_HOME:-$HOME/.local/share}}/toolcrib-program"
    mkdir -p "$folder"
    base64 -d > "$folder/{name}" <<'WHEEL'
{content}WHEEL
    if command -v uv > /dev/null; then
        uv tool install --force --reinstall-package toolcrib "$folder/{name}"
    else
        python3 -m venv --clear "$folder/environment"
        "$folder/environment/bin/pip" install "$folder/{name}"
        mkdir -p "$HOME/.local/bin"
        ln -sf "$folder/environment/bin/toolcrib" "$HOME/.local/bin/toolcrib"
    fi
    echo "Installed. Start it with: toolcrib serve"
}}
install_toolcrib
"""


class Installer:
    def __init__(self, address: Address) -> None:
        self._address = address
        self._expiries: dict[str, float] = {}

    def routes(self) -> list[Route]:
        return [
            Route("/install", lambda _request: _script()),
            Route("/install", self._new_link, methods=["POST"]),
            Route(LINK_PATH, self._follow_link),
        ]

    def one_liner(self, url: str) -> str:
        code = secrets.token_urlsafe(16)
        self._expiries[code] = time.time() + LINK_MINUTES * 60
        self._expiries = dict(list(self._expiries.items())[-_MOST_LINKS:])
        return f"curl -fsSL '{url}{LINK_PATH}?code={code}' | sh"

    async def _new_link(self, request: Request) -> Response:
        command = self.one_liner(self._address.url_seen_by(request))
        return Envelope().success({"command": command, "minutes": LINK_MINUTES})

    def _follow_link(self, request: Request) -> Response:
        if self._expiries.pop(request.query_params.get("code", ""), 0) < time.time():
            return Envelope().error("This link is used or expired. POST /install makes one.", 404)
        return _script()


def _script() -> Response:
    name = f"toolcrib-{metadata.version('toolcrib')}"
    content = base64.encodebytes(_wheel(f"{name}.dist-info")).decode()
    script = _SCRIPT.format(name=f"{name}-py3-none-any.whl", content=content)
    return Response(script, 200, {"Cache-Control": "no-store"}, "text/x-shellscript")


def _wheel(about: str) -> bytes:
    package, installed = Path(toolcrib.__file__).parent, metadata.distribution("toolcrib")
    files = {
        path.relative_to(package.parent).as_posix(): path.read_bytes()
        for path in sorted(package.rglob("[!.]*"))
        if path.is_file() and path.suffix != ".pyc"
    }
    for name in ("METADATA", "entry_points.txt", "licenses/LICENSE"):
        files[f"{about}/{name}"] = (installed.read_text(name) or "").encode()
    files[f"{about}/WHEEL"] = _WHEEL.encode()
    rows = [f"{name},sha256={_digest(data)},{len(data)}\n" for name, data in files.items()]
    files[f"{about}/RECORD"] = "".join([*rows, f"{about}/RECORD,,\n"]).encode()
    wheel = io.BytesIO()
    with zipfile.ZipFile(wheel, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return wheel.getvalue()


def _digest(data: bytes) -> str:
    return base64.urlsafe_b64encode(hashlib.sha256(data).digest()).decode().rstrip("=")
