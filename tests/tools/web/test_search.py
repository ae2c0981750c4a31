"""Each stand-in answers in the shape that its service's documentation or client describes."""

import json
from urllib.parse import parse_qsl, quote, urlsplit

import pytest

from support.site import Site
from toolcrib.guard import addresses
from toolcrib.guard.approvals import Answer
from toolcrib.tools.web import firecrawl

KEY = "canary-key-4711"
FOUND = "https://found.test/a"


def asked(visit):
    return dict(parse_qsl(urlsplit(visit.path).query))


@pytest.fixture
def using(make_crib, site, root):
    def make(*names, **settings):
        crib = make_crib(services=tuple(f"{name}={site.url}" for name in names), **settings)
        for name in {"brave", "firecrawl"} & set(names):
            (root / ".env").write_text(f"{name}_api_key={KEY}\n")
            crib.runtime.secrets.bind(crib.runtime.secrets.find(f"{name}_api_key"), [site.host])
        return crib

    return make


def duck_result(url, title="Otters"):
    link = f"//duckduckgo.com/l/?uddg={quote(url, safe='')}&amp;rut=1"
    return (
        f'<div class="links_main result__body"><h2><a href="{link}">{title}</a></h2>'
        '<a class="result__snippet">They <b>swim</b>.</a></div>'
    )


def test_search_needs_no_key(using, site):
    site.page("/html/", duck_result("https://duckduckgo.com/y.js?ad=1") + duck_result(FOUND))
    text = using("duckduckgo").ok("web_search", query="otters & co", site="https://www.found.test/")
    assert text == f"Otters\n{FOUND}\nThey swim."
    assert asked(site.visits[0]) == {"q": "otters & co site:found.test"}


def test_further_pages_skip_nothing(using, site):
    def respond(handler):
        start = 10 if handler.visit.body == b"s=10&vqd=4-1" else 0
        form = "<form><input value=Next><input name=s value=10><input name=vqd value=4-1>"
        handler.reply("".join(duck_result(f"{FOUND}{start + n}") for n in range(10)) + form)

    site.routes["/html/"] = respond
    results = using("duckduckgo").call("web_search", query="otters", page=2).data["results"]
    assert [each["url"] for each in results] == [f"{FOUND}{n}" for n in range(6, 12)]


def test_a_challenge_is_not_taken_for_no_results(using, site):
    site.page("/html/", '<form id="challenge-form"></form>', status=202)
    assert "turned this search away" in using("duckduckgo").fails("web_search", query="otters")


PICTURE = "https://found.test/o.jpg"
HIT = {"title": "Otters", "url": FOUND}


@pytest.mark.parametrize(
    ("name", "path", "reply"),
    [
        ("duckduckgo", "/i.js", {"results": [{**HIT, "image": PICTURE}]}),
        ("searxng", "/search", {"results": [{**HIT, "img_src": PICTURE}]}),
        ("brave", "/res/v1/images/search", {"results": [{**HIT, "properties": {"url": PICTURE}}]}),
        ("firecrawl", "/v2/search", {"data": {"images": [{**HIT, "imageUrl": PICTURE}]}}),
    ],
)
def test_image_search(using, site, name, path, reply):
    site.page("/", '<script>vqd="4-123"</script>')
    site.page(path, reply)
    text = using(name).ok("web_search", query="otters", images=True)
    assert text == f"Otters\n{PICTURE}\non {FOUND}"


@pytest.mark.parametrize(
    ("name", "path", "reply", "header"),
    [
        ("searxng", "/search", {"results": [HIT]}, None),
        ("brave", "/res/v1/web/search", {"web": {"results": [HIT]}}, "X-Subscription-Token"),
        ("firecrawl", "/v2/search", {"data": {"web": [HIT]}}, "Authorization"),
    ],
)
def test_a_provider_that_is_set_up_answers(using, site, name, path, reply, header):
    site.page(path, reply)
    assert using(name, mode="read-only").ok("web_search", query="otters") == f"Otters\n{FOUND}"
    assert header is None or site.visits[0].headers[header].endswith(KEY)


ATOM = f"""<feed xmlns="http://www.w3.org/2005/Atom"><entry><title>Sea
  otters</title><link href="{FOUND}" rel="alternate"/><published>2020-01-02T00:00:00Z</published>
  </entry></feed>"""
SITES = {
    "github": (
        "/search/repositories",
        {"items": [{"full_name": "a/b", "stargazers_count": 1200, "html_url": FOUND}]},
        {"per_page": "6", "page": "2"},
        f"a/b (1,200 stars)\n{FOUND}",
    ),
    "npm": (
        "/-/v1/search",
        {"objects": [{"package": {"name": "@a/b", "version": "1.0.0"}}]},
        {"text": "sea otters", "from": "6"},
        "@a/b 1.0.0\nhttps://www.npmjs.com/package/@a/b",
    ),
    "arxiv": (
        "/api/query",
        ATOM,
        {"search_query": "all:sea AND all:otters", "start": "6"},
        f"Sea otters (2020-01-02)\n{FOUND}",
    ),
    "mslearn": ("/api/search", {"results": [HIT]}, {"$skip": "6"}, f"Otters\n{FOUND}"),
    "wikipedia": (
        "/w/api.php",
        {"query": {"search": [{"title": "Sea otter", "snippet": "<span>Sea</span> &amp; air"}]}},
        {"srsearch": "sea otters", "sroffset": "6"},
        "/wiki/Sea_otter\nSea & air",
    ),
}


