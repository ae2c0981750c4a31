import pytest

from support.console import Owner, ServedHere, link_of
from support.keyrings import NO_KEYRING, use_keyring
from toolcrib.errors import SetupError
from toolcrib.tools.browser.driver import find_program


@pytest.fixture
def server(model, monkeypatch, tmp_path, keep, caplog):
    """Its home folder is a throwaway one, since the console can edit hosts' settings."""
    use_keyring(monkeypatch, NO_KEYRING)
    for name in ("HOME", "USERPROFILE", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "CLAUDE_CONFIG_DIR"):
        monkeypatch.setenv(name, str(tmp_path / "home"))
    yield keep(ServedHere())
    assert not [record for record in caplog.get_records("call") if record.exc_info]


@pytest.fixture
def owner(server, keep):
    return keep(Owner(server))


@pytest.fixture(scope="session")
def chromium_path():
    pytest.importorskip("playwright")
    try:
        return find_program("")
    except SetupError:
        pytest.skip("no browser is installed")


@pytest.fixture(scope="module")
def chromium(chromium_path):
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium_path)


@pytest.fixture
def page(chromium, server, keep):
    """Signed in. A script's error, a breach of the policy or an outside request fails the test."""
    page = keep(chromium.new_context()).new_page()
    faults = []
    page.on("pageerror", faults.append)
    page.on("console", lambda line: "Content Security" in line.text and faults.append(line.text))
    page.on("request", lambda sent: sent.url.startswith(server.url) or faults.append(sent.url))
    page.goto(link_of(server))
    page.get_by_role("navigation", name="Pages").locator("[aria-current]").wait_for()
    yield page
    assert not faults
