from support.site import Site
from toolcrib.guard.approvals import Answer


def link(path, label=""):
    return f'<a href="{path}">{label or path}</a>'


def test_a_crawl_stays_on_its_site_and_heeds_robots(make_crib, site, keep):
    other = keep(Site())
    site.page("/robots.txt", "User-agent: *\nDisallow: /closed", content_type="text/plain")
    site.page("/a", "Apples " + link("/") + link("/b#x"))
    site.page("/b", "Beans")
    start = site.page("/", link("/a") + link("/closed") + link("/gone") + link(other.url))
    text = make_crib(allow_hosts=("127.0.0.1",)).ok("web_crawl", url=start)
    assert text.startswith("Read 3 pages; 2 could not")
    assert "Beans" in text
    assert [each.path for each in site.visits] == ["/", "/robots.txt", "/a", "/gone", "/b"]
    assert other.visits == []


def test_a_question_steers_a_bounded_crawl_that_is_approved_once(make_crib, site):
    questions = []
    crib = make_crib(ask_owner=lambda need: questions.append(need) or Answer.ONCE)
    site.page("/keys", "Rotate a key with the turn command.")
    start = site.page("/", "".join(link(f"/{n}") for n in range(50)) + link("/keys", "Keys"))
    text = crib.ok("web_crawl", url=start, about="How do I rotate keys?", pages=2)
    assert f"[{site.url}/keys]\nRotate a key with the turn command." in text
    assert (len(site.visits), len(questions)) == (3, 1)


def test_waiting_ends_when_the_server_is_ready(crib, site):
    replies = iter([("", 503), ("starting", 200), ("ready", 200)])

    def respond(handler):
        body, status = next(replies)
        handler.reply(body, status=status)

    site.routes["/"] = respond
    crib.ok("web_wait", url=site.url, text="ready")
    assert len(site.visits) == 3


def test_waiting_in_vain_names_the_cause(crib, site):
    assert "status 404" in crib.fails("web_wait", url=site.url, timeout=1)
    crib.ok("web_wait", url=site.url, status=404)
