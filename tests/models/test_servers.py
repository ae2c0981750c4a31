import json
from contextlib import closing

import pytest

from support.processes import run_cli
from support.scripted_model import Reply
from toolcrib.errors import ModelError
from toolcrib.models.client import ContextOverflow, ModelClient
from toolcrib.models.connect import locate_model
from toolcrib.models.discovery import loaded
from toolcrib.models.info import ModelInfo
from toolcrib.settings import load_settings


def found_at(site, **settings):
    return locate_model(load_settings(model_servers=(site.url,), **settings))


def test_lm_studio_gives_its_loaded_model_and_context(site):
    instances = [{"id": "qwen", "config": {"context_length": 8192}}]
    models = [
        {"type": "embedding", "key": "embedder", "loaded_instances": []},
        {"type": "llm", "key": "idle", "loaded_instances": []},
        {"type": "llm", "key": "qwen", "loaded_instances": instances},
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
    model.script(Reply("Late", delay=60))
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


def test_ollama_is_not_asked_about_the_cloud_and_a_damaged_model_hides_no_other(site):
    def show(handler):
        is_whole = handler.visit.json()["model"] == "a:latest"
        handler.reply({"capabilities": ["completion"]}, status=200 if is_whole else 500)

    models = [{"name": "big:cloud", "remote_host": "x"}, {"name": "bad"}, {"name": "a:latest"}]
    site.page("/api/tags", {"models": models})
    site.page("/api/ps", {"models": []})
    site.routes["/api/show"] = show
    assert found_at(site).name == "a:latest"
    assert loaded(found_at(site, model="big:cloud"), 5).remote
    assert not any(b"cloud" in visit.body for visit in site.visits)


def test_a_llama_router_gives_its_loaded_model_and_loads_a_named_one(site):
    site.page("/props", {"role": "router", "default_generation_settings": {"n_ctx": 0}})
    site.page("/props?model=a%2Fidle", {"default_generation_settings": {"n_ctx": 1024}})
    site.page("/props?model=busy", {"default_generation_settings": {"n_ctx": 2048}})
    models = [
        {"id": "finder", "status": {"value": "loaded", "args": ["--embeddings"]}},
        {"id": "a/idle", "status": {"value": "unloaded"}},
        {"id": "busy", "status": {"value": "loaded"}},
    ]
    site.page("/v1/models", {"data": models})
    assert (found_at(site).name, found_at(site).context_tokens) == ("busy", 2048)
    assert not any("idle" in visit.path for visit in site.visits)
    assert loaded(found_at(site, model="a/idle"), 5).context_tokens == 1024


def test_litellm_gives_a_chat_model_and_its_context(site):
    facts = {"painter": {"mode": "image_generation"}, "talker": {"max_input_tokens": 9000}}
    site.page("/v1/models", {"data": [{"id": name} for name in facts]})
    described = [{"model_name": name, "model_info": info} for name, info in facts.items()]
    site.page("/model/info", {"data": described})
    found = found_at(site, model_url=site.url)
    assert (found.name, found.context_tokens) == ("talker", 9000)


def complete(model, server="any", **options):
    with closing(ModelClient(ModelInfo(server, model.api, "scripted"), 30)) as client:
        return client.complete({"messages": [], "max_tokens": 900, **options}, lambda _: None)


def test_options_that_a_model_refuses_are_renamed_cut_or_left_out(model):
    def reply(request):
        if "max_tokens" in request:
            return 400, "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead."
        if "temperature" in request:
            return 400, "Unsupported value: 'temperature' does not support 0 with this model."
        if request["max_completion_tokens"] > 500:
            return 400, "max_tokens is too large: 900. It supports at most 500 completion tokens."
        return "Hello"

    model.script(reply)
    assert complete(model, temperature=0, seed=1).text == "Hello"
    assert (len(model.requests), model.requests[-1]["seed"]) == (4, 1)
    model.script((400, "Unsupported value: 'temperature'"))
    with pytest.raises(ModelError, match="400: Unsupported"):
        complete(model, temperature=0)


def test_lm_studio_is_asked_for_json_by_a_schema(model):
    complete(model, "LM Studio", response_format={"type": "json_object"})
    assert model.requests[0]["response_format"]["json_schema"]["schema"] == {"type": "object"}


def test_refusals_and_filtered_replies_say_so(model):
    def answer(**choice):
        events = f"data: {json.dumps({'choices': [choice]})}\n\ndata: [DONE]\n\n"
        model.page("/v1/chat/completions", events, content_type="text/event-stream")
        return complete(model)

    assert answer(delta={"content": None, "refusal": "I can't."}).text == "I can't."
    with pytest.raises(ModelError, match="content filter"):
        answer(delta={"content": "Half"}, finish_reason="content_filter")


@pytest.mark.parametrize(
    ("status", "text", "kind"),
    [
        (400, "litellm.ContextWindowExceededError: prompt is too long", ContextOverflow),
        (403, "Project does not have access to model", ModelError),
    ],
)
def test_a_refusal_keeps_its_cause(model, status, text, kind):
    model.script((status, text))
    with pytest.raises(kind, match=text):
        complete(model)
