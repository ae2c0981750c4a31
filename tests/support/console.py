"""The console's actions, asked for as its pages do."""

import re
import threading

import httpx2

from support.processes import TOKEN
from support.site import LOCALLY
from toolcrib.core.runtime import Runtime
from toolcrib.doors.bridge.config import Config
from toolcrib.doors.bridge.door import Bridge
from toolcrib.doors.bridge.repositories import Repositories
from toolcrib.doors.server.address import Address
from toolcrib.doors.server.app import build_app
from toolcrib.doors.server.running import http_server, listen, url_of
from toolcrib.extensions.catalogue import full_catalogue
from toolcrib.settings import load_settings


class ServedHere:
    """What `toolcrib serve` runs, on a thread: it starts in a fraction of a process's time."""

    def __init__(self, **flags):
        settings = load_settings(port=0, token=TOKEN, **flags)
        self._runtime = Runtime(settings, full_catalogue(settings))
        self._listener = listen(settings)
        self.url = url_of(self._listener)
        self.headers = {"Authorization": f"Bearer {TOKEN}"}
        address = Address(self.url)
        repositories = Repositories(Config().named(settings.roots), 0)
        bridge = Bridge(settings, address, repositories, [settings.home])
        service = build_app(self._runtime, address, bridge)
        self.log = f"Console {service.console_link}"
        self._server = http_server(service)
        self._thread = threading.Thread(target=self._server.run, args=([self._listener],))
        self._thread.start()

    def close(self):
        self._server.should_exit = True
        self._thread.join()
        self._listener.close()
        self._runtime.close()


def link_of(server):
    return re.search(r"Console +(\S+)", server.log)[1]


class Owner:
    def __init__(self, server, link=None):
        self.server = server
        self.http = httpx2.Client(base_url=f"{server.url}/console/", **LOCALLY)
        self.key = (link or link_of(server)).partition("#code=")[2]
        self.key = self.ok("sign_in")

    def post(self, action, /, headers=(), **given):
        headers = {"X-Console-Key": self.key, **dict(headers)}
        return self.http.post(f"api/{action}", json=given, headers=headers)

    def ok(self, action, /, **given):
        reply = self.post(action, **given)
        assert reply.status_code == 200, reply.text
        return reply.json()

    def fails(self, action, /, **given):
        reply = self.post(action, **given)
        assert reply.status_code == 400, reply.text
        return reply.json()["error"]["message"]

    def chat_until(self, chat, kind):
        """The chat's events, once the last is of this kind."""
        events = []
        while not events or events[-1]["type"] != kind:
            assert not events or events[-1]["type"] != "end", events
            events += self.ok("chat_events", chat=chat, after=len(events))
        return events

    def close(self):
        self.http.close()
