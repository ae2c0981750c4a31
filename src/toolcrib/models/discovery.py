"""Asks a server what it is, which models it has, and how much context each really has."""

from collections.abc import Callable
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from typing import Any
from urllib.parse import urlencode

import httpx2

from toolcrib.errors import ModelError
from toolcrib.models.http import server_client
from toolcrib.models.info import LM_STUDIO, ModelInfo
from toolcrib.models.wire import error_text
from toolcrib.text.urls import without_login
from toolcrib.text.wording import listed

_OLLAMA = "Ollama"
_LLAMA_SERVER = "llama-server"
_ANY_SERVER = "an OpenAI-compatible server"


@dataclass(frozen=True)
class Server:
    url: str
    """Ends in /v1."""
    api_key: str
    http: httpx2.Client

    def json(self, path: str, body: dict[str, Any] | None = None) -> Any:
        """A reply from beside /v1. Raises ValueError if there is no such thing."""
        url = self.url.removesuffix("/v1") + path if path.startswith("/") else path
        response = self.http.request("POST" if body else "GET", url, json=body)
        if response.status_code != 200:
            raise ValueError(error_text(response.content))
        return response.json()

    def model(self, kind: str, name: str, **facts: Any) -> ModelInfo:
        return ModelInfo(kind, self.url, name, api_key=self.api_key, **facts)


def local_models(address: str) -> list[ModelInfo]:
    """The chat models of an LM Studio, Ollama or llama-server there, best first."""
    url = api_url(address)
    with closing(server_client(url, "", httpx2.Timeout(3, connect=0.3))) as http:
        try:
            # Not the generic probe: on a port that nobody named, anything may be listening.
            return _first_to_answer(Server(url, "", http), _KNOWN_SERVERS) or []
        except httpx2.HTTPError:
            return []


def models_at(address: str, api_key: str) -> list[ModelInfo] | None:
    """The models of a server that the owner pointed at, best first. None if it has no list."""
    url = api_url(address)
    shown = without_login(url)
    with closing(server_client(url, api_key, httpx2.Timeout(15, connect=10))) as http:
        try:
            models = _first_to_answer(Server(url, api_key, http), (*_KNOWN_SERVERS, _any_server))
            if models is None and http.get("models").status_code in (401, 403):
                raise ModelError(f"{shown} wants a valid API key. Set TOOLCRIB_MODEL_API_KEY.")
        except httpx2.ReadTimeout:
            raise ModelError(f"The model server at {shown} did not answer within 15 s.") from None
        except httpx2.HTTPError as error:
            raise ModelError(f"The model server at {shown} can't be reached ({error}).") from None
    return models


def model_at(address: str, api_key: str, name: str) -> ModelInfo:
    """The named model, or else the best one, on a server that the owner pointed at."""
    url = api_url(address)
    shown = without_login(url)
    if (models := models_at(address, api_key)) is None:
        # Some servers list nothing. They are left to say whether they know the name.
        return ModelInfo(_ANY_SERVER, url, name or "default", api_key=api_key)
    if chosen := choose(models, name):
        return chosen
    if not name or not models:
        raise ModelError(
            f"The server at {shown} has no chat model of its own. Load one there first."
        )
    names = listed([model.name for model in models])
    raise ModelError(f"The server at {shown} has no model {name!r}. It has {names}.")


def choose(models: list[ModelInfo], name: str) -> ModelInfo | None:
    """The named model, or else the first that keeps prompts on that server."""
    for model in models:
        file_name = model.name.replace("\\", "/").rpartition("/")[2]
        spellings = (model.name, model.name.removesuffix(":latest"), file_name)
        if name in (*spellings, file_name.removesuffix(".gguf")) or not (name or model.remote):
            return model
    return None


def loaded(model: ModelInfo, seconds: float) -> ModelInfo:
    """Some servers tell a model's context only once it is loaded. Ollama cuts prompts silently."""
    if model.server not in (_OLLAMA, _LLAMA_SERVER) or model.context_tokens or model.remote:
        return model
    with closing(server_client(model.url, model.api_key, httpx2.Timeout(seconds))) as http:
        server = Server(model.url, model.api_key, http)
        try:
            if model.server == _LLAMA_SERVER:
                return _llama_model(server, model.name, _routed_properties(server, model.name))
            server.json("/api/generate", {"model": model.name, "stream": False})
            return replace(model, context_tokens=_ollama_contexts(server).get(model.name))
        except (httpx2.HTTPError, ValueError, LookupError) as error:
            raise ModelError(f"{model.server} could not load {model.name} ({error}).") from None


