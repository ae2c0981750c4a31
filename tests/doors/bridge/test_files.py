import base64
import hashlib
import json
import random
import re
import zipfile

import httpx2
import pytest
from hypothesis import given, strategies

from support.bridge import BridgeClient
from support.files import make_tree, needs_posix
from support.processes import TOKEN, cli_json, run_cli, wait_until
from support.site import LOCALLY
from toolcrib.doors.bridge.text_runs import text_within

READ = "/file/read_safe"


def test_reads_have_the_original_shapes(bridge, root):
    (root / "a.txt").write_bytes("one\r\ntwö\r\nthree\r\n".encode())
    (root / "wide.txt").write_bytes("é\nb\n".encode("utf-16"))
    (root / "empty").touch()
    response = bridge.post(READ, path="a.txt")
    reply = response.json()
    metadata = reply.pop("metadata")
    assert reply == {
        "success": True,
        "path": "a.txt",
        "repository": "box",
        "content": "one\r\ntwö\r\nthree\r\n",
        "encoding": "utf-8",
        "size": 18,
        "mime_type": "text/plain",
        "lines": 4,
    }
    assert re.fullmatch("[0-9a-f]{8}", metadata["request_id"])
    assert metadata["request_id"] == response.headers["X-Request-ID"]
    assert metadata["timestamp"].endswith("Z")
    for lines, content, span in [
        ({"line_start": 2, "line_end": 2}, "twö\r\n", (2, 2, 1)),
        ({"line_start": "3"}, "three\r\n", (3, 3, 1)),
        ({"line_end": 1}, "one\r\n", (1, 1, 1)),
        ({"line_start": 8, "line_end": 9}, "", (8, 9, 0)),
    ]:
        reply = bridge.ok(READ, path="a.txt", **lines)
        assert (reply["content"], tuple(reply["line_range"].values())) == (content, span)
    assert bridge.ok(READ, path="empty")["lines"] == 0
    assert bridge.ok(READ, path="wide.txt", encoding="utf-16")["content"] == "é\nb\n"
    binary = bridge.ok(READ, path="wide.txt", encoding="base64")
    assert base64.b64decode(binary["content"]) == (root / "wide.txt").read_bytes()
    download = bridge.http.get("/file/download", params={"repository": "box", "path": "a.txt"})
    assert download.content == (root / "a.txt").read_bytes()
    assert download.headers["Content-Disposition"].startswith('attachment; filename="a.txt"')
    assert bridge.http.get("/health").json()["repositories_count"] == 1
    assert {"bridge"} == {call["door"] for call in cli_json("log")}


def test_bad_requests_name_their_cause(bridge, root):
    make_tree(root, {"sub/a.txt": "a"})
    (root / "latin.txt").write_bytes(b"caf\xe9")
    for status, code, fields in [
        (404, 1001, {"path": "nothing.txt"}),
        (400, 1008, {"path": "sub"}),
        (400, 1006, {"path": "latin.txt"}),
        (400, 1006, {"path": "latin.txt", "encoding": "zlib"}),
        (400, 1006, {"path": "latin.txt", "line_start": -1}),
        (400, 1006, {"path": ["latin.txt"]}),
        (400, 1006, {"path": "a\0"}),
        (400, 1006, {"path": "latin.txt", "repository": "other"}),
        (400, 4004, {}),
    ]:
        assert bridge.fails(status, READ, **fields)["code"] == code, fields
    assert "not found" in bridge.fails(404, "/file/download", path="nothing.txt")
    assert "Missing required field: file" in bridge.fails(400, "/file/upload", path="a")
    assert "not a regular file" in bridge.fails(400, "/file/upload", b"a", path="sub")
    assert "SHA-256" in bridge.fails(400, "/file/upload", b"a", path="a", sha256="0" * 64)
    assert "up to" in bridge.fails(413, "/command/execute", command="a" * 1_100_000)
    for body in (b"{", b"[]", b"\xff", b"[" * 9000, b'{"repository": "\\ud800", "path": "a"}'):
        assert bridge.http.post("/chunk/download", content=body).status_code == 400
    unsigned = httpx2.post(bridge.server.url + READ, **LOCALLY)
    assert (unsigned.status_code, unsigned.json()["error"]) == (401, "Unauthorized")


@needs_posix
def test_even_full_mode_keeps_to_the_repository(make_bridge, root):
    make_tree(root.parent, {"box-x/private.txt": "private"})
    (root / "link").symlink_to(root.parent / "box-x")
    bridge = make_bridge("--mode", "full", "--root", root, "--root", root.parent / "box-x")
    for path in ("../box-x/private.txt", "link/private.txt", f"{root}-x/private.txt"):
        assert "outside" in bridge.fails(400, READ, path=path)["message"]
        assert "outside" in bridge.fails(400, "/file/upload", b"a", path=path)
        assert "outside" in bridge.fails(400, "/chunk/init", path=path, total_size=1)
    assert bridge.ok(READ, repository="box-x", path="private.txt")["content"] == "private"


