"""Puts a question about a picture to the owner's vision model."""

import base64
from contextlib import closing
from typing import Any

from toolcrib.errors import ModelError
from toolcrib.models import discovery
from toolcrib.models.client import ModelClient
from toolcrib.models.info import ModelInfo
from toolcrib.models.messages import Reply
from toolcrib.settings import Settings


def vision_model(settings: Settings) -> ModelInfo:
    """The one that the owner named, or else the first that can see and keeps pictures local."""
    name = settings.vision_model
    if url := settings.vision_model_url or settings.model_url:
        is_chat_server = discovery.api_url(url) == discovery.api_url(settings.model_url)
        key, chat_model = (settings.model_api_key, settings.model) if is_chat_server else ("", "")
        model = discovery.model_at(url, key, name or chat_model)
        if model.vision is not False:
            return model
        servers: tuple[str, ...] = (url,)
    else:
        servers = settings.model_servers
    seeing = [model for url in servers for model in discovery.local_models(url) if model.vision]
    if found := discovery.choose(seeing, name):
        return found
    lack = f"No model {name!r} that sees pictures" if name else "No vision model"
    raise ModelError(
        f"{lack} was found. The owner can load one in LM Studio, Ollama or llama-server, or set "
        "vision_model and vision_model_url. vision_ocr reads text without one."
    )


def ask_about(
    settings: Settings, picture: tuple[bytes, str], question: str, **options: Any
) -> Reply:
    """`picture` is its bytes and media type. `options` join the request, and hold max_tokens."""
    content, media_type = picture
    address = f"data:{media_type};base64,{base64.b64encode(content).decode()}"
    parts = [
        {"type": "image_url", "image_url": {"url": address}},
        {"type": "text", "text": question},
    ]
    request = {"messages": [{"role": "user", "content": parts}], "temperature": 0, **options}
    with closing(ModelClient(vision_model(settings), settings.model_timeout)) as client:
        return client.complete(request, lambda text: None)
