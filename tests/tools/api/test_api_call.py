import base64
import json
from contextlib import closing

import pytest

from support.shop_api import api_visits, sent, serve_shop
from support.site import Site
from toolcrib.core.context import Context
from toolcrib.core.deciding import decide
from toolcrib.guard.approvals import Answer
from toolcrib.tools.api.mounting import operations_of
from toolcrib.tools.api.replies import records_in

KEY = "canary-7-key"
PRODUCTS = "GET /products"


def save_key(crib, host):
    secrets = crib.runtime.secrets
    secrets.vault.save("shop_key", KEY, in_file=True)
    secrets.bind(secrets.find("shop_key"), [host])


@pytest.mark.parametrize(
    "how",
    [
        {"request": "GET /customers/{customer_id}/orders", "customer_id": 8, "status": "paid"},
        {"request": "get /customers/8/orders", "arguments": '{"status": "paid"}'},
        {"request": "/v1/customers/8/orders?status=paid"},
    ],
)
def test_an_operation_is_called_with_no_model(crib, site, docs, asked, how):
    assert crib.ok("api_call", docs=docs, **how).splitlines() == [
        f"GET {site.url}/v1/customers/8/orders?status=paid",
        "HTTP 200, 1 item",
        "[",
        '{"id":1,"title":"Teapot"}',
        "]",
    ]
    assert asked == []


@pytest.mark.parametrize(
    ("how", "advice"),
    [
        ({"request": "show the products"}, "GET /products - List products"),
        ({"request": "GET /customers/{customer_id}"}, "customer_id must be given"),
        ({"request": "GET /customer/{id}"}, "GET /customers/{customer_id}"),
        ({"request": "GET /customers/8/orders", "stauts": "paid"}, "Did you mean status"),
        ({"request": "GET /products/{sku}", "sku": ".."}, "would change the path"),
        ({"request": "GET /products/../../admin"}, "has no GET"),
        ({"request": "POST /customers", "name": "Al", "age": "old"}, "must be a whole number"),
    ],
)
def test_a_wrong_call_sends_nothing_and_says_what_to_do(crib, site, docs, how, advice):
    assert advice in crib.fails("api_call", docs=docs, **how)
    assert sent(site) == []


def test_a_value_stays_one_segment(crib, site, docs):
    crib.fails("api_call", docs=docs, request="GET /products/{sku}", sku="a/b?c#d")
    assert sent(site) == ["GET /v1/products/a%2Fb%3Fc%23d"]


def test_a_long_value_in_the_path_is_sent_whole(crib, site, docs):
    crib.fails("api_call", docs=docs.removeprefix("http://"), request=f"{PRODUCTS}/{'x' * 900}")
    assert sent(site) == [f"GET /v1/products/{'x' * 900}"]


@pytest.mark.parametrize("path", ["", "/", "/v1/", "/v1/products"])
def test_endpoint_replaces_the_specs_host(crib, docs, keep, path):
    other = keep(Site())
    serve_shop(other)
    crib.ok("api_call", docs=docs, request=PRODUCTS, endpoint=other.url + path)
    assert sent(other) == ["GET /v1/products"]


def test_a_write_is_shown_to_the_owner_and_sent_once(crib, site, docs, asked):
    crib.ok("api_call", docs=docs, request="POST /customers", name="Al", age="41")
    assert [visit.json() for visit in api_visits(site)] == [{"name": "Al", "age": 41}]
    assert '{"name": "Al", "age": 41}' in asked[0].detail


def test_swagger_2_forms_and_lists(crib, site):
    parameters = [
        {"name": "tags", "in": "query", "type": "array", "items": {"type": "string"}},
        {"name": "note", "in": "formData", "type": "string"},
    ]
    paths = {"/notes": {"post": {"parameters": parameters}}}
    docs = site.page(
        "/spec", {"swagger": "2.0", "host": site.host, "basePath": "/v1", "paths": paths}
    )
    site.page("/v1/notes", "Saved")
    crib.ok("api_call", docs=docs, request="POST /notes", tags=["a", "b"], note="x&y")
    assert (site.visits[-1].path, site.visits[-1].body) == ("/v1/notes?tags=a%2Cb", b"note=x%26y")


