import gzip
import hashlib
import time

import pytest

from support.site import Site
from toolcrib.guard.approvals import Answer
from toolcrib.tools.web import patience

CONTENT = bytes(range(256)) * 1000


class Server:
    """Serves ranges, and can break off."""

    def __init__(self, site):
        self.content, self.tag, self.cuts, self.stall = CONTENT, '"1"', [], 0
        self.url = f"{site.url}/files/a.bin"
        site.routes["/files/a.bin"] = self

    def __call__(self, handler):
        start, headers = 0, {"ETag": self.tag} if self.tag else {}
        if self.tag and handler.headers["If-Range"] == self.tag:
            start = int(handler.headers["Range"][6:-1])
            headers["Content-Range"] = f"bytes {start}-{len(self.content) - 1}/{len(self.content)}"
        body = self.content[start:]
        headers["Content-Length"] = len(body)
        handler.begin("application/octet-stream", 206 if start else 200, headers)
        handler.wfile.write(body[: self.cuts.pop(0)] if self.cuts else body)
        time.sleep(self.stall)


@pytest.fixture
def server(site):
    return Server(site)


def test_a_download_is_saved_and_can_be_undone(crib, server, root):
    digest = hashlib.sha256(CONTENT).hexdigest()
    crib.ok("web_download", url=server.url, path="in/", sha256=digest.upper())
    assert (root / "in/a.bin").read_bytes() == CONTENT
    assert "already exists" in crib.fails("web_download", url=server.url, path="in")
    crib.undo()
    assert not (root / "in").exists()


def test_a_broken_download_resumes_at_a_mirror(make_crib, site, keep, root):
    mirror = keep(Site())
    server = Server(mirror)
    server.cuts = [100_000]
    make_crib(allow_hosts=("127.0.0.1",)).ok("web_download", url=site.redirect("/go", server.url))
    assert (root / "a.bin").read_bytes() == CONTENT
    assert mirror.visits[1].headers["Range"] == "bytes=99999-"


@pytest.mark.parametrize("changes", [False, True])
def test_a_slow_download_goes_on_in_the_next_call(crib, server, root, monkeypatch, changes):
    monkeypatch.setattr(patience, "CALL_SECONDS", 2)
    server.cuts, server.stall = [100_000], 60
    assert "100 KB of 256 KB" in crib.fails("web_download", url=server.url)
    assert not list(root.iterdir())
    server.stall = 0
    monkeypatch.setattr(patience, "CALL_SECONDS", 25)
    if changes:
        server.content, server.tag = b"short and new", '"2"'
    crib.ok("web_download", url=server.url)
    assert (root / "a.bin").read_bytes() == server.content


def test_a_part_or_a_wrong_file_is_never_saved(crib, make_crib, server, site, root):
    assert "SHA-256" in crib.fails("web_download", url=server.url, sha256="0" * 64)
    assert "404" in crib.fails("web_download", url=f"{site.url}/gone")
    server.tag, server.cuts = "", [10]
    assert "can't resume" in crib.fails("web_download", url=server.url)
    server.content = CONTENT * 5
    small = make_crib(allow_hosts=(site.host,), download_megabytes=1)
    assert "larger than 1 MB" in small.fails("web_download", url=server.url)
    assert not list(root.iterdir())


def test_an_approved_download_is_not_fetched_twice(make_crib, server, site, root):
    crib = make_crib(allow_hosts=(site.host,), mode="ask", ask_owner=lambda need: Answer.ONCE)
    crib.ok("web_download", url=server.url)
    assert (root / "a.bin").read_bytes() == CONTENT
    assert site.visits[1].headers["Range"] == f"bytes={len(CONTENT) - 1}-"


@pytest.mark.parametrize(
    ("offered", "saved"),
    [
        ('filename="../../.envrc"', "envrc"),
        ("filename*=UTF-8''%C3%A9t%C3%A9.txt", "été.txt"),
        ('filename="nul.txt"', "_nul.txt"),
    ],
)
def test_the_server_names_only_a_plain_file(crib, site, root, offered, saved):
    url = site.page("/get", "x", headers={"Content-Disposition": f"attachment; {offered}"})
    crib.ok("web_download", url=url)
    assert [path.name for path in root.iterdir()] == [saved]


def test_a_page_is_saved_as_markdown_or_as_one_inert_file(crib, site, keep, root):
    inner = keep(Site())
    site.page("/a.png", b"PNG", content_type="image/png")
    site.page("/a.css", "p{}", content_type="text/css")
    url = site.page(
        "/soup",
        '<title>Soup</title><link rel=stylesheet href=a.css><h1 onclick="go()">Café</h1>'
        f'<script>go()</script><img src=a.png><img src="{inner.url}/x.png">',
    )
    crib.ok("web_save", url=url)
    assert "# Café" in (root / "Soup.md").read_text("utf-8")
    assert "1 image or style left out" in crib.ok("web_save", url=url, path="soup.html")
    saved = (root / "soup.html").read_text("utf-8")
    assert all(part in saved for part in ("Café", "image/png;base64,UE5H", "text/css;base64,"))
    assert "go()" not in saved
    assert inner.visits == []


@pytest.mark.parametrize("tool", ["web_download", "web_save"])
def test_other_changes_go_on_during_a_fetch_and_are_not_overwritten(crib, site, root, tool):
    def write_meanwhile(handler):
        crib.ok("file_write", path="a.md", content="Mine")
        handler.reply("Theirs")

    site.routes["/slow"] = write_meanwhile
    assert "already exists" in crib.fails(tool, url=f"{site.url}/slow", path="a.md")
    assert (root / "a.md").read_text().strip() == "Mine"


@pytest.mark.parametrize(
    ("path", "headers", "stays_packed"),
    [
        ("/x.tar.gz", {}, True),
        ("/x.TGZ", {}, True),
        ("/get", {"Content-Disposition": 'attachment; filename="x.tar.gz"'}, True),
        ("/x.csv", {}, False),
    ],
)
def test_a_gzip_file_is_saved_as_it_was_published(crib, site, root, path, headers, stays_packed):
    packed = gzip.compress(CONTENT)
    url = site.page(path, packed, headers={"Content-Encoding": "gzip", **headers})
    crib.ok("web_download", url=url, path="saved")
    assert (root / "saved").read_bytes() == (packed if stays_packed else CONTENT)
