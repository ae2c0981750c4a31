import json

import pytest

from support.processes import run_cli
from support.scripted_model import Reply
from toolcrib.errors import ModelError
from toolcrib.models.connect import locate_model
from toolcrib.settings import load_settings


def found_at(site, **settings):
    return locate_model(load_settings(model_servers=(site.url,), **settings))


def test_lm_studio_gives_its_loaded_model_and_context(site):
    loaded = [{"id": "qwen", "config": {"context_length": 8192}}]
    models = [
        {"type": "embedding", "key": "embedder", "loaded_instances": []},
        {"type": "llm", "key": "idle", "loaded_instances": []},
        {"type": "llm", "key": "qwen", "loaded_instances": loaded},
    ]
    site.page("/api/v1/models", {"models": models})
    found = found_at(site)
    assert (found.server, found.name, found.context_tokens) == ("LM Studio", "qwen", 8192)


def test_ollamas_cloud_models_are_never_chosen_unasked(site):
    models = [{"name": "big:cloud", "remote_host": "https://cloud.invalid"}, {"name": "a:latest"}]
    site.page("/api/tags", {"models": models})
    site.page("/api/ps", {"models": []})
    site.page("/api/show", {"capabilities": ["completion"]})
    found = found_at(site)
    assert (found.name, found.native_tools) == ("a:latest", False)


def test_llama_server_gives_its_context(site):
    site.page("/props", {"default_generation_settings": {"n_ctx": 2048}})
    site.page("/v1/models", {"data": [{"id": "m.gguf"}]})
    assert found_at(site).context_tokens == 2048


def test_an_unrelated_program_on_a_usual_port_is_passed_over(site):
    site.page("/v1/models", {"data": [{"id": "not a model"}]})
    assert found_at(site) is None


@pytest.mark.parametrize("name", ["ghost", "ghost.gguf"])
def test_a_missing_model_is_an_error(site, name):
    with pytest.raises(ModelError, match="ghost"):
        found_at(site, model=name)


def test_a_model_that_the_server_lacks_is_not_substituted(model):
    done = run_cli("ask", "Hello", "--model", "ghost")
    assert (done.returncode, model.requests) == (1, [])
    assert "It has scripted" in done.stderr


def test_the_api_key_goes_to_the_named_server(model, monkeypatch):
    monkeypatch.setenv("TOOLCRIB_MODEL_API_KEY", "canary-7-key")
    model.script((500, "Bad key canary-7-key"))
    done = run_cli("ask", "Hello")
    assert model.visits[-1].headers["Authorization"] == "Bearer canary-7-key"
    assert "canary-7-key" not in done.stderr


def assert_one_error(done, cause):
    errors = [line for line in done.stderr.splitlines() if not line.startswith("Model: ")]
    assert done.returncode == 1
    assert len(errors) == 1
    assert cause in errors[0]


def test_a_server_that_is_down(dead_url):
    assert_one_error(run_cli("ask", "Hello", "--model-url", f"{dead_url}/v1"), "can't be reached")


def test_a_server_that_is_slow(model, monkeypatch):
    monkeypatch.setenv("TOOLCRIB_MODEL_TIMEOUT", "1")
    model.script(Reply("Late", delay=3))
    assert_one_error(run_cli("ask", "Hello"), "sent nothing for 1 s")


@pytest.mark.parametrize(
    ("body", "content_type", "cause"),
    [
        ("<html>Welcome</html>", "text/html", "not a chat completion"),
        ('{"choices": 7}', "application/json", "not a chat completion"),
        ("data: {oops\n\n", "text/event-stream", "not a chat completion"),
        ('data: {"choices":[{"delta":{"content":"Ha"}}]}\n\n', "text/event-stream", "broke off"),
    ],
)
def test_a_server_that_babbles(model, body, content_type, cause):
    model.page("/v1/chat/completions", body, content_type=content_type)
    assert_one_error(run_cli("ask", "Hello"), cause)


def test_a_file_that_is_not_a_model(root):
    (root / "fake.gguf").write_text("hello")
    assert_one_error(run_cli("ask", "Hello", "--model", "fake.gguf"), "not a GGUF")


def test_a_password_in_the_url_is_not_shown(dead_url, monkeypatch):
    monkeypatch.setenv("TOOLCRIB_MODEL_URL", dead_url.replace("//", "//me:canary@"))
    for done in (run_cli("ask", "Hello"), run_cli("config")):
        assert "127.0.0.1" in done.stdout + done.stderr
        assert "canary" not in done.stdout + done.stderr


def test_calls_that_share_an_index_stay_apart_and_null_counts_are_borne(model, root):
    def chunk(name):
        function = {"name": "file_write", "arguments": json.dumps({"path": name, "content": "x"})}
        delta = {"tool_calls": [{"index": 0, "id": name, "function": function}]}
        return json.dumps({"choices": [{"delta": delta}], "usage": {"prompt_tokens": None}})

    events = "".join(f"data: {data}\n\n" for data in (chunk("a"), chunk("b"), "[DONE]"))
    model.page("/v1/chat/completions", events, content_type="text/event-stream")
    run_cli("ask", "Hello")
    assert sorted(path.name for path in root.iterdir()) == ["a", "b"]
