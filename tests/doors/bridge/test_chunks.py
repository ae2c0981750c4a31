import base64
import errno
import hashlib
import io
import os
import random
from concurrent.futures import ThreadPoolExecutor

import pytest

from support.processes import TOKEN, run_cli, wait_until
from toolcrib.doors.bridge.replies import Failure
from toolcrib.doors.bridge.transfer.remote import CHUNK_BYTES
from toolcrib.doors.bridge.uploads import About, Uploads

CONTENT = random.Random(0).randbytes(9500)


def send(bridge, session, index):
    chunk = CONTENT[index * 1000 :][:1000]
    return bridge.ok("/chunk/upload", chunk, session_id=session, chunk_index=index)


def start(bridge, **more):
    fields = {"path": "in/a.bin", "total_size": len(CONTENT), "chunk_size": 1000}
    return bridge.ok("/chunk/init", **fields | more)["data"]["session_id"]


def test_an_upload_outlives_the_server_and_takes_any_order(make_bridge, root):
    bridge = make_bridge()
    session = start(bridge, sha256=hashlib.sha256(CONTENT).hexdigest().upper())
    assert [send(bridge, session, index)["percent"] for index in (9, 2, 2)] == [10, 20, 20]
    bridge.server.process.kill()
    bridge = make_bridge()
    missing = bridge.ok("/chunk/status", session_id=session)["missing_chunks"]
    assert missing == [0, 1, 3, 4, 5, 6, 7, 8]
    assert "incomplete" in bridge.fails(400, "/chunk/complete", session_id=session)
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda index: send(bridge, session, index), missing))
    assert not list(root.iterdir())
    done = bridge.ok("/chunk/complete", session_id=session)
    assert (done["path"], done["size"], done["total_chunks"]) == ("a.bin", 9500, 10)
    assert (root / "in/a.bin").read_bytes() == CONTENT
    bridge.fails(400, "/chunk/status", session_id=session)
    parts = [
        bridge.ok("/chunk/download", path="in/a.bin", chunk_index=index, chunk_size=5000)
        for index in (0, 1)
    ]
    assert b"".join(base64.b64decode(part["data"]["content"]) for part in parts) == CONTENT
    assert [part["is_last"] for part in parts] == [False, True]


def test_sizes_and_hashes_are_checked(bridge, root):
    session = start(bridge, total_size=1000, sha256="0" * 64)
    for chunk, index in ((b"", 0), (b"a" * 1001, 0), (b"a" * 1000, 1), (b"a" * 1000, -1)):
        bridge.fails(400, "/chunk/upload", chunk, session_id=session, chunk_index=index)
    send(bridge, session, 0)
    assert "SHA-256" in bridge.fails(400, "/chunk/complete", session_id=session)
    for each in (session, session, "../.."):
        assert bridge.ok("/chunk/status", session_id=each, action="cancel")["cancelled"]
    bridge.fails(400, "/chunk/init", path="a", total_size=10**9, chunk_size=1)
    bridge.fails(400, "/chunk/init", path="a", total_size=1, chunk_size=0)
    assert not list(root.iterdir())
    bridge.ok("/chunk/complete", session_id=start(bridge, total_size=0))
    assert bridge.ok("/chunk/download", path="in/a.bin", chunk_index=0)["total_chunks"] == 1
    bridge.fails(400, "/chunk/download", path="in/a.bin", chunk_index=2**62)


def test_abandoned_uploads_are_swept(make_bridge, tmp_path):
    bridge = make_bridge()
    old, new = start(bridge), start(bridge)
    os.utime(tmp_path / "state/uploads" / old, (0, 0))
    make_bridge()
    wait_until(lambda: os.listdir(tmp_path / "state/uploads") == [new])


def test_a_full_disk_loses_no_chunk_and_counts_no_half_chunk(tmp_path, monkeypatch):
    upload = Uploads(tmp_path).create(About("box", "a", "a", "a", 2, 1))
    upload.put(0, io.BytesIO(b"a"), 1)

    def full(_descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(OSError, match="No space") as raised:
        upload.put(1, io.BytesIO(b"b"), 1)
    assert (Failure.of(raised.value).status, upload.missing()) == (507, [1])


def test_push_and_pull_resume_and_verify(bridge, root, tmp_path, monkeypatch):
    monkeypatch.setenv("TOOLCRIB_TOKEN", TOKEN)
    monkeypatch.setenv("TOOLCRIB_URL", bridge.server.url)
    content = random.Random(1).randbytes(2 * CHUNK_BYTES + 5)
    (source := tmp_path / "a.bin").write_bytes(content)
    digest = hashlib.sha256(content).hexdigest()
    session = start(bridge, total_size=len(content), chunk_size=CHUNK_BYTES, sha256=digest)
    bridge.ok("/chunk/upload", content[:CHUNK_BYTES], session_id=session, chunk_index=0)
    assert digest in run_cli("push", source, "box:in/").stdout
    assert (root / "in/a.bin").read_bytes() == content
    assert bridge.server.log.count("/chunk/upload") == 3

    first = bridge.ok("/chunk/download", path="in/a.bin", chunk_index=0, chunk_size=CHUNK_BYTES)
    (tmp_path / ".b.bin.part").write_bytes(content[:CHUNK_BYTES] + b"damaged")
    receipts = [f"{first['version']} {index} {first['sha256']}\n" for index in (0, 1)]
    (tmp_path / ".b.bin.receipts").write_text("".join(receipts))
    assert run_cli("pull", "box:in/a.bin", tmp_path / "b.bin").returncode == 0
    assert (tmp_path / "b.bin").read_bytes() == content
    wait_until(lambda: bridge.server.log.count("/chunk/download") >= 4)  # Logged after the reply.
    assert bridge.server.log.count("/chunk/download") == 4
    assert not list(tmp_path.glob(".b.bin*"))
    assert "--overwrite" in run_cli("pull", "box:in/a.bin", tmp_path / "b.bin").stderr

    (root / ".env").write_text("KEY=value\n")
    assert "--reveal" in run_cli("pull", "box:.env", tmp_path).stderr
    assert "TOOLCRIB_TOKEN" in run_cli("push", source, "box:", "--token", "wrong").stderr
