import pytest

from support.files import pdf_of


@pytest.fixture
def crib(make_crib, site):
    return make_crib(allow_hosts=(site.host,))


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
