import json

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from support.shop_api import shop_spec
from support.site import Site
from toolcrib.tools.api.listing import details
from toolcrib.tools.api.openapi import from_spec
from toolcrib.tools.api.prose import from_prose
from toolcrib.tools.api.spec_text import parse_spec

PROSE = """<h1>Birds API</h1><p>The base URL is <code>{url}/v2</code>.</p>
<p>Send your key in the <code>X-Bird-Key</code> header.</p>
<h2>List sightings</h2><pre>GET /birds/:bird_id/sightings</pre>
<h3>Parameters</h3><table><tr><th>Name</th><th>Type</th><th>About</th></tr>
<tr><td>year</td><td>integer</td><td>Required. When they were seen.</td></tr></table>
<pre>curl {url}/v2/birds/3/sightings?year=2020</pre>
<h2>Add a bird</h2><pre>curl {url}/v2/birds \\
  -d '{{"name": "wren"}}'</pre>"""


def test_a_match_is_followed_by_what_supplies_its_id(crib, docs):
    lines = crib.ok("api_find", docs=docs, goal="What has Dana Stone ordered?").splitlines()
    assert lines[:2] == [
        "GET /customers/{customer_id}/orders - List a customer's orders (status, coupon)",
        "GET /customers/search - Search customers (q)",
    ]


@pytest.mark.parametrize(
    ("goal", "first"),
    [
        ("Which products are in Oslo?", "GET /products"),
        ("Show product 12", "GET /products/{sku}"),
        ("Add a customer called Orders", "POST /customers"),
        ("Remove customer 8", "DELETE /customers/{customer_id}"),
    ],
)
def test_the_verb_and_the_values_decide_between_neighbours(crib, docs, goal, first):
    assert crib.call("api_find", docs=docs, goal=goal).data["operations"][0] == first


def test_an_operation_as_the_goal_gives_its_details(crib, docs):
    assert crib.ok("api_find", docs=docs, goal="POST /customers").splitlines()[1:] == [
        "  name* (field, string)",
        "  age (field, integer)",
        "  friends (field, list of object with id, name, age, friends)",
    ]


@pytest.mark.parametrize(
    "page",
    [
        "<script>SwaggerUIBundle({url: '/hidden/v7', dom_id: '#ui'})</script>",
        '<redoc spec-url="../hidden/v7"></redoc>',
        '<script src="./swagger-initializer.js"></script>',
        '<a href="/files/shop-openapi.yaml">Download</a>',
        f'<script>const state = {{"spec": {{"data": {json.dumps(shop_spec())}}}}};</script>',
    ],
    ids=["swagger-ui", "redoc", "initializer", "link", "embedded"],
)
def test_a_spec_is_found_behind_a_page(crib, site, page):
    site.page("/hidden/v7", shop_spec())
    site.page("/files/shop-openapi.yaml", yaml.safe_dump(shop_spec()), content_type="text/yaml")
    site.page("/docs/swagger-initializer.js", 'SwaggerUIBundle({url: "/hidden/v7"})')
    found = crib.call("api_find", docs=site.page("/docs/", page), goal="products")
    assert (found.data["operations"][0], found.data["base"]) == ("GET /products", f"{site.url}/v1")


def test_a_spec_at_a_usual_path_is_found_and_cached(crib, make_crib, site, docs):
    crib.ok("api_find", docs=site.url)
    site.visits.clear()
    assert "GET /products" in crib.ok("api_find", docs=site.url, goal="products")
    assert [visit.method for visit in site.visits] == ["HEAD"]
    assert "toolcrib approve" in make_crib().fails("api_find", docs=site.url)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("dump", [json.dumps, yaml.safe_dump])
def test_a_file_is_read_however_it_was_saved(crib, root, encoding, dump):
    (root / "shop.spec").write_text(dump(shop_spec()), encoding)
    assert crib.ok("api_find", docs="shop.spec", goal="list products").startswith("GET /products ")


def test_prose_is_crawled_on_its_own_site_up_to_ten_pages(crib, site, keep):
    other = keep(Site())
    links = [f'<a href="/docs/guide{number}">Guide</a>' for number in range(30)]
    links += [f'<a href="{other.url}/api">API</a>', '<a href="/docs/ref">API reference</a>']
    site.page("/docs/ref", PROSE.format(url=site.url))
    url = site.page("/docs/", "".join(links))
    found = crib.call("api_find", docs=url, goal="bird sightings")
    assert found.text.splitlines()[0] == "GET /birds/{bird_id}/sightings - List sightings (year*)"
    assert sorted(found.data["operations"]) == ["GET /birds/{bird_id}/sightings", "POST /birds"]
    assert sum("guide" in visit.path for visit in site.visits) == 8
    assert other.visits == []

    site.page("/v2/birds", "{}")
    crib.ok("api_call", docs=url, request="POST /birds", arguments={"name": "jay"}, key="k3y-1234")
    assert site.visits[-1].json() == {"name": "jay"}
    assert site.visits[-1].headers["X-Bird-Key"] == "k3y-1234"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('{"openapi": "3.0.0", "paths": {', "can't be read"),
        ("openapi: 3.0.0\npaths:\n  a: b: c", "line 3"),
        ("openapi: 3.0.0\npaths: " + "[" * 5000, "can't be read"),
        ("Just some notes.", "No operations"),
    ],
    ids=["cut", "yaml", "deep", "notes"],
)
def test_bad_docs_name_the_cause(crib, root, content, cause):
    (root / "docs.txt").write_text(content)
    assert cause in crib.fails("api_find", docs="docs.txt")


def test_yaml_keeps_words_and_follows_anchors():
    text = "openapi: 3.0.0\na: &a {x: no, y: '1', z: 010}\nb: {<<: *a, 200: true, y: 1.5}"
    assert parse_spec(text)["b"] == {"x": "no", "y": 1.5, "z": "010", "200": True}


KEYWORDS = "$ref allOf oneOf properties items type enum required schema name in content url"
REFERENCES = ["#/components/schemas/A", "#/components/schemas/B", "#", "other.json#/A"]
nodes = st.recursive(
    st.sampled_from([None, True, 1, "query", "body", "array", *({"$ref": r} for r in REFERENCES)]),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(st.sampled_from(KEYWORDS.split()), inner, max_size=4)
    ),
    max_leaves=12,
)


@given(nodes, nodes, nodes)
def test_any_looping_or_malformed_schema_loads_as_a_finite_one(first, second, stray):
    body = {"content": {"application/json": {"schema": {"$ref": REFERENCES[0]}}}}
    operation = {"requestBody": body, "parameters": stray, "responses": {"200": body}}
    components = {"schemas": {"A": first, "B": second}, "securitySchemes": stray}
    spec = {"openapi": "3", "paths": {"/a/{id}": {"post": operation}}, "components": components}
    [found] = from_spec({**spec, "servers": stray}, "").operations
    assert details(found).startswith("POST /a/{id}")
    assert json.dumps([each.schema for each in found.parameters])


PIECES = ["GET ", "/a", "/:id", "?x=1", "\n", "# ", "- ", "`", "```", "|", "curl ", "http://h"]


@given(st.lists(st.sampled_from([*PIECES, "base URL ", "{", "<b>"]), max_size=30))
def test_any_prose_gives_paths_that_start_at_the_base(pieces):
    assert all(each.path.startswith("/") for each in from_prose(["".join(pieces)], "").operations)