@pytest.mark.parametrize("is_saved", [True, False])
@pytest.mark.parametrize(
    ("scheme", "expected"),
    [
        ({"type": "http", "scheme": "bearer"}, f"Authorization: Bearer {KEY}"),
        ({"type": "http", "scheme": "basic"}, base64.b64encode(f"{KEY}:".encode()).decode()),
        ({"type": "apiKey", "in": "header", "name": "X-Shop"}, f"X-Shop: {KEY}"),
        ({"type": "apiKey", "in": "query", "name": "k"}, f"/v1/products?k={KEY}"),
        ({"type": "apiKey", "in": "cookie", "name": "s"}, f"Cookie: s={KEY}"),
        (
            {
                "type": "apiKey",
                "in": "header",
                "name": "Authorization",
                "description": 'Say "token" first',
            },
            f"Authorization: token {KEY}",
        ),
    ],
)
def test_the_key_goes_where_the_spec_says_and_never_comes_back(
    crib, site, scheme, expected, is_saved
):
    docs = serve_shop(site, scheme)
    site.routes["/v1/products"] = lambda handler: handler.reply(f"{handler.path} {handler.headers}")
    if is_saved:
        save_key(crib, site.host)
    outcome = crib.call("api_call", docs=docs, request=PRODUCTS, key="" if is_saved else KEY)
    assert expected in f"{site.visits[-1].path} {site.visits[-1].headers}"
    assert outcome.ok
    assert KEY not in f"{outcome.text} {outcome.data}"
    assert expected not in outcome.text


def test_with_no_scheme_the_usual_places_are_tried(crib, site, docs):
    site.routes["/v1/products"] = lambda handler: handler.reply(
        [], status=200 if handler.headers["X-API-Key"] == KEY else 401
    )
    assert "HTTP 200" in crib.ok("api_call", docs=docs, request=PRODUCTS, key=KEY)
    assert "No key was sent" in crib.fails("api_call", docs=docs, request=PRODUCTS)


def test_a_specs_servers_cannot_claim_a_saved_key(crib, site, keep):
    other = keep(Site())
    serve_shop(other)
    docs = serve_shop(site, servers=[{"url": f"{other.url}/v1"}])
    save_key(crib, site.host)
    crib.ok("api_call", docs=docs, request=PRODUCTS)
    assert "is bound to" in crib.fails(
        "api_call", docs=docs, request=PRODUCTS, key="{{secret:shop_key}}"
    )
    assert [KEY in str(visit.headers) for visit in other.visits] == [False]


def test_a_matching_name_in_env_is_offered_at_first_use(make_crib, site, docs, root):
    (root / ".env").write_text(f"Localhost API key: {KEY}\n")
    crib = make_crib(allow_hosts=("127.0.0.1", "localhost"))
    endpoint = site.url.replace("127.0.0.1", "localhost")
    waiting = crib.fails("api_call", docs=docs, request=PRODUCTS, endpoint=endpoint)
    assert "Send the secret localhost_api_key" in waiting
    assert sent(site) == []


@pytest.mark.parametrize(
    ("first", "headers", "query"),
    [
        ({}, {"Link": '</v1/products?page=2>; rel="next"'}, "page=2"),
        ({"links": {"next": "/v1/products?x=1"}}, {}, "x=1"),
        ({"next_cursor": "abc"}, {}, "cursor=abc"),
        ({"has_more": True}, {}, "starting_after=a"),
        ({"total": 2}, {}, "offset=1"),
    ],
)
def test_pages_are_followed(crib, site, docs, first, headers, query):
    site.page("/v1/products", {"data": [{"id": "a"}], **first}, headers=headers)
    site.page(f"/v1/products?{query}", {"data": [{"id": "b"}]})
    assert "More pages remain" in crib.ok("api_call", docs=docs, request=PRODUCTS)
    outcome = crib.call("api_call", docs=docs, request=PRODUCTS, pages=5)
    assert outcome.data["body"]["data"] == [{"id": "a"}, {"id": "b"}]


