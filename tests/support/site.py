"""A web server whose pages a test sets."""

import json
import socket
import threading
from contextlib import suppress
from dataclasses import dataclass
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

LOCALLY = {"trust_env": False, "timeout": 60}
"""For an HTTP client: no proxy, and more patience than the 5 s that a busy machine can exceed."""


@dataclass
class Visit:
    method: str
    path: str
    headers: Message
    body: bytes

    def json(self):
        return json.loads(self.body)


class Handler(BaseHTTPRequestHandler):
    def handle_any(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.visit = Visit(self.command, self.path, self.headers, body)
        site = self.server.site
        site.visits.append(self.visit)
        respond = site.routes.get(self.path) or site.routes.get(self.path.partition("?")[0])
        with suppress(ConnectionError):
            respond(self) if respond else self.reply("Not found", status=404)

    do_GET = do_POST = do_PUT = do_PATCH = do_DELETE = do_HEAD = handle_any

    def begin(self, content_type, status=200, headers=None):
        self.send_response(status)
        for name, value in {"Content-Type": content_type, **(headers or {})}.items():
            self.send_header(name, value)
        self.end_headers()

    def reply(self, body, content_type="text/html; charset=utf-8", status=200, headers=None):
        if isinstance(body, dict | list):
            body, content_type = json.dumps(body), "application/json"
        body = body.encode() if isinstance(body, str) else body
        self.begin(content_type, status, {"Content-Length": len(body), **(headers or {})})
        if self.command != "HEAD":
            self.wfile.write(body)

    def log_message(self, *_):
        pass


class Site:
    def __init__(self):
        self.routes = {}
        """Path to a function that takes the Handler."""
        self.visits = []
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self._server.site = self
        self.host = f"127.0.0.1:{self._server.server_port}"
        self.url = f"http://{self.host}"
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()

    def page(self, path, body, **how):
        self.routes[path] = lambda handler: handler.reply(body, **how)
        return self.url + path

    def redirect(self, path, target):
        return self.page(path, "", status=302, headers={"Location": target})

    def close(self):
        self._server.shutdown()
        self._server.server_close()


def closed_port():
    """A bound socket that does not listen: connections are refused while it is kept."""
    holder = socket.socket()
    holder.bind(("127.0.0.1", 0))
    return holder


def free_port():
    """For another program to listen on. TIME_WAIT keeps it from being handed out for a minute."""
    with socket.create_server(("127.0.0.1", 0)) as server:
        with socket.create_connection(server.getsockname()):
            server.accept()[0].close()
        return server.getsockname()[1]