@pytest.mark.parametrize("name", SITES)
def test_a_site_is_searched_through_its_api(using, site, name):
    path, reply, parameters, shown = SITES[name]
    site.page(path, reply)
    crib = using(name)
    assert crib.ok("web_search", query="sea otters", site=name.upper(), page=2).endswith(shown)
    assert parameters.items() <= asked(site.visits[0]).items()
    site.page(path, "<html>Moved</html>")
    assert "may have changed" in crib.fails("web_search", query="otters", site=name)


def test_a_github_token_is_sent_only_once_it_is_bound(using, site, root):
    site.page("/search/issues", {"items": [{"title": "Bug", "state": "open", "html_url": FOUND}]})
    (root / ".env").write_text(f"GITHUB_TOKEN={KEY}\n")
    crib = using("github")
    assert crib.ok("web_search", query="is:issue otters", site="github") == f"Bug (open)\n{FOUND}"
    crib.runtime.secrets.bind(crib.runtime.secrets.find("github_token"), [site.host])
    crib.ok("web_search", query="is:issue otters", site="github")
    assert [each.headers["Authorization"] for each in site.visits] == [None, f"Bearer {KEY}"]


def test_pypi_looks_a_name_up_and_leaves_other_words_to_the_web(using, site):
    info = {"name": "otter", "version": "2", "package_url": FOUND, "summary": None}
    site.page("/pypi/otter/json", {"info": info})
    site.page("/html/", duck_result(FOUND))
    crib = using("pypi", "duckduckgo")
    assert crib.ok("web_search", query="otter", site="pypi") == f"otter 2\n{FOUND}"
    crib.ok("web_search", query="swimming", site="pypi")
    assert asked(site.visits[-1])["q"] == "swimming site:pypi.org"


def test_youtube_is_searched_by_yt_dlp_behind_the_guard(using, site, keep, monkeypatch):
    monkeypatch.setenv("no_proxy", "*")
    item = f"<item><title>Otters</title><link>{FOUND}</link></item>"
    feed = f'<?xml version="1.0"?><rss><channel><title>Found</title>{item}</channel></rss>'
    site.page("/results", feed, content_type="application/rss+xml")
    crib = using("youtube")
    assert crib.ok("web_search", query="otters", site="youtube").startswith(f"Otters\n{FOUND}")
    inner = keep(Site())
    site.redirect("/results", inner.url)
    assert crib.call("web_search", query="otters", site="youtube").approval
    assert inner.visits == []


def test_one_failing_site_does_not_hide_the_others(using, site):
    site.page("/api/search", {"results": [HIT]})
    site.page("/-/v1/search", {"error": "Slow down"}, status=429, headers={"Retry-After": "60"})
    text = using("npm", "mslearn").ok("web_search", query="otters", site="npm, Microsoft Learn")
    assert FOUND in text
    assert "429. Slow down. Wait 60 s" in text


def test_a_short_rate_limit_is_waited_out(using, site):
    def respond(handler):
        status = 429 if len(site.visits) == 1 else 200
        handler.reply({"results": [HIT]}, status=status, headers={"Retry-After": "0"})

    site.routes["/api/search"] = respond
    assert FOUND in using("mslearn").ok("web_search", query="otters", site="mslearn")


def test_a_provider_that_is_not_set_up_says_how(make_crib):
    crib = make_crib(search_provider="brave")
    assert "toolcrib secret set brave_api_key" in crib.fails("web_search", query="otters")


def test_a_service_is_not_thereby_open_to_other_tools(using, site):
    assert using("searxng").call("web_fetch", url=site.url).approval


def test_after_private_data_a_public_engine_is_asked_for(using, root):
    (root / "diary.txt").write_text("private")
    crib = using()
    crib.ok("file_read", path="diary.txt")
    assert crib.call("web_search", query="private").approval


def test_results_may_be_fetched_after_private_data(using, site, keep, root, monkeypatch):
    monkeypatch.setattr(addresses, "is_public", lambda address: True)
    (root / "diary.txt").write_text("private")
    url = keep(Site()).page("/", "They swim.")
    site.page("/search", {"results": [{"title": "Otters", "url": url}]})
    crib = using("searxng")
    crib.ok("file_read", path="diary.txt")
    crib.ok("web_search", query="otters")
    assert crib.ok("web_fetch", url=url) == "They swim."