def test_a_next_link_cannot_take_the_key_elsewhere(crib, site, docs, keep):
    other = keep(Site())
    site.page("/v1/products", {"data": [1], "next": f"{other.url}/v1/products?page=2"})
    crib.ok("api_call", docs=docs, request=PRODUCTS, pages=5, key=KEY)
    assert other.visits == []


@pytest.mark.parametrize(
    ("operation", "wait", "tries"),
    [(PRODUCTS, "0", 3), (PRODUCTS, "3600", 1), ("POST /products", "0", 1)],
)
def test_retry_after_is_honoured_but_no_write_is_repeated(crib, site, docs, operation, wait, tries):
    site.page("/v1/products", "Slow down", status=429, headers={"Retry-After": wait})
    assert f"wait of {wait} s" in crib.fails("api_call", docs=docs, request=operation)
    assert len(sent(site)) == tries


def test_a_long_reply_is_trimmed_and_says_so(crib, site, docs):
    records = [{"name": f"p{n}", "notes": "Long words. " * 40} for n in range(30)]
    site.page("/v1/products", records)
    text = crib.ok("api_call", docs=docs, request=PRODUCTS)
    assert '{"name":"p29"}' in text
    assert "whole=true" in text
    assert "Long words" in crib.ok("api_call", docs=docs, request=PRODUCTS, whole=True)


def test_operations_can_be_mounted_as_tools(crib, docs):
    with closing(Context(crib.session, ())) as context:
        mounted = {each.name: each for each in operations_of(context, docs)}
        result = mounted["get_customer"].run(context, {"customer_id": 8})
    assert result.data["body"]["name"] == "Dana Stone"
    create = mounted["post_customers"]
    assert (create.only_reads, create.schema["required"]) == (False, ["name"])
    assert "properties" not in json.dumps(create.schema["properties"])


def spec_of(site, method, **operation):
    paths = {"/things": {method: operation}}
    spec = {"openapi": "3.0.0", "servers": [{"url": "/v1"}], "paths": paths}
    return site.page("/things.json", spec)


@pytest.mark.parametrize(("schema", "says"), [({"default": 0}, False), ({}, True)])
def test_pages_that_count_from_zero_are_all_read(crib, site, schema, says):
    docs = spec_of(site, "get", parameters=[{"name": "page", "in": "query", "schema": schema}])
    for page, query in enumerate(["", "?page=1", "?page=2"]):
        number = {"number": page} if says else {}
        site.page(f"/v1/things{query}", {"content": [page], "totalPages": 3, **number})
    outcome = crib.call("api_call", docs=docs, request="GET /things", pages=3)
    assert outcome.data["body"]["content"] == [0, 1, 2]


def test_a_required_parameter_may_be_repeated(crib, site):
    docs = spec_of(site, "get", parameters=[{"name": "tag", "in": "query", "required": True}])
    site.page("/v1/things", [])
    crib.ok("api_call", docs=docs, request="GET /things?tag=a&tag=b")
    assert site.visits[-1].path == "/v1/things?tag=a&tag=b"


def test_null_clears_a_field(crib, site):
    schema = {"properties": {"labels": {"type": "array"}}}
    docs = spec_of(site, "patch", requestBody={"content": {"application/json": {"schema": schema}}})
    site.page("/v1/things", {})
    crib.ok("api_call", docs=docs, request="PATCH /things", arguments={"labels": None})
    assert site.visits[-1].json() == {"labels": None}


