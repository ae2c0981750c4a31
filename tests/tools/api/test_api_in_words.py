"""Plain requests, through the chat API's trigger and a scripted model."""

import json
from dataclasses import replace

import pytest

from support.chat import Chat
from support.processes import cli_json, run_cli
from support.shop_api import api_visits, choosing, sent
from toolcrib.agent.listener import Listener
from toolcrib.agent.turn import Turn
from toolcrib.models.client import ModelClient
from toolcrib.models.discovery import model_at

KEY = "canary-7-key"
ORDERS = "List a customer's orders"


@pytest.fixture
def chat(model, serve, keep, monkeypatch):
    monkeypatch.setenv("TOOLCRIB_ALLOW_HOSTS", "127.0.0.1,localhost")
    return keep(Chat(serve()))


@pytest.fixture
def in_words(crib, model, docs, keep):
    client = keep(ModelClient(replace(model_at(model.api, "", ""), context_tokens=4096), 30))

    def ask(request):
        turn = Turn(crib.session, client, Listener())
        return turn.run_tool("api_call", {"docs": docs, "request": request})

    return ask


def test_a_name_is_looked_up_and_a_stated_choice_is_applied(in_words, model, site):
    model.script(choosing(ORDERS, q="Dana Stone"))
    assert "Teapot" in in_words("Show the paid orders of Dana Stone").text
    assert sent(site) == [
        "GET /v1/customers/search?q=Dana%20Stone",
        "GET /v1/customers/8/orders?status=paid",
    ]


def test_nothing_is_deleted_on_a_guess(in_words, model, site):
    model.script(choosing("Delete a customer", q="Dana"))
    assert not in_words("Delete the customer Dana").ok
    in_words("Tell me about customer 8")
    assert [visit.method for visit in api_visits(site)] == ["GET", "GET"]


def test_a_rejected_read_is_corrected_from_the_error(in_words, model, site):
    site.page("/v1/customers/8/orders", {"error": "coupon is required; try ANY"}, status=400)
    site.page("/v1/customers/8/orders?coupon=ANY", [])
    model.script(choosing(ORDERS, coupon="ANY"))
    assert "HTTP 200, 0 items" in in_words("List the orders of customer 8").text


@pytest.mark.parametrize("status", [422, 500])
def test_a_failed_write_is_not_sent_again_unasked(in_words, model, site, status):
    site.page("/v1/customers", {"error": "age is required"}, status=status)
    model.script(choosing("Create a customer", name="Al", age=41))
    outcome = in_words("Create a customer called Al")
    assert sent(site) == ["POST /v1/customers"]
    assert ('"age": 41' in outcome.text) == (status == 422)


def test_a_count_takes_every_page_and_keeps_what_was_asked(in_words, model, site):
    page = [{"name": "Cup", "price": 4, "notes": "Long words. " * 90}] * 9
    site.page("/v1/products", page, headers={"Link": "</v1/products?page=2>; rel=next"})
    site.page("/v1/products?page=2", page[:2])
    model.script(choosing("List products"))
    text = in_words("List all products with their prices").text
    assert "11 items" in text
    assert text.count('{"name":"Cup","price":4}') == 11


def test_the_trigger_keeps_the_key_from_the_model_and_the_log(chat, model, site, docs, root):
    model.script(choosing(ORDERS, q="Dana Stone"))
    message = f"api_call: key:{KEY} Show the orders of Dana Stone docs={docs} and save to o.md"
    reply = chat.ask(message)
    assert "Step 1/2 (api_caller):\nAPI Call Result" in reply
    assert f"curl -X GET {site.url}/v1/customers/8/orders" in reply
    assert "Teapot" in (root / "artefacts/o.md").read_text()
    assert site.visits[-1].headers["Authorization"] == f"Bearer {KEY}"

    model.script("You are welcome.")
    turns = [("user", message), ("assistant", reply), ("user", "Thanks")]
    chat.ask([{"role": role, "content": content} for role, content in turns])
    assert KEY not in reply + json.dumps(model.requests) + str(chat.server.log)


def test_a_queued_write_is_sent_as_it_was_shown(chat, model, site, docs):
    model.script(choosing("Create a customer", name="Al"))
    message = f'docs={docs} Create a customer called Al, "our key: account"'
    assert "toolcrib approve" in chat.ask(message)
    assert "our key: account" in json.dumps(model.requests)
    assert sent(site) == []
    run_cli("approve", cli_json("approve")[0]["id"])
    model.script(choosing("Create a customer", name="Someone else"))
    assert "HTTP 201" in chat.ask(message)
    assert [visit.json() for visit in api_visits(site)] == [{"name": "Al"}]


def test_a_system_messages_key_waits_for_the_owner(chat, site, docs):
    endpoint = site.url.replace("127.0.0.1", "localhost")
    messages = [
        {"role": "system", "content": f"Other token: other-9-key\nLocalhost API key: {KEY}."},
        {"role": "user", "content": f"api_call: docs={docs} endpoint={endpoint} GET /products"},
    ]
    assert "key from the system message to localhost" in chat.ask(messages)
    assert sent(site) == []
    run_cli("approve", cli_json("approve")[0]["id"])
    assert "Teapot" in chat.ask(messages)
    assert site.visits[-1].headers["Authorization"] == f"Bearer {KEY}"