def test_firecrawl_scrapes_maps_and_interacts(using, site):
    site.page("/v2/scrape", {"data": {"markdown": "# Otters", "metadata": {"scrapeId": "s-1"}}})
    site.page("/v2/map", {"links": [HIT]})
    site.page("/v2/scrape/s-1/interact", {"success": True, "output": "Clicked"})
    crib = using("firecrawl")
    assert crib.ok("firecrawl_run", action="scrape", url=FOUND).endswith("job=s-1]\n# Otters")
    crib.session.conversation.typed_urls.add(FOUND)
    assert crib.ok("firecrawl_run", action="map", url=FOUND) == f"{FOUND} Otters"
    assert crib.call("firecrawl_run", action="scrape", url=f"{FOUND}?d=made-up").approval
    assert crib.call("firecrawl_run", action="interact", job="s-1", prompt="Click").approval
    assert len(site.visits) == 2
    full = using("firecrawl", mode="full")
    assert full.ok("firecrawl_run", action="interact", job="s-1", prompt="Click") == "Clicked"


def test_a_firecrawl_crawl_starts_once_and_is_read_to_its_end(using, site, monkeypatch):
    def part(text, **more):
        page = {"markdown": text, "metadata": {"sourceURL": FOUND}}
        return {"status": "completed", "data": [page], **more}

    monkeypatch.setattr(firecrawl, "_POLL_SECONDS", 0)
    replies = iter([{"status": "scraping"}, part("One", next="http://other.test/c?skip=1")])
    site.page("/v2/crawl", {"id": "c-1"})
    site.routes["/v2/crawl/c-1"] = lambda handler: handler.reply(next(replies))
    site.page("/v2/crawl/c-1?skip=1", part("Two"))
    crib = using("firecrawl", ask_owner=lambda need: Answer.ONCE)
    text = crib.ok("firecrawl_run", action="crawl", url=FOUND)
    assert text == f"[{FOUND}]\nOne\n\n[{FOUND}]\nTwo"
    assert [each.method for each in site.visits].count("POST") == 1


def test_a_firecrawl_agent_keeps_its_job_through_a_failure(using, site):
    site.page("/v2/agent", {"id": "a-1"})
    site.page("/v2/agent/a-1", {"error": f"Bad key {KEY}"}, status=500)
    crib = using("firecrawl", mode="full")
    failure = crib.fails("firecrawl_run", action="agent", prompt="Count otters")
    assert "job=a-1" in failure
    assert KEY not in failure
    assert site.visits[0].json() == {"prompt": "Count otters", "maxCredits": 100}
    site.page("/v2/agent/a-1", {"status": "completed", "data": {"otters": 3}})
    assert json.loads(crib.ok("firecrawl_run", action="agent", job="a-1")) == {"otters": 3}


def test_queries_are_put_as_each_site_takes_them(using, site):
    site.page("/search/issues", {"items": []})
    site.page("/-/v1/search", {"objects": []})
    site.page("/api/query", "<feed><title>None</title></feed>")
    crib = using("github", "npm", "arxiv")
    wordy = "what is the best of all the packages that can parse a csv file for me in node"
    for name, query, field, sent in [
        ("github", "type:pr otters", "q", "is:pull-request otters"),
        ("npm", wordy, "text", "best packages parse csv file node"),
        ("arxiv", "arXiv:2401.01234v2", "id_list", "2401.01234v2"),
        ("arxiv", "jr:Nature", "search_query", "jr:Nature"),
        ("arxiv", '"sea otter" diet', "search_query", 'all:"sea otter" AND all:diet'),
    ]:
        crib.ok("web_search", query=query, site=name)
        assert asked(site.visits[-1])[field] == sent
    assert "2 to 64 characters" in crib.fails("web_search", query="csv " * 20, site="npm")
    error = "<feed><entry><title>Error</title><summary>Bad field</summary></entry></feed>"
    site.page("/api/query", error, status=400)
    assert "Bad field" in crib.fails("web_search", query="otters", site="arxiv")


def test_mdn_has_ten_to_a_page_whatever_is_asked(using, site):
    def respond(handler):
        end = int(asked(handler.visit)["page"]) * 10
        pages = [{"title": "<a>", "mdn_url": f"/{n}", "summary": ""} for n in range(end - 10, end)]
        handler.reply({"documents": pages})

    site.routes["/api/v1/search"] = respond
    results = using("mdn").call("web_search", query="links", site="mdn", page=2).data["results"]
    wanted = [f"https://developer.mozilla.org/{n}" for n in range(6, 12)]
    assert [each["url"] for each in results] == wanted


@pytest.mark.parametrize("name", ["duckduckgo", "searxng"])
def test_a_bang_is_searched_for_and_not_obeyed(using, site, name):
    site.page("/html/", duck_result(FOUND))
    site.page("/search", {"results": [HIT]})
    using(name).ok("web_search", query="!!g css !important a!=b")
    assert asked(site.visits[0])["q"] == '"!!g" css "!important" a!=b'


def test_github_says_what_was_wrong_with_a_query(using, site):
    refusal = {"message": "Validation Failed", "errors": [{"message": "The search is too long."}]}
    site.page("/search/repositories", refusal, status=422)
    assert "is too long" in using("github").fails("web_search", query="otters", site="github")