def serve_seven(site, name, first=0, wrap=lambda records: records, schema=None):
    """Seven records, three to a page, with nothing to say that there are more."""

    def answer(handler):
        number = int(handler.path.partition("=")[2] or first) - first
        start = number * 3 if name == "page" else number
        handler.reply(wrap(list(range(7))[start : start + 3]))

    site.routes["/v1/things"] = answer
    return spec_of(site, "get", parameters=[{"name": name, "in": "query", "schema": schema or {}}])


@pytest.mark.parametrize(
    "how",
    [
        {"name": "page", "first": 1},
        {"name": "page", "first": 1, "schema": {"default": 1}},
        {"name": "page", "first": 0},
        {"name": "offset"},
        {"name": "offset", "wrap": lambda records: {"count": len(records), "data": records}},
    ],
)
def test_a_list_with_no_total_is_read_to_its_end(crib, site, how):
    docs = serve_seven(site, **how)
    assert "More pages may remain" in crib.ok("api_call", docs=docs, request="GET /things")
    assert "6 items\n[More" in crib.ok("api_call", docs=docs, request="GET /things", pages=2)
    whole = crib.call("api_call", docs=docs, request="GET /things", pages=10)
    assert records_in(whole.data["body"]) == list(range(7))
    assert "remain" not in whole.text


def test_a_list_that_says_it_has_ended_is_not_asked_for_more(crib, site):
    docs = serve_seven(site, "page", wrap=lambda records: {"next": None, "data": records})
    assert (
        len(crib.call("api_call", docs=docs, request="GET /things", pages=9).data["requests"]) == 1
    )


def test_a_server_that_ignores_the_page_gives_no_record_twice(crib, site):
    docs = serve_seven(site, "page")
    site.page("/v1/things", [1, 2])
    assert crib.call("api_call", docs=docs, request="GET /things", pages=9).data["body"] == [1, 2]


def test_a_replys_first_line_is_a_request(crib, site, docs, keep):
    text = crib.ok("api_call", docs=docs, request="GET /customers/8/orders?status=paid")
    assert crib.ok("api_call", docs=docs, request=text.splitlines()[0]) == text
    other = keep(Site())
    assert "as endpoint" in crib.fails(
        "api_call", docs=docs, request=f"GET {other.url}/v1/products"
    )
    assert other.visits == []


@pytest.mark.parametrize("given", ["3", ["3"], "[3]", 3])
def test_the_items_of_a_list_get_their_type(crib, site, given):
    schema = {"properties": {"labels": {"type": "array", "items": {"type": "integer"}}}}
    docs = spec_of(site, "post", requestBody={"content": {"application/json": {"schema": schema}}})
    site.page("/v1/things", {})
    crib.ok("api_call", docs=docs, request="POST /things", arguments={"labels": given})
    assert site.visits[-1].json() == {"labels": [3]}


@pytest.mark.parametrize(
    "scheme",
    [
        {"type": "http", "scheme": "bearer"},
        {"type": "http", "scheme": "basic"},
        {"type": "apiKey", "in": "query", "name": "k"},
    ],
)
def test_a_waiting_call_keeps_no_typed_key(make_crib, site, scheme):
    crib = make_crib(allow_hosts=("127.0.0.1",))
    how = {"docs": serve_shop(site, scheme), "request": "POST /customers", "name": "Al"}
    assert crib.call("api_call", key=f"{KEY}+/", **how).approval
    state = [path for path in crib.runtime.settings.home.rglob("*") if path.is_file()]
    assert [path.name for path in state if KEY.encode() in path.read_bytes()] == []
    [waiting] = crib.runtime.approvals.pending()
    assert "14 characters, starting 'can'" in waiting.request.need.detail
    decide(crib.runtime, waiting, Answer.ONCE, None)
    assert crib.call("api_call", key="canary-other-1", **how).approval
    crib.ok("api_call", key=f"{KEY}+/", **how)
    assert len(api_visits(site)) == 1
