import base64
import json
import logging
from contextlib import closing
from urllib.parse import quote

import pytest

from support.files import make_tree
from support.keyrings import save_secret
from support.processes import cli_json, run_cli
from support.site import Site
from toolcrib.core.context import Context
from toolcrib.errors import Refused
from toolcrib.guard import addresses
from toolcrib.guard.approvals import Answer

VALUE = "canary_7+x/y=*z*"
KEY = "{{secret:pay}}"
BEARER = {"Authorization": f"Bearer {KEY}"}


class Owner:
    def __init__(self, answer):
        self.answer = answer
        self.asked = []

    def __call__(self, need):
        self.asked.append(need)
        return self.answer


@pytest.fixture
def owner():
    return Owner(Answer.ONCE)


@pytest.fixture
def crib(make_crib, owner):
    return make_crib(ask_owner=owner, allow_hosts=("127.0.0.1",))


@pytest.fixture
def bound(crib, site):
    secrets = crib.runtime.secrets
    secrets.vault.save("pay", VALUE, in_file=True)
    secrets.bind(secrets.find("pay"), [site.host])


@pytest.mark.parametrize(
    ("body", "content_type"),
    [
        ('{"name": "Zoë"}', "application/json"),
        ("a=1&b=two", "application/x-www-form-urlencoded"),
        ("plain words", "text/plain; charset=utf-8"),
    ],
)
def test_a_post_is_shown_whole_and_sent_once(crib, site, owner, body, content_type):
    url = site.page("/items", {"id": 7}, status=201, headers={"Location": "/items/7"})
    text = crib.ok("http_request", method="post", url=url, headers={"X-Try": 2}, body=body)
    assert text == 'HTTP 201\nlocation: /items/7\n{"id": 7}'
    [need], [visit] = owner.asked, site.visits
    assert need.detail == f"POST {url}\nX-Try: 2\nContent-Type: {content_type}\n\n{body}"
    assert (visit.body.decode(), visit.headers["Content-Type"]) == (body, content_type)


def test_a_queued_post_is_sent_once_after_approval(make_crib, site):
    crib = make_crib(allow_hosts=(site.host,))
    request = {"method": "POST", "url": site.page("/", "made"), "body": "one"}
    run_cli("approve", crib.call("http_request", **request).approval, "--allow-host", site.host)
    assert crib.call("http_request", **{**request, "body": "two"}).approval
    assert "made" in crib.ok("http_request", **request)
    assert crib.call("http_request", **request).approval
    assert [visit.body for visit in site.visits] == [b"one"]


@pytest.mark.parametrize(
    "request_",
    [
        {"method": "DELETE"},
        {"body": "x"},
        {"headers": {"X-HTTP-Method-Override": "DELETE"}},
        {"url": "?_method=delete"},
    ],
)
def test_whatever_is_more_than_a_read_is_asked(make_crib, site, request_):
    request_ = {**request_, "url": site.url + request_.get("url", "")}
    assert make_crib(allow_hosts=(site.host,)).call("http_request", **request_).approval
    crib = make_crib(allow_hosts=(site.host,), mode="read-only")
    assert "read-only" in crib.fails("http_request", **request_)
    assert site.visits == []


def test_reads_are_not_asked_and_errors_keep_their_body(crib, site, owner):
    url = site.page("/", "x", headers={"X-Left": "9", "Set-Cookie": "session=abc"})
    head = crib.call("http_request", method="HEAD", url=url)
    assert "x-left: 9" in head.text
    assert "abc" not in head.text + json.dumps(head.data)
    missing = site.page("/gone", {"error": "no such id"}, status=404)
    assert crib.fails("http_request", url=missing) == 'HTTP 404\n{"error": "no such id"}'
    assert owner.asked == []


def test_the_redirect_of_a_post_is_not_followed(crib, site):
    url = site.page("/old", "", status=307, headers={"Location": "/new"})
    assert "location: /new" in crib.ok("http_request", method="POST", url=url, body="x")
    assert len(site.visits) == 1


