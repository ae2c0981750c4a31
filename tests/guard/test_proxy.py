import http.client
from base64 import b64encode

import httpx2
import pytest

from support.site import LOCALLY, Site
from toolcrib.core.context import Context
from toolcrib.guard.permit import ApprovalNeeded


@pytest.fixture
def web(make_crib, site):
    return Context(make_crib(allow_hosts=(site.host,)).session, ()).web


def fetch(url, proxy_url, **how):
    with httpx2.Client(proxy=proxy_url, follow_redirects=True, **LOCALLY) as client:
        return client.request(how.pop("method", "GET"), url, **how).raise_for_status()


def test_an_allowed_host_is_reached_without_the_proxys_password(web, site):
    url = site.page("/a", "x" * 300_000)
    with web.proxy(url) as proxy:
        assert (
            len(fetch(f"{url}?b=1", proxy.url, method="POST", content=b"y" * 300_000).text)
            == 300_000
        )
    visit = site.visits[0]
    assert (visit.path, len(visit.body)) == ("/a?b=1", 300_000)
    assert "Proxy-Authorization" not in visit.headers


def test_a_redirect_to_a_private_address_asks_the_owner(web, site, keep):
    inner = keep(Site())
    url = site.redirect("/go", inner.page("/", "secret"))
    with pytest.raises(ApprovalNeeded) as stop, web.proxy(url) as proxy:
        fetch(url, proxy.url)
    assert stop.value.need.scope == inner.host
    assert inner.visits == []


def test_tunnels_are_checked_too(web, site, keep):
    def through_tunnel(host):
        login = b64encode(f"{proxy.username}:{proxy.password}".encode()).decode()
        connection = keep(http.client.HTTPConnection(proxy.host))
        connection.set_tunnel(host, headers={"Proxy-Authorization": f"Basic {login}"})
        connection.request("GET", "/")
        return connection.getresponse().read()

    inner = keep(Site())
    with web.proxy(site.page("/", "hello")) as proxy:
        assert through_tunnel(site.host) == b"hello"
        with pytest.raises(OSError, match="403"):
            through_tunnel(inner.host)
    assert inner.visits == []


def test_other_programs_cannot_use_it(web, site):
    with web.proxy(site.url) as proxy, pytest.raises(httpx2.HTTPStatusError, match="407"):
        fetch(site.url, f"http://{proxy.host}")
    assert site.visits == []
