"""A client of the bridge, which sends what Local Agent Server's clients send."""

import httpx2

from support.site import LOCALLY


class BridgeClient:
    def __init__(self, server, token=None):
        self.server = server
        headers = {"Authorization": f"Bearer {token}"} if token else server.headers
        self.http = httpx2.Client(base_url=server.url, headers=headers, **LOCALLY)

    def post(self, route, file=None, **fields):
        fields.setdefault("repository", "box")
        if file is None:
            return self.http.post(route, json=fields)
        return self.http.post(route, data=fields, files={"file": ("sent.bin", file)})

    def ok(self, route, file=None, **fields):
        reply = self.post(route, file, **fields)
        assert (reply.status_code, reply.json()["success"]) == (200, True), reply.text
        return reply.json()

    def fails(self, status, route, file=None, **fields):
        reply = self.post(route, file, **fields)
        assert (reply.status_code, reply.json()["success"]) == (status, False), reply.text
        return reply.json()["error"]

    def close(self):
        self.http.close()
