import gzip
import time

import pytest

from support.files import make_tree
from support.site import Site
from toolcrib.guard import addresses


@pytest.mark.parametrize(
    "address",
    ["127.0.0.1", "10.1.2.3", "169.254.0.7", "100.64.0.1", "0.0.0.0", "::1", "fd00::1"],
)
def test_these_addresses_are_not_public(address):
    assert not addresses.is_public(address)
    if "." in address:
        assert not addresses.is_public(f"::ffff:{address}")
        assert not addresses.is_public(f"64:ff9b::{address}")


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost", "0x7f000001", "2130706433"])
def test_loopback_needs_leave_however_it_is_spelled(crib, site, host):
    crib.fails("web_fetch", url=site.page("/", "secret").replace("127.0.0.1", host))
    assert site.visits == []


def test_each_redirect_is_checked(make_crib, site, keep):
    inner = keep(Site())
    url = site.redirect("/go", inner.page("/", "secret"))
    assert make_crib(allow_hosts=(site.host,)).call("web_fetch", url=url).approval
    assert inner.visits == []


def test_credentials_stay_with_their_origin(make_crib, site, keep):
    other = keep(Site())
    url = site.redirect("/go", other.page("/", "hello")).replace("//", "//me:pass@")
    make_crib(allow_hosts=("127.0.0.1",)).ok("web_fetch", url=url)
    assert site.visits[0].headers["Authorization"]
    assert "Authorization" not in other.visits[0].headers


def test_the_checked_address_is_the_one_connected_to(make_crib, site, monkeypatch):
    monkeypatch.setattr(addresses, "resolve", lambda host, port: ["127.0.0.1"])
    url = site.page("/", "hello").replace("127.0.0.1", "name.invalid")
    assert make_crib(allow_hosts=("name.invalid",)).ok("web_fetch", url=url) == "hello"
    assert site.visits[0].headers["Host"].startswith("name.invalid:")


def test_after_private_data_only_supplied_links_go_unasked(crib, site, root, monkeypatch):
    monkeypatch.setattr(addresses, "is_public", lambda address: True)
    make_tree(root, {"diary.txt": "private"})
    linked = site.page("/linked", "more")
    crib.ok("web_fetch", url=site.page("/", '<a href="/linked">more</a>'))
    crib.ok("file_read", path="diary.txt")
    crib.ok("web_fetch", url=linked)
    assert crib.call("web_fetch", url=f"{linked}?d=private").approval
    assert [visit.path for visit in site.visits] == ["/", "/linked"]


def test_the_decoded_size_is_capped(make_crib, site):
    url = site.page("/", gzip.compress(b"a" * 5_000_000), headers={"Content-Encoding": "gzip"})
    crib = make_crib(allow_hosts=(site.host,), web_megabytes=1)
    assert "larger than 1 MB" in crib.fails("web_fetch", url=url)


def test_a_dripping_server_is_given_up_on(make_crib, site):
    def drip(handler):
        handler.begin("text/plain")
        for _ in range(100):
            handler.wfile.write(b"x")
            time.sleep(0.1)

    site.routes["/"] = drip
    crib = make_crib(allow_hosts=(site.host,), web_timeout=1)
    assert "more than 1 s" in crib.fails("web_fetch", url=site.url)


def test_a_redirect_loop_ends(make_crib, site):
    url = site.redirect("/loop", "/loop")
    assert "redirected" in make_crib(allow_hosts=(site.host,)).fails("web_fetch", url=url)


def test_only_the_web_is_fetched(crib, root):
    make_tree(root, {"a.txt": "x"})
    assert "Only http" in crib.fails("web_fetch", url=(root / "a.txt").as_uri())
