"""In real Chromium."""

import asyncio
import os
import re
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from mcp import Client, StdioServerParameters
from PIL import Image

from support.processes import TOOLCRIB, wait_until
from support.scripted_model import calls

expect = pytest.importorskip("playwright.sync_api").expect

MARKUP = "<img src=x onerror=alert(1)><b>bold"


def click(page, name):
    page.get_by_role("button", name=name, exact=True).first.click()


def visit(page, *links):
    for name in links:
        link = page.get_by_role("link", name=name).first
        place = link.get_attribute("href")
        link.click()
        page.locator(f"a[aria-current][href='{place}']").first.wait_for()


def call_over_mcp(tool, **arguments):
    program, *rest = [*TOOLCRIB, "mcp", "--mode", "ask"]

    async def talk():
        host = StdioServerParameters(command=program, args=rest, env=dict(os.environ))
        async with Client(host) as client:
            return (await client.call_tool(tool, arguments)).content[0].text

    with ThreadPoolExecutor() as pool:  # Playwright has this thread's event loop.
        return pool.submit(asyncio.run, talk()).result()


def test_a_hosts_pending_call_is_approved_and_runs_once(page, root):
    file = root / "log.txt"
    file.write_bytes(b"one\n")
    append = {"path": "log.txt", "content": "two\n", "append": True}
    visit(page, "Approvals")
    assert "Not done yet" in call_over_mcp("file_write", **append)
    expect(page.locator(".need")).to_contain_text("two")
    expect(page).to_have_title("toolcrib (1) · Approvals")
    assert file.read_bytes() == b"one\n"
    with page.expect_response(lambda reply: reply.url.endswith("/answer_approval")):
        page.get_by_role("button", name="Always allow").dblclick()
    expect(page.get_by_text("Nothing is waiting")).to_be_visible()
    assert "approved and ran" in call_over_mcp("file_write", **append)
    assert file.read_bytes() == b"one\ntwo\n"
    click(page, "Revoke")
    expect(page.get_by_text("Nothing is remembered")).to_be_visible()


def test_an_edit_shows_as_a_diff_and_is_undone_byte_for_byte(page, crib, root):
    file, original = root / "a.txt", b"\xef\xbb\xbfcaf\xc3\xa9\r\nold\r\n"
    file.write_bytes(original)
    visit(page, "Activity")
    crib.ok("file_edit", path="a.txt", old="old", new="new")
    edited = file.read_bytes()
    page.locator(".call-line").click()
    expect(page.locator(".diff .added .line")).to_have_text("new")
    click(page, "Undo")
    expect(page.get_by_text("Undone", exact=True)).to_be_visible()
    assert file.read_bytes() == original
    click(page, "Redo")
    expect(page.locator(".call-line")).to_have_count(3)
    expect(page.get_by_text("Undone", exact=True)).to_have_count(2)
    assert file.read_bytes() == edited
    file.write_bytes(b"mine")
    click(page, "Undo")
    click(page, "Keep mine and undo")
    expect(page.locator(".toast").last).to_contain_text("a.yours.txt")
    assert (file.read_bytes(), (root / "a.yours.txt").read_bytes()) == (original, b"mine")


def test_names_and_results_full_of_html_stay_text(page, crib, make_crib):
    name = "a&amp;b.txt" if sys.platform == "win32" else f"{MARKUP}.txt"
    crib.ok("file_write", path=name, content=MARKUP)
    crib.ok("file_read", path=name)
    make_crib(mode="ask").fails("file_write", path=name, content=f"{MARKUP}\u202e")
    visit(page, "Activity")
    expect(page.locator(".call-line")).to_have_count(3)
    for line in page.locator(".call-line").all():
        line.click()
    expect(page.locator(".step-head code")).to_have_text(name)
    expect(page.locator(".output").nth(1)).to_contain_text(MARKUP)
    assert page.locator("main img, main b").count() == 0
    page.get_by_role("searchbox").fill("approval")
    expect(page.locator(".call-line")).to_have_count(1)
    visit(page, "Approvals")
    expect(page.locator(".need h3")).to_contain_text(name)
    expect(page.locator(".diff .added")).to_contain_text(f"{MARKUP}\\u202e")
    assert page.locator("main img, main b").count() == 0


def test_a_chat_by_keyboard_asks_in_place_and_renders_markdown(page, model, root, site):
    Image.new("RGB", (8, 8)).save(root / "my chart.png")
    answer = (
        f"**Sent** & done, a < b. {MARKUP}\n\n| A | B |\n|-|-|\n| 1 | 2 |\n\n"
        f"![near](my%20chart.png) ![far]({site.url}/leak.png) [bad](javascript:alert(1))"
    )
    order = site.page("/order", "ok")
    model.script(calls("http_request", method="POST", url=order), answer)
    expect(page.get_by_label("Message")).to_be_focused()
    page.keyboard.type(f"Post to {order}\n")
    expect(page.get_by_role("button", name="Allow once")).to_be_enabled()
    page.get_by_role("button", name="Allow once").press("Enter")
    expect(page.locator(".exchange > footer")).to_contain_text("214 tokens")
    page.reload()
    shown = page.locator(".markdown")
    expect(shown).to_contain_text(f"Sent & done, a < b. {MARKUP}")
    expect(shown.locator("td")).to_have_text(["1", "2"])
    expect(shown.locator("img")).to_have_attribute("alt", "near")
    expect(shown.locator("a")).to_have_text(["[Remote picture: far]"])
    assert [(each.method, each.path) for each in site.visits] == [("POST", "/order")]


