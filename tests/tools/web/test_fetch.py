import pytest
from hypothesis import given
from hypothesis import strategies as st

from support.files import pdf_of
from toolcrib.formats.feeds import read_feed
from toolcrib.formats.web_page import WebPage

PROSE = "".join(
    f"<p>On day {day} of the voyage the crew mended sails, and the wind stayed fair.</p>"
    for day in range(120)
)
MENU = "<nav>" + "".join(f'<a href="/m{n}">Menu {n}</a>' for n in range(30)) + "</nav>"


def test_a_page_becomes_markdown_with_absolute_links(crib, site):
    url = site.page("/a", '<h1>Pool</h1><script>track()</script><a href="/hours">Hours</a>')
    text = crib.ok("web_fetch", url=url)
    assert "# Pool" in text
    assert f"[Hours]({site.url}/hours)" in text
    assert "track" not in text


@pytest.mark.parametrize(
    ("content_type", "head"),
    [("text/html; charset=Shift_JIS", ""), ("text/html", '<meta charset="Shift_JIS">')],
)
def test_the_declared_charset_is_used(crib, site, content_type, head):
    url = site.page("/a", f"{head}<p>天気</p>".encode("shift_jis"), content_type=content_type)
    assert "天気" in crib.ok("web_fetch", url=url)


def test_a_pdf_is_known_by_its_content(crib, site):
    site.page("/get", pdf_of("Quarterly figures"), content_type="application/octet-stream")
    assert "Quarterly figures" in crib.ok("web_fetch", url=f"{site.url}/get?id=4")


def test_an_error_page_is_an_error(crib, site):
    assert "404" in crib.fails("web_fetch", url=f"{site.url}/gone")


def test_about_picks_from_a_long_page(crib, site):
    days = "".join(f"<p>On day {day} the weather stayed mild and dry.</p>" for day in range(900))
    url = site.page("/a", f"<article>{days}<p>The ferry to Mull leaves at 07:40.</p></article>")
    assert "07:40" in crib.ok("web_fetch", url=url, about="When does the ferry leave?")


@pytest.fixture
def roomy(make_crib, site):
    return make_crib(allow_hosts=(site.host,), result_tokens=50_000)


def test_an_article_loses_its_menus_and_keeps_its_headline(roomy, site):
    page = (
        f'<title>Voyage - Log</title><base href="/log/">{MENU}<header><h1>Voyage</h1></header>'
        f'<article>{PROSE}<p>There is more in the <a href="two">second log</a> too.</p></article>'
        "<footer>Telephone 555 0100</footer>"
    )
    url = site.page("/a", page)
    text = roomy.ok("web_fetch", url=url)
    assert text.startswith("# Voyage")
    assert f"[second log]({site.url}/log/two)" in text
    assert "Menu 3" not in text
    assert "555 0100" not in text
    assert "555 0100" in roomy.ok("web_fetch", url=url, about="telephone")
    assert "Menu 3" in roomy.ok("web_fetch", url=url, view="whole")
    assert roomy.ok("web_fetch", url=url, view="source") == page


def test_a_reference_page_keeps_its_code_and_tables(roomy, site):
    code = '<pre><code class="language-python"><b>if</b> a &lt; b:\n    go(*x)\n</code></pre>'
    table = "<table><tr><th>Name<th>Type<tr><td>mode<td>int | str<tr><td>size<td>int</table>"
    url = site.page("/a", f"{MENU}<main><h1>go</h1>{PROSE}{code}{table}<p>Last words.</p></main>")
    text = roomy.ok("web_fetch", url=url)
    assert "```python\nif a < b:\n    go(*x)\n```" in text
    assert "| mode | int \\| str |" in text
    assert text.endswith("Last words.")
    assert "Menu 3" not in text


@pytest.mark.parametrize(
    "feed",
    [
        """<?xml version="1.0"?><rss><channel><title>News</title><item><title>Tide & time</title>
        <link>/one</link><description>&lt;b&gt;High&lt;/b&gt; at six</description></item>
        </channel></rss>""",
        """<feed xmlns="http://www.w3.org/2005/Atom"><title>News</title><entry>
        <title>Tide &amp; time</title><link rel="edit" href="/edit"/><link href="/one"/>
        <summary>High at six</summary></entry></feed>""",
    ],
)
def test_a_feed_lists_its_items(crib, site, feed):
    text = crib.ok("web_fetch", url=site.page("/feed", feed))
    assert text == f"# News\n\n## Tide & time\n{site.url}/one\nHigh at six"


def test_a_feed_cannot_read_files(crib, site, root):
    (root / "private.txt").write_text("canary")
    entity = f'<!DOCTYPE rss [<!ENTITY x SYSTEM "{(root / "private.txt").as_uri()}">]>'
    feed = f"{entity}<rss><channel><title>a &x;</title></channel></rss>"
    assert "canary" not in str(read_feed(feed.encode(), site.url))


def test_links_and_images_are_listed(crib, site):
    url = site.page(
        "/a",
        '<a href="b#top">Bee</a><a href="mailto:a@b.test">Mail</a><img src="t.gif" width=1>'
        '<img src="data:," data-src="/late one.jpg" alt="Heron"><img srcset="s.png 1x, l.png 2x">',
    )
    assert crib.ok("web_links", url=url) == f"{site.url}/b Bee"
    images = crib.ok("web_links", url=url, kind="images")
    assert images == f"{site.url}/late%20one.jpg Heron\n{site.url}/l.png"


def test_without_a_browser_an_empty_page_says_why(make_crib, site):
    crib = make_crib(allow_hosts=(site.host,), browser="no-such-browser")
    url = site.page("/a", '<div id="root"></div><script src="app.js"></script>')
    assert "needs JavaScript" in crib.ok("web_fetch", url=url)


def test_deep_nesting_is_read(crib, site):
    assert "core" in crib.ok("web_fetch", url=site.page("/a", "<div>" * 1000 + "core"))


PIECES = ["<pre>x", "</pre>", "<table><th>", "<td>|", "<a href='//['>", "<a href=#>", "<nav>"]
PIECES += ["<base href=':'>", "<img srcset=', '>", "\0", "<!--", "<?xml?>", "</html>", PROSE]


@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=4), max_size=8))
def test_any_markup_is_read(pieces):
    page = WebPage("".join(pieces).encode(), None, "http://site.test/")
    assert isinstance(page.main_markdown(), str)
    assert all(address.startswith("http") for address in page.links() | page.images())


def test_powers_and_tall_cells_keep_their_meaning(crib, site):
    rows = "<tr><th>Day<th>Dose<tr><td rowspan=2>Mon<td>10<sup>3</sup><tr><td>2<tr><td>Tue<td>5"
    text = crib.ok("web_fetch", url=site.page("/a", f"<table>{rows}</table>"))
    assert text.endswith("| Mon | 10<sup>3</sup> |\n| Mon | 2 |\n| Tue | 5 |")


@pytest.mark.parametrize("content", ["0; url=/new", "5;URL='new'", "0,/new"])
def test_a_page_that_only_forwards_says_where_to(crib, site, content):
    url = site.page("/old", f'<html><meta http-equiv="Refresh" content="{content}"></html>')
    assert crib.ok("web_fetch", url=url) == f"This page forwards to {site.url}/new"
