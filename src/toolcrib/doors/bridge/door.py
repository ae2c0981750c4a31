"""Puts the bridge's routes together."""

import asyncio
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from pathlib import Path

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import BaseRoute, Route

from toolcrib.doors.bridge import commands, reading, writing
from toolcrib.doors.bridge.drop_ins import load_drop_ins
from toolcrib.doors.bridge.install import Installer
from toolcrib.doors.bridge.repositories import Repositories
from toolcrib.doors.bridge.skill import skill_page
from toolcrib.doors.bridge.stopping import Stopping
from toolcrib.doors.bridge.uploads import Uploads
from toolcrib.doors.server.address import Address
from toolcrib.doors.server.callers import caller_of
from toolcrib.settings import Settings

_ENDPOINTS = (*reading.ENDPOINTS, *writing.ENDPOINTS, *commands.ENDPOINTS)
_PATHS = frozenset(endpoint.path for endpoint in _ENDPOINTS)
_SWEEP_SECONDS = 3600


class Bridge:
    def __init__(
        self,
        settings: Settings,
        address: Address,
        repositories: Repositories,
        drop_in_folders: Sequence[Path],
    ) -> None:
        self.repositories = repositories
        self.installer = Installer(address)
        self.drop_ins = load_drop_ins(drop_in_folders, settings, repositories)
        self.stopping = Stopping()
        self._address = address
        self._uploads = Uploads(settings.home)

    def routes(self) -> list[BaseRoute]:
        return [
            *(each.route(self.repositories, self._uploads, self.stopping) for each in _ENDPOINTS),
            Route("/SKILL.md", self._skill),
            *self.installer.routes(),
        ]

    def owns(self, path: str) -> bool:
        return path in _PATHS or self.drop_ins.owns(path)

    @asynccontextmanager
    async def sweeping(self) -> AsyncIterator[None]:
        async def sweep_for_ever() -> None:
            while True:
                await asyncio.to_thread(self._uploads.sweep)
                await asyncio.sleep(_SWEEP_SECONDS)

        task = asyncio.create_task(sweep_for_ever())
        try:
            yield
        finally:
            task.cancel()

    def _skill(self, request: Request) -> Response:
        url = self._address.url_seen_by(request)
        page = skill_page(url, caller_of(request), self.repositories, self.drop_ins.described)
        return Response(page, media_type="text/markdown")
