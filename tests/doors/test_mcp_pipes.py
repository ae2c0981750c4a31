import json
import socket
import subprocess

from support.files import needs_posix
from support.processes import TOOLCRIB, cli_json

HELLO = {
    "protocolVersion": "2025-06-18",
    "capabilities": {},
    "clientInfo": {"name": "test", "version": "1"},
}


@needs_posix
def test_sockets_as_node_gives_them_carry_large_messages_and_end_the_server(root):
    (requests, stdin), (replies, stdout) = socket.socketpair(), socket.socketpair()
    with stdin, stdout:
        server = subprocess.Popen([*TOOLCRIB, "mcp"], stdin=stdin, stdout=stdout)

    def send(method, params, **more):
        message = {"jsonrpc": "2.0", "method": method, "params": params, **more}
        requests.sendall(json.dumps(message).encode() + b"\n")

    content, long_id = "a line\n" * 200_000, "7" * 1_000_000
    with server, requests, replies, replies.makefile("rb") as lines:
        send("initialize", HELLO, id=1)
        assert "result" in json.loads(lines.readline())
        send("notifications/initialized", {})
        arguments = {"path": "long.txt", "content": content}
        send("tools/call", {"name": "file_write", "arguments": arguments}, id=long_id)
        assert json.loads(lines.readline())["id"] == long_id
    assert server.returncode == 0
    assert (root / "long.txt").read_text() == content
    assert [call["tool"] for call in cli_json("log")] == ["file_write"]
