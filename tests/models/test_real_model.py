"""SmolLM2-135M through the embedded engine. The first run downloads it (270 MB)."""

import json
import time
from contextlib import suppress

import psutil
import pytest

from support.files import make_tree
from support.processes import cli_json
from toolcrib.models.engine import embedded_engine
from toolcrib.models.http import server_client
from toolcrib.models.hub import ModelShelf
from toolcrib.settings import load_settings
from toolcrib.text.tokens import count_tokens

SMALLEST = "HuggingFaceTB/SmolLM2-135M-Instruct"


@pytest.fixture(autouse=True)
def shared_downloads(monkeypatch):
    monkeypatch.delenv("TOOLCRIB_MODEL_FOLDER")


def test_it_answers_from_a_file(root):
    make_tree(root, {"trip.txt": "The train to Lisbon leaves from platform 14.\n"})
    question = "Which platform does the train leave from? See trip.txt"
    report = cli_json("ask", question, "--model", SMALLEST)
    assert report["steps"][0]["ok"]
    assert "14" in report["answer"]
    assert report["usage"]["prompt_tokens"] > 30


def test_our_token_count_is_never_far_below_the_real_one():
    samples = [
        "The committee met on Tuesday and agreed to postpone the vote. ",
        "2027-01-02T10:41:07Z ERROR worker[3312] timeout id=9f3c1a7be2\n",
        "def area(radius: float) -> float:\n    return math.pi * radius**2\n",
        '{"id": 17, "tags": ["a", "b"], "token": "eyJhbGciOiJIUzI1NiJ9"}',
        "Die Geschwindigkeitsbegrenzung wurde überschritten. ",
        "今日はいい天気ですね。散歩に行きましょう。",
    ]
    path = ModelShelf.of(load_settings()).get(SMALLEST, print)
    with embedded_engine(path, 2048) as info, server_client(info.url, info.api_key, 30) as http:
        for sample in samples:
            reply = http.post(info.url.replace("/v1", "/tokenize"), json={"content": sample * 10})
            assert count_tokens(sample * 10) >= 0.75 * len(reply.json()["tokens"]), sample


def test_the_default_tool_list_is_at_most_800_tokens(crib):
    shown = [
        {"name": tool.name, "description": tool.summary, "inputSchema": tool.schema}
        for tool in crib.runtime.listed
    ]
    content = json.dumps(shown, separators=(",", ":"))
    path = ModelShelf.of(load_settings()).get(SMALLEST, print)
    with embedded_engine(path, 2048) as info, server_client(info.url, info.api_key, 30) as http:
        reply = http.post(info.url.replace("/v1", "/tokenize"), json={"content": content})
    assert len(reply.json()["tokens"]) <= 800


def test_the_engine_stays_loaded_between_runs_and_ends_with_its_state(tmp_path, monkeypatch):
    monkeypatch.setenv("TOOLCRIB_ENGINE_MINUTES", "1")
    record, numbers = tmp_path / "state/engine/record.json", set()
    for _ in range(2):
        assert cli_json("ask", "Hello", "--model", SMALLEST)["answer"]
        numbers.add(json.loads(record.read_text())["process"][0])
    [number] = numbers
    engine = psutil.Process(number)
    record.unlink()
    for _ in range(300):
        with suppress(psutil.NoSuchProcess):
            if engine.status() != psutil.STATUS_ZOMBIE:
                time.sleep(0.1)
                continue
        return
    engine.kill()
    pytest.fail("The engine kept running.")
