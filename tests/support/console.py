"""The console's actions, asked for as its pages do."""

import re

import httpx2


def link_of(server):
    return re.search(r"Console +(\S+)", server.log)[1]


class Owner:
    def __init__(self, server, link=None):
        self.server = server
        self.http = httpx2.Client(base_url=f"{server.url}/console/", trust_env=False, timeout=60)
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