def api_url(address: str) -> str:
    url = address.strip().rstrip("/").removesuffix("/chat/completions")
    return url if "/" in url.partition("://")[2] else url + "/v1"


Probe = Callable[[Server], list[ModelInfo]]


def _first_to_answer(server: Server, probes: tuple[Probe, ...]) -> list[ModelInfo] | None:
    for probe in probes:
        # Any of these means a reply of another shape: this is not that kind of server.
        with suppress(ValueError, LookupError, TypeError, AttributeError):
            return probe(server)
    return None


def _lm_studio(server: Server) -> list[ModelInfo]:
    models = []
    for entry in server.json("/api/v1/models")["models"]:
        instances = entry["loaded_instances"]
        if entry["type"] != "llm":
            continue
        abilities = entry.get("capabilities", {})
        for instance in instances or [{"id": entry["key"], "config": {}}]:
            model = server.model(
                LM_STUDIO,
                instance["id"],
                context_tokens=instance["config"].get("context_length"),
                native_tools=abilities.get("trained_for_tool_use"),
                vision=abilities.get("vision"),
            )
            models.append(model)
    return _best_first(models)


def _ollama(server: Server) -> list[ModelInfo]:
    installed = server.json("/api/tags")["models"]
    contexts = _ollama_contexts(server)
    models = []
    for entry in installed:
        abilities = _ollama_abilities(server, entry)
        if "completion" in abilities:
            model = server.model(
                _OLLAMA,
                entry["name"],
                context_tokens=contexts.get(entry["name"]),
                native_tools="tools" in abilities,
                vision="vision" in abilities,
                can_skip_thinking="thinking" in abilities,
                remote=bool(entry.get("remote_host")),
            )
            models.append(model)
    return _best_first(models)


def _ollama_abilities(server: Server, entry: dict[str, Any]) -> list[str]:
    """Asked about a cloud model, Ollama asks the cloud. A damaged one must not hide the rest."""
    if entry.get("remote_host"):
        return list(entry.get("capabilities") or ["completion", "tools"])
    with suppress(ValueError, LookupError):
        return list(server.json("/api/show", {"model": entry["name"]})["capabilities"])
    return []


def _ollama_contexts(server: Server) -> dict[str, int | None]:
    return {each["name"]: each.get("context_length") for each in server.json("/api/ps")["models"]}


def _llama_server(server: Server) -> list[ModelInfo]:
    """As a router it has many models, and its own properties are those of none."""
    own = server.json("/props")
    models = []
    for entry in server.json("models")["data"]:
        status = entry.get("status", {})
        if {"--embedding", "--embeddings", "--rerank", "--reranking"} & {*status.get("args", ())}:
            continue
        is_routed = status.get("value") == "loaded"
        properties = _routed_properties(server, entry["id"]) if is_routed else own
        models.append(_llama_model(server, entry["id"], properties))
    return _best_first(models)


def _routed_properties(server: Server, name: str) -> Any:
    """The router loads the model to answer."""
    return server.json(f"/props?{urlencode({'model': name})}")


def _llama_model(server: Server, name: str, properties: dict[str, Any]) -> ModelInfo:
    return server.model(
        _LLAMA_SERVER,
        name,
        context_tokens=properties["default_generation_settings"]["n_ctx"] or None,
        native_tools=properties.get("chat_template_caps", {}).get("supports_tools"),
        vision=properties.get("modalities", {}).get("vision"),
        can_skip_thinking=True,
    )


def _any_server(server: Server) -> list[ModelInfo]:
    entries = server.json("models")["data"]
    litellm: dict[str, dict[str, Any]] = {}
    with suppress(ValueError, LookupError, TypeError):
        described = server.json("/model/info")["data"]
        litellm = {entry["model_name"]: entry["model_info"] for entry in described}
    models = []
    for entry in entries:
        facts = litellm.get(entry["id"], {})
        if facts.get("mode") not in (None, "chat", "completion", "responses"):
            continue
        # These are vLLM's, OpenRouter's and LiteLLM's names for the context size.
        context = entry.get("max_model_len") or entry.get("context_length")
        context = context or facts.get("max_input_tokens")
        model = server.model(_ANY_SERVER, entry["id"], context_tokens=context)
        models.append(model)
    return sorted(models, key=lambda model: "embed" in model.name.lower())


def _best_first(models: list[ModelInfo]) -> list[ModelInfo]:
    """Loaded models first, and among them those trained for tools."""
    return sorted(models, key=lambda model: (not model.context_tokens, not model.native_tools))


_KNOWN_SERVERS = (_lm_studio, _ollama, _llama_server)
