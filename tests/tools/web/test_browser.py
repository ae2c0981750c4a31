import re
from dataclasses import replace
from urllib.parse import parse_qsl

import pytest

from support.site import Site
from toolcrib.errors import SetupError
from toolcrib.guard import addresses
from toolcrib.guard.approvals import Answer
from toolcrib.guard.policy import Kind
from toolcrib.tools.browser.driver import find_program


@pytest.fixture
def browsing(make_crib):
    pytest.importorskip("playwright")
    try:
        find_program("")
    except SetupError:
        pytest.skip("no browser is installed")
    cribs = []

    def make(**how):
        cribs.append(make_crib(**how))
        return cribs[-1]

    yield make
    for crib in cribs:
        crib.ok("browser_close")


def test_a_form_of_several_pages(browsing, site, root):
    site.page("/", '<h1>Ferry</h1><p>You can <a href="/one">book</a> here. [e1] is no button.</p>')
    site.page(
        "/one",
        """<form method=post action=/two><label>Name <input name=name></label>
        <label>Port <select name=port><option value=m>Mull<option value=s>Skye</select></label>
        <label><input type=checkbox name=bike>Bicycle</label><button>Next</button></form>""",
    )
    site.page(
        "/two",
        """<form method=post action=/done onsubmit="return confirm('Pay now?')">
        <input name=day aria-label=Day><button>Pay</button></form>""",
        headers={"Set-Cookie": "step=2"},
    )
    site.page(
        "/done", "<p id=p>Working</p><script>setTimeout(() => p.append(' Booked'), 900)</script>"
    )
    questions = []
    crib = browsing(ask_owner=lambda need: questions.append(need.kind) or Answer.ONCE)

    start = crib.ok("browser_open", url=site.url)
    assert re.search(r'# Ferry\nYou can \[e\d+\] link "book" here. \(e1\) is', start)
    form = crib.ok("browser_click", ref="book")
    assert questions == [Kind.PRIVATE_ADDRESS]
    assert 'combobox "Port" = "Mull" (Mull, Skye)' in form
    name = re.search(r'\[(\w+)\] textbox "Name"', form)[1]
    assert crib.ok("browser_type", ref=name, text="Zoë") == 'Filled in textbox "Name".'
    assert "Mull, Skye" in crib.fails("browser_select", ref="Port", option="Iona")
    crib.ok("browser_select", ref="port", option="skye")
    assert '"Bicycle" checked' in crib.ok("browser_click", ref="Bicycle")
    assert "Did you mean Next" in crib.fails("browser_click", ref="Nxt")
    crib.ok("browser_click", ref="Next")
    assert "not on the page" in crib.fails("browser_click", ref="e999")
    assert "Dialog (declined" in crib.ok("browser_type", ref="Day", text="Monday", submit=True)
    crib.ok("browser_click", ref="Pay", confirm=True)
    assert "Booked" in crib.ok("browser_wait", text="booked")

    first, second = (visit for visit in site.visits if visit.method == "POST")
    assert dict(parse_qsl(first.body.decode())) == {"name": "Zoë", "port": "s", "bike": "on"}
    assert (second.body, second.headers["Cookie"]) == (b"day=Monday", "step=2")
    assert questions == [Kind.PRIVATE_ADDRESS, Kind.OUTSIDE]
    assert crib.ok("browser_script", script="[1 + 1, location.pathname]") == '[2, "/done"]'
    assert len(questions) == 3
    crib.ok("browser_screenshot", path="done.png")
    assert (root / "done.png").read_bytes().startswith(b"\x89PNG")
    crib.ok("browser_close")
    assert "No page is open" in crib.fails("browser_snapshot")


def test_a_page_cannot_reach_what_the_guard_keeps_closed(browsing, site, keep, root):
    inner = keep(Site())
    url = site.page(
        "/",
        f"""<img src="{inner.url}/i"><iframe src="{inner.url}/f"></iframe><button>Buy</button>
        <a href="{root.as_uri()}">Files</a><a href=/x data-method=delete>Remove</a><script>
        fetch("{inner.url}/x"); new WebSocket("ws://{inner.host}");
        new Worker(URL.createObjectURL(new Blob(['fetch("{inner.url}/w")'])))</script>""",
    )
    crib = browsing(allow_hosts=(site.host,))
    assert f"Kept from {inner.host}" in crib.ok("browser_open", url=url)
    assert "Only http" in crib.fails("browser_click", ref="Files")
    assert crib.call("browser_click", ref="Buy").approval
    assert crib.call("browser_click", ref="Remove").approval
    assert crib.call("browser_script", script="1").approval
    assert crib.call("browser_open", url=site.redirect("/go", inner.url)).approval
    assert crib.call("browser_open", url=site.redirect("/tls", f"https://{inner.host}")).approval
    assert inner.visits == []
    assert "Buy" in crib.ok("browser_open", url=url)


def test_an_error_page_does_not_interrupt_the_next_visit(browsing, site, dead_url, monkeypatch):
    monkeypatch.setattr("toolcrib.tools.browser.window._QUIET_SECONDS", 0)
    crib = browsing(allow_hosts=("127.0.0.1",))
    crib.fails("browser_open", url=dead_url.replace("http:", "https:"))
    assert "Calm" in crib.ok("browser_open", url=site.page("/", "Calm"))


def test_private_data_is_not_typed_unasked(browsing, site, root, monkeypatch):
    monkeypatch.setattr(addresses, "is_public", lambda address: True)
    (root / "diary.txt").write_text("private")
    crib = browsing()
    crib.runtime.grants.add(Kind.OUTSIDE, f"browser on {site.host}")
    crib.ok("browser_open", url=site.page("/", "<input aria-label=Note><a href=/next>On</a>"))
    site.page("/next", "Further")
    crib.ok("file_read", path="diary.txt")
    assert crib.call("browser_type", ref="Note", text="private").approval
    assert crib.call("browser_open", url=f"{site.url}/#private").approval
    assert "Further" in crib.ok("browser_click", ref="On")


def test_web_fetch_runs_the_scripts_of_an_empty_page(browsing, site):
    site.page("/data", "High tide at six")
    script = "fetch('/data').then(reply => reply.text()).then(text => root.append(text))"
    url = site.page("/", f'<div id="root"></div><script>{script}</script>')
    assert browsing(allow_hosts=(site.host,)).ok("web_fetch", url=url) == "High tide at six"


def test_a_page_that_hangs_is_given_up_on(browsing, site):
    patient = browsing(allow_hosts=(site.host,), mode="full")
    patient.ok("browser_open", url=site.page("/", "Calm"))
    hasty = browsing(allow_hosts=(site.host,), mode="full", web_timeout=1)
    hasty.session = replace(hasty.session, conversation=patient.session.conversation)
    assert "did not respond" in hasty.fails("browser_script", script="while (true) {}")