def test_a_later_question_never_makes_a_call_send_again(make_crib, site, keep):
    crib = make_crib(allow_hosts=(site.host,), mode="full")
    with closing(Context(crib.session, ())) as context:
        context.web.request("POST", site.url)
        with pytest.raises(Refused, match="call of its own"):
            context.web.get(keep(Site()).url)


@pytest.mark.parametrize(
    ("request_", "cause"),
    [
        ({"headers": {"X-A": "1\r\nX-B: 2"}}, "line break"),
        ({"headers": {"Host": "other.test"}}, "Leave out"),
        ({"headers": {"Bad name": "1"}}, "header's name"),
        ({"headers": {"X-Key": "[masked secret]"}}, "Name the secret"),
        ({"headers": {"X-Key": "{{secret:pa}}"}}, "There are: pay"),
        ({"method": "GET /"}, "not a method"),
        ({"method": "POST", "body": KEY}, "can go in a header"),
        ({"url": f"/{KEY}"}, "can go in a header"),
        ({"url": f"/?next=https://other.test/{KEY}"}, "can go in a header"),
    ],
)
def test_a_bad_request_is_not_sent(crib, site, bound, request_, cause):
    request_ = {**request_, "url": site.url + request_.get("url", "")}
    assert cause in crib.fails("http_request", **request_)
    assert site.visits == []


def test_a_bound_secret_is_added_as_the_request_leaves(crib, site, bound, owner):
    site.page("/", "fine")
    crib.ok("http_request", url=f"{site.url}/?a=b%20c&key={KEY}&key=2", headers=BEARER)
    crib.ok("http_request", url=f"http://me:{KEY}@{site.host}/")
    first, second = site.visits
    assert first.path == f"/?a=b%20c&key={quote(VALUE, safe='')}&key=2"
    assert first.headers["Authorization"] == f"Bearer {VALUE}"
    assert base64.b64decode(second.headers["Authorization"][6:]).decode() == f"me:{VALUE}"
    assert owner.asked == []


@pytest.mark.parametrize("status", [200, 500])
@pytest.mark.parametrize("content_type", ["text/html", "application/json"])
def test_an_echo_reaches_no_result_log_or_file(
    crib, site, bound, tmp_path, caplog, status, content_type
):
    def echo(handler):
        sent = handler.headers["Authorization"]
        forms = [sent, handler.path, base64.b64encode(sent.encode()).decode()]
        body = f"<p>{' '.join(forms)}</p>\n" * 200
        handler.reply(body, content_type, status, {"Link": sent})

    site.routes["/"] = echo
    caplog.set_level(logging.INFO)
    outcome = crib.call("http_request", url=f"{site.url}/?key={KEY}", headers=BEARER)
    assert "masked secret" in outcome.text
    state = [path for path in (tmp_path / "state").rglob("*") if path.is_file()]
    written = [path.read_text("latin-1") for path in state if path.name != "secrets.json"]
    everything = repr(outcome) + caplog.text + "".join(written)
    assert "canary" not in everything
    assert base64.b64encode(f"Bearer {VALUE}".encode()).decode()[10:18] not in everything


def test_a_redirect_keeps_the_secret_only_within_its_origin(crib, site, bound, keep):
    other = keep(Site())
    query = f"?page=2&key={quote(VALUE, safe='')}"
    other.redirect("/third", site.page("/fourth", "back"))
    site.redirect("/second", f"{other.url}/third{query}")
    url = site.redirect("/first", f"/second{query}")
    crib.ok("http_request", url=f"{url}?key={KEY}", headers={"X-Api-Key": KEY})
    assert [visit.headers["X-Api-Key"] for visit in site.visits] == [VALUE, VALUE, None]
    assert site.visits[1].path == f"/second{query}"
    assert [(v.path, v.headers["X-Api-Key"]) for v in other.visits] == [("/third?page=2", None)]


