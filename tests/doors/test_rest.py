import httpx2
import pytest

from support.files import make_tree
from support.site import LOCALLY


@pytest.fixture
def http(serve, keep):
    server = serve("--allow-origin", "http://webui.example:3000")
    return keep(httpx2.Client(base_url=server.url, headers=server.headers, **LOCALLY))


def test_each_outcome_has_its_status(http, root):
    make_tree(root, {"a.txt": "héllo"})
    assert http.post("/tools/file_read", json={"path": "a.txt"}).json() == {
        "ok": True,
        "text": "héllo",
    }
    assert (
        http.post("/tools/file_read?data=true", json={"path": "a.txt"}).json()["data"]["size"] == 6
    )
    assert (
        http.post("/tools/file_write", json={"path": "b.txt", "content": ""}).json()["change"] == 1
    )
    assert http.post("/tools/file_list").status_code == 200
    assert http.post("/tools/file_read", json={"path": "../x"}).status_code == 403
    assert http.post("/tools/nothing", json={}).status_code == 404
    for body in (b"{", b"[1]", b"\xff", b'{"path": "\\ud800"}', b'{"path": "ghost"}'):
        assert http.post("/tools/file_read", content=body).status_code == 400


def test_the_description_suits_open_webui_and_gpt_actions(http):
    small, full = (http.get(f"/openapi.json{query}").json() for query in ("", "?profile=full"))
    assert len(small["paths"]) <= 30
    assert set(small["paths"]) < set(full["paths"])
    assert small["servers"] == [{"url": str(http.base_url)}]
    for path, item in full["paths"].items():
        schema = item["post"]["requestBody"]["content"]["application/json"]["schema"]
        assert path == f"/tools/{item['post']['operationId']}"
        assert 0 < len(item["post"]["description"]) <= 300
        assert all(each["type"] != "object" for each in schema["properties"].values())


def test_only_an_allowed_page_may_call_from_a_browser(http):
    for origin, status in (("http://webui.example:3000", 200), ("http://other.example", 403)):
        reply = http.post("/tools/file_list", headers={"Origin": origin})
        assert reply.status_code == status
        assert ("access-control-allow-origin" in reply.headers) == (status == 200)


def test_an_oversized_body_is_refused(http):
    assert http.post("/tools/file_list", content=b" " * 33_000_000).status_code == 413