def test_a_tool_is_found_and_tried_from_its_form(page, root):
    (root / "a.txt").write_text("one\ntwo\nthree\n")
    visit(page, "Tools")
    page.get_by_role("searchbox").fill("file_read")
    visit(page, "file_read")
    page.get_by_role("textbox", name="path").fill("a.txt")
    page.get_by_role("spinbutton", name="offset").fill("3")
    click(page, "Run")
    expect(page.locator(".output")).to_contain_text("three")
    expect(page.locator(".output")).not_to_contain_text("two")


def test_the_library_is_edited(page, crib, root, tmp_path):
    visit(page, "Library")
    page.get_by_label("A fact for later chats").fill("My bike is red")
    click(page, "Add")
    click(page, "Edit")
    expect(page.get_by_role("textbox", name="Text")).to_have_value("My bike is red")
    page.get_by_role("textbox", name="Text").fill("My bike is blue")
    click(page, "Save")
    wait_until(lambda: "blue" in crib.ok("memory_search"))
    crib.ok("todo_add", text="Oil the chain")
    visit(page, "Todos")
    page.get_by_label("Done: Oil the chain").click()
    wait_until(lambda: "chain" in crib.ok("todo_list", show="done"))
    visit(page, "Skills")
    click(page, "New skill")
    for label, text in (("Name", "oiling"), ("Description", "Oil it."), ("Instructions", "Drip.")):
        page.get_by_role("textbox", name=label).fill(text)
    click(page, "Save")
    click(page, "Edit")
    expect(page.get_by_role("textbox", name="Instructions")).to_have_value("Drip.")
    page.keyboard.press("Escape")
    plugin = tmp_path / "greet.py"
    plugin.write_text(PLUGIN)
    visit(page, "Extensions")
    page.get_by_role("textbox", name="Source").fill(str(plugin))
    click(page, "Add")
    page.get_by_role("link", name="greet_me").click()
    click(page, "Run")
    expect(page.locator(".output")).to_have_text("Hello")


PLUGIN = '''
from toolcrib import tool

@tool
def greet_me() -> str:
    """Say hello."""
    return "Hello"
'''


def test_every_page_fits_a_phone_and_is_titled_toolcrib(page, server, crib):
    crib.ok("file_write", path="w" * 200, content="w" * 2000)
    page.set_viewport_size({"width": 360, "height": 700})
    tabs = ["setup/hosts", "setup/tokens", "setup/secrets", "setup/doctor", "library/extensions"]
    for place in ("chat", "activity", "approvals", "tools", "library/skills", "setup", *tabs):
        page.goto(f"{server.url}/console#/{place}")
        page.locator(f"a[aria-current][href='#/{place}']").wait_for()
        expect(page.locator(".spinner")).to_have_count(0)
        assert page.title().startswith("toolcrib")
        assert page.get_by_role("alert").count() == 0, place
        assert page.locator("main").evaluate("main => main.scrollWidth") <= 360, place
    click(page, "Sign out")
    expect(page.get_by_text("Sign in with a link")).to_be_visible()


def test_an_owner_in_another_window_is_notified(page, make_crib):
    page.add_init_script("""
        document.hasFocus = () => false;
        window.Notification = class {
            static permission = "granted";
            constructor(title, { body }) { document.body.dataset.notice = body; }
        };
    """)
    page.reload()
    expect(page.get_by_label("Message")).to_be_focused()
    make_crib(mode="ask").fails("file_write", path="a.txt", content="a")
    expect(page.locator("body")).to_have_attribute("data-notice", re.compile("a.txt"))


def test_an_answer_that_is_a_tools_result_is_shown_as_it_is(page, model, root):
    (root / "__init__.py").touch()
    model.script(calls("file_list", path="."), lambda _request: model.tool_results()[-1])
    page.get_by_label("Message").fill("List the folder")
    click(page, "Send")
    expect(page.locator(".markdown")).to_contain_text("__init__.py")


def test_a_chats_undo_button_follows_the_journal(page, model, crib):
    model.script(calls("file_write", path="a.txt", content="a"), "Done.")
    page.get_by_label("Message").fill("Write it")
    click(page, "Send")
    button = page.get_by_role("button", name="Undo", exact=True)
    expect(button).to_be_visible()
    crib.undo()
    expect(page.get_by_text("Undone", exact=True)).to_be_visible()
    expect(button).to_have_count(0)


def test_a_hidden_tab_holds_no_connection_open_and_catches_up(page, model, make_crib):
    """Six that are held would freeze every tab of the console."""
    set_hidden = """hidden => {
        Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
        document.dispatchEvent(new Event("visibilitychange"));
    }"""
    model.script("First.", "Second.")
    page.get_by_label("Message").fill("One")
    with page.expect_request(lambda sent: sent.url.endswith("/chat_events")):
        click(page, "Send")
    expect(page.locator(".exchange > footer")).to_be_visible()
    sent = []
    page.on("request", sent.append)
    with page.expect_event("requestfailed", lambda held: held.url.endswith("/pulse")):
        page.evaluate(set_hidden, True)
    make_crib(mode="ask").fails("file_write", path="a.txt", content="a")
    expect(page).to_have_title("toolcrib (1) · Chat")
    pulses = [each.post_data_json for each in sent if each.url.endswith("/pulse")]
    assert pulses[-1] == {"seen": None}
    page.evaluate(set_hidden, False)
    page.get_by_label("Message").fill("Two")
    click(page, "Send")
    expect(page.locator(".markdown").last).to_have_text("Second.")