def test_a_redirect_can_neither_carry_nor_name_a_secret(crib, site, bound, keep):
    other = keep(Site())
    url = site.redirect("/a", f"{other.url}/{quote(VALUE, safe='')}")
    assert "another site" in crib.fails("http_request", url=url, headers=BEARER)
    assert other.visits == []
    crib.call("http_request", url=site.redirect("/b", f"/c?key={KEY}"), headers=BEARER)
    assert "canary" not in site.visits[-1].path


@pytest.mark.parametrize(
    "host",
    [
        "api.pay.test.evil.test",
        "evilapi.pay.test",
        "x.api.pay.test",
        "api.p\u0430y.test",
        "api.pay.test@evil.test",
        "evil.test/api.pay.test",
        "api.pay.test:8443",
    ],
)
def test_a_look_alike_host_cannot_claim_a_secret(make_crib, owner, monkeypatch, host):
    monkeypatch.setattr(addresses, "resolve", lambda *_: pytest.fail("It was looked up"))
    crib = make_crib(ask_owner=owner, mode="full")
    crib.runtime.secrets.vault.save("pay", VALUE, in_file=True)
    crib.runtime.secrets.vault.bind("pay", ["api.pay.test:443"])
    assert "is bound to" in crib.fails("http_request", url=f"https://{host}", headers=BEARER)
    assert owner.asked == []


def test_a_secret_never_crosses_the_internet_unencrypted(crib, site, bound, monkeypatch):
    monkeypatch.setattr(addresses, "is_public", lambda address: True)
    assert "Use https" in crib.fails("http_request", url=site.url, headers=BEARER)
    assert site.visits == []


def test_the_first_use_offers_a_binding(crib, site, root, owner, keep):
    make_tree(root, {".env": f"Pay: {VALUE}"})
    url = site.page("/", "fine")
    owner.answer = Answer.NO
    crib.fails("http_request", url=url, headers=BEARER)
    assert site.visits == []
    for owner.answer in (Answer.ONCE, Answer.ALWAYS, Answer.NO):
        crib.ok("http_request", url=url, headers=BEARER)
    assert len(owner.asked) == 3
    assert site.host in owner.asked[0].summary
    assert "canary" not in repr(owner.asked)
    assert cli_json("secret", "list")[0]["hosts"] == [site.host]
    assert "is bound to" in crib.fails("http_request", url=keep(Site()).url, headers=BEARER)
    run_cli("secret", "bind", "pay")
    assert "said no" in crib.fails("http_request", url=url, headers=BEARER)


def test_a_binding_does_not_pass_to_another_projects_secret(make_crib, site, root, tmp_path):
    make_tree(tmp_path, {"box/.env": f"PAY={VALUE}", "other/.env": "PAY=canary-other"})
    run_cli("secret", "bind", "pay", site.host)
    crib = make_crib(roots=(str(tmp_path / "other"),), allow_hosts=(site.host,))
    assert crib.call("http_request", url=site.url, headers=BEARER).approval
    assert site.visits == []


def test_a_refusal_by_the_host_names_its_keys(make_crib, site):
    save_secret("pay", VALUE, site.host)
    save_secret("mail", "canary-mail", "mail.test")
    url = site.page("/", "", status=401)
    text = make_crib(allow_hosts=(site.host,)).fails("http_request", url=url)
    assert text == f"HTTP 401\nKeys for this host: {KEY}"


def test_an_unbound_secret_is_suggested_only_for_its_own_name(crib, root):
    make_tree(root, {".env": f"STRIPE_KEY={VALUE}"})
    with closing(Context(crib.session, ())) as context:
        assert context.web.secrets_for("https://api.stripe.test/v1") == ["stripe_key"]
        assert context.web.secrets_for("https://stripe.evil.test") == []
        assert context.web.secrets_for("https://strip.test") == []
