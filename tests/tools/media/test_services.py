import shutil
from contextlib import closing

import pytest

from support.files import make_tree
from support.processes import wait_until
from support.qbittorrent import PASSWORD, RealQbittorrent, torrent_of
from toolcrib.guard.approvals import Answer
from toolcrib.tools.media import qbittorrent


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    if not shutil.which("qbittorrent-nox"):
        pytest.skip("qbittorrent-nox is not installed")
    with closing(RealQbittorrent(tmp_path_factory.mktemp("qbittorrent"))) as running:
        yield running


@pytest.fixture
def asked():
    return []


@pytest.fixture
def connect(make_crib, tmp_path, asked):
    def agree(need):
        asked.append(f"{need.summary}\n{need.detail}")
        return Answer.ALWAYS if "secret" in need.summary else Answer.ONCE

    def connected(service, secret, **how):
        make_tree(tmp_path, {"state/.env": secret})
        qbittorrent._sessions.clear()
        return make_crib(**{"services": service, "ask_owner": agree, **how})

    return connected


@pytest.fixture
def client(connect, server):
    return connect(f"qbittorrent=http://owner@{server.host}", f"qbittorrent_password='{PASSWORD}'")


def test_a_torrent_from_adding_to_removal(client, server, root, asked):
    (server.saved / "notes.txt").write_bytes(b"hello")
    make_tree(root, {"a.torrent": torrent_of("notes.txt", b"hello")})
    client.ok("torrent_add", source="a.torrent", tags="mine")
    wait_until(lambda: "100% of 5 B, mine" in client.ok("torrent_list"))
    assert "there already" in client.fails("torrent_add", source="a.torrent")
    client.ok("torrent_control", action="set", torrent="notes", upload_limit=50)
    for action in ("recheck", "reannounce", "resume", "pause"):
        client.ok("torrent_control", action=action, torrent="notes")
    wait_until(lambda: "notes.txt" in client.ok("torrent_list", state="paused"))
    assert "upload limit 50 KiB/s\nnotes.txt (5 B" in client.ok("torrent_info", torrent="notes")
    client.ok("torrent_control", action="remove", torrent="notes.txt")
    wait_until(lambda: "notes.txt" not in client.ok("torrent_list"))
    assert (server.saved / "notes.txt").exists()
    assert "In qBittorrent, remove notes.txt" in asked[-1]
    assert not any("SID" in question or "canary" in question for question in asked)


def test_an_unclear_name_changes_nothing(client, root):
    for letter in "ab":
        link = f"magnet:?xt=urn:btih:{letter * 40}&dn=disc-{letter}"
        client.ok("torrent_add", source=link, paused=True)
    wait_until(lambda: client.ok("torrent_list").count("disc-") == 2)
    assert "Several" in client.fails("torrent_control", action="remove", torrent="disc")
    assert "No torrent" in client.fails("torrent_control", action="remove", torrent="bbb")
    make_tree(root, {"diary.txt": "dear diary"})
    assert "not a .torrent" in client.fails("torrent_add", source="diary.txt")
    client.ok("torrent_control", action="remove", torrent="aaaaaaaa, bbbbbbbb")


def test_the_named_folder_wins_over_automatic_management(client, tmp_path):
    link = f"magnet:?xt=urn:btih:{'f' * 40}&dn=placed"
    client.ok("torrent_add", source=link, paused=True, save_path=str(tmp_path))
    wait_until(lambda: "placed" in client.ok("torrent_list"))
    assert f"In {tmp_path}," in client.ok("torrent_info", torrent="placed")


def test_a_search_runs_the_owners_plugin(client):
    wait_until(lambda: "shelf" in client.ok("torrent_search"))
    found = client.call("torrent_search", query="atlas")
    assert "atlas (2 MB, 3 seeds) magnet:" in found.text
    client.ok("torrent_search", search=found.data["search"], delete=True)
    assert "no search" in client.fails("torrent_search", search=found.data["search"])


def test_a_wrong_password_and_a_missing_setting_are_named(connect, server, make_crib):
    assert "setting services" in make_crib().fails("torrent_list")
    crib = connect(f"qbittorrent=http://owner@{server.host}", "qbittorrent_password=wrong-pass-1")
    assert "turned down the user owner" in crib.fails("torrent_list")


def test_nothing_is_added_before_the_owner_agrees(connect, site):
    crib = connect(f"qbittorrent={site.url}", "", ask_owner=None)
    assert crib.call("torrent_add", source=f"magnet:?xt=urn:btih:{'d' * 40}").approval
    assert not site.visits


def test_version_five_has_other_names_for_pausing(connect, site):
    site.page("/api/v2/torrents/info", [{"hash": "e" * 40, "name": "disc"}])
    site.page("/api/v2/torrents/stop", "", content_type="text/plain")
    connect(f"qbittorrent={site.url}", "").ok("torrent_control", action="pause", torrent="all")
    assert site.visits[-1].body == b"hashes=" + b"e" * 40


def test_version_five_turns_a_duplicate_down_by_its_status(connect, site):
    site.page("/api/v2/torrents/add", "Conflict", content_type="text/plain", status=409)
    crib = connect(f"qbittorrent={site.url}", "")
    assert "there already" in crib.fails("torrent_add", source=f"magnet:?xt=urn:btih:{'d' * 40}")


def test_seerr(connect, site, asked):
    film = {"id": 19, "mediaType": "movie", "title": "Metropolis", "releaseDate": "1927-02-06"}
    request = {"id": 7, "status": 1, "media": {"mediaType": "movie", "tmdbId": 19}}
    site.page("/api/v1/search", {"results": [film, {"id": 1, "mediaType": "person"}]})
    site.page("/api/v1/status", {"version": "3.0.0"})
    site.page("/api/v1/movie/19", film)
    site.page("/api/v1/request", {**request, "pageInfo": {"results": 1}, "results": [request]})
    site.page("/api/v1/user/1", {"id": 1, "plexToken": "other-key"})
    crib = connect(f"seerr={site.url}", "seerr_api_key=canary-seerr-1")
    assert crib.ok("seerr_search", query="a b&c") == "movie 19: Metropolis (1927), not here"
    assert site.visits[-1].path.endswith("query=a%20b%26c")
    assert site.visits[-1].headers["X-Api-Key"] == "canary-seerr-1"
    assert "request 7: Metropolis (1927), movie 19, pending" in crib.ok("seerr_status")
    site.page("/api/v1/movie/19", {"message": "Unable to retrieve movie."}, status=500)
    assert "request 7: title unknown, movie 19" in crib.ok("seerr_status")
    assert crib.ok("seerr_request", kind="tv", id=5) == "Request 7 is pending."
    assert site.visits[-1].json() == {"mediaType": "tv", "mediaId": 5, "seasons": "all"}
    assert "Send POST" in asked[-1]
    assert "other-key" not in crib.ok("seerr_call", endpoint="/api/v1/user/1")
    assert "Refused" in crib.fails("seerr_call", endpoint="%53ettings/main")
    assert "below /api/v1/" in crib.fails("seerr_call", endpoint="user/../settings/main")