def test_uploads_of_any_size_can_be_undone(bridge, root):
    large, larger = (random.Random(size).randbytes(size) for size in (2_000_000, 34_000_000))
    reply = bridge.ok("/file/upload", large, path="new/a.bin")
    assert (reply["size"], reply["original_filename"]) == (len(large), "sent.bin")
    assert reply["sha256"] == hashlib.sha256(large).hexdigest()
    bridge.ok("/file/upload", larger, path="new/a.bin")
    assert bridge.post("/file/download", path="new/a.bin").content == larger
    bridge.fails(413, READ, path="new/a.bin", encoding="base64")
    bridge.ok("/file/upload", b"", path="new/a.bin")
    for content in (larger, large):
        assert run_cli("undo").returncode == 0
        assert (root / "new/a.bin").read_bytes() == content
    assert run_cli("undo").returncode == 0
    assert not (root / "new").exists()


def test_secrets_are_masked_or_refused_and_never_lost(make_bridge, root):
    value = "v4lue-0f-the-key-9"
    make_tree(root, {".env": f"API_KEY={value}\n", "notes.txt": f"it is {TOKEN}\n"})
    with zipfile.ZipFile(root / "all.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.write(root / ".env", ".env")
    noise = random.Random(1).randbytes(6_000_000)
    for name, encoding in (("narrow.bin", "ascii"), ("wide.bin", "utf-16-le")):
        (root / name).write_bytes(noise[:5_242_875] + value.encode(encoding) + noise)
    bridge = make_bridge()
    for path in (".env", "notes.txt"):
        shown = bridge.ok(READ, path=path)["content"]
        assert "[masked secret]" in shown
        assert bridge.post("/file/download", path=path).text == shown
        chunk = bridge.ok("/chunk/download", path=path, chunk_index=0)
        assert (base64.b64decode(chunk["content"]).decode(), chunk["masked"]) == (shown, True)
        assert "would be lost" in bridge.fails(403, "/file/upload", shown.encode(), path=path)
    bridge.fails(403, "/file/download", path="all.zip")
    bridge.fails(403, READ, path="all.zip", encoding="latin-1")
    bridge.fails(403, READ, path="notes.txt", encoding="cp037")
    for path in ("narrow.bin", "wide.bin"):
        for index in (0, 1):
            bridge.fails(403, "/chunk/download", path=path, chunk_index=index)
    (root / "late.bin").write_bytes(noise * 2 + value.encode())
    with pytest.raises(httpx2.RemoteProtocolError):
        bridge.post("/file/download", path="late.bin")
    run_cli("approve", "--reveal", ".env")
    wait_until(lambda: value in bridge.post("/file/download", path=".env").text)


def test_a_tokens_limits_and_the_owners_rules_hold(make_bridge, root, keep):
    make_tree(root, {"open/a.txt": "a", "closed.txt": "b"})
    owner = make_bridge()
    session = owner.ok("/chunk/init", path="new.txt", total_size=1)["session_id"]

    def holder(*limits):
        return keep(BridgeClient(owner.server, cli_json("token", "create", *limits)["token"]))

    narrow, reader = holder("--root", root / "open"), holder("--mode", "read-only")
    assert narrow.ok(READ, path="open/a.txt")["content"] == "a"
    narrow.fails(400, READ, path="closed.txt")
    for limited, status in ((narrow, 400), (reader, 403)):
        limited.fails(status, "/file/upload", b"a", path="closed.txt")
        limited.fails(status, "/chunk/upload", b"a", session_id=session, chunk_index=0)
        limited.fails(status, "/chunk/status", session_id=session, action="cancel")
    reader.fails(403, "/command/execute", command="echo a")
    ruled = make_bridge(TOOLCRIB_DENY_TOOLS="file_write,file_read")
    ruled.fails(403, "/file/upload", b"a", path="closed.txt")
    ruled.fails(403, "/file/download", path="closed.txt")
    ruled.fails(403, READ, path="closed.txt")
    assert (root / "closed.txt").read_text() == "b"


def test_a_config_names_the_repositories(make_bridge, root, tmp_path, keep):
    token = "k8Jq-from-the-config-41x"
    repositories = {
        "my-project": {"path": str(root)},
        "off": {"path": str(tmp_path), "enabled": False},
        "gone": {"path": "nowhere"},
    }
    saved = {"host": "0.0.0.0", "debug": True, "auth_token": token, "repositories": repositories}
    (config := root / "config.json").write_text(json.dumps(saved), encoding="utf-8-sig")
    server = make_bridge("--config", config).server
    bridge = keep(BridgeClient(server, token))
    assert "127.0.0.1" in server.url
    assert "gone is disabled" in server.log
    assert (
        token
        not in server.log + bridge.ok(READ, repository="my-project", path=config.name)["content"]
    )
    assert "disabled" in bridge.fails(400, "/file/download", repository="off", path="a")
    for change, cause in [
        ({"auth_token": "CHANGE_THIS_TO_A_STRONG_TOKEN"}, "placeholder"),
        ({"repositories": {"all": {"path": str(tmp_path)}}}, "has changed"),
        ({"repositories": []}, "not a valid config"),
    ]:
        config.write_text(json.dumps(saved | change))
        assert cause in run_cli("serve", "--port", 0, "--config", config, timeout=30).stderr


@given(
    strategies.text(strategies.characters(min_codepoint=32, max_codepoint=126), min_size=6),
    strategies.sampled_from(["ascii", "utf-16-le", "utf-32-be"]),
    strategies.integers(0, 30) | strategies.integers(2**18 - 30, 2**18),
    strategies.binary(max_size=20),
)
def test_sifting_binary_data_loses_no_secret(secret, encoding, place, after):
    assert secret in text_within(b"\xff" * place + secret.encode(encoding) + after)
