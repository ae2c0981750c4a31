"""Chooses the model: the one that was named, a running server's, or the default download."""

import os
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, closing, contextmanager
from dataclasses import replace
from pathlib import Path

from toolcrib.errors import ModelError
from toolcrib.models import discovery
from toolcrib.models.client import ModelClient
from toolcrib.models.engine import embedded_engine
from toolcrib.models.hub import REPOSITORY, ModelShelf, Notify
from toolcrib.models.info import ASSUMED_CONTEXT_TOKENS, ModelInfo
from toolcrib.settings import Settings
from toolcrib.text.wording import listed


@contextmanager
def connect(settings: Settings, notify: Notify) -> Iterator[ModelClient]:
    with ExitStack() as stack:
        source = locate_model(settings)
        if isinstance(source, ModelInfo):
            info = discovery.loaded(source, settings.model_timeout)
        else:
            context = settings.context_tokens or ASSUMED_CONTEXT_TOKENS
            path = source or _download(settings, notify)
            info = stack.enter_context(_engine(settings, path, context))
        if settings.context_tokens:
            context = min(settings.context_tokens, info.context_tokens or settings.context_tokens)
            info = replace(info, context_tokens=context)
        if settings.tool_calling != "auto":
            info = replace(info, native_tools=settings.tool_calling == "native")
        notify(f"Model: {info}.")
        yield stack.enter_context(closing(ModelClient(info, settings.model_timeout)))


def locate_model(settings: Settings) -> ModelInfo | Path | None:
    """A model on a server, a file to load, or None if it has yet to be downloaded."""
    name = settings.model
    path = Path(os.path.expanduser(name))
    if path.suffix.lower() == ".gguf" and path.is_file():
        return path
    if settings.model_url:
        return discovery.model_at(settings.model_url, settings.model_api_key, name)
    running = [model for url in settings.model_servers for model in discovery.local_models(url)]
    running.sort(key=lambda model: not model.context_tokens)
    if found := discovery.choose(running, name):
        return found
    if not name:
        return ModelShelf.of(settings).stored_default()
    if path.suffix.lower() == ".gguf":
        raise ModelError(f"The model file {path} does not exist.")
    if REPOSITORY.fullmatch(name):
        return ModelShelf.of(settings).stored(name)
    choices = f" Running servers have {listed([each.name for each in running])}." if running else ""
    raise ModelError(
        f"There is no model {name!r}.{choices} --model takes a running server's model, "
        "a GGUF file, or a hub repository as owner/name."
    )


def _engine(settings: Settings, path: Path, context: int) -> AbstractContextManager[ModelInfo]:
    if not settings.engine_minutes:
        return embedded_engine(path, context)
    from toolcrib.models.resident import resident_engine

    return resident_engine(settings.home, path, context, settings.engine_minutes)


def _download(settings: Settings, notify: Notify) -> Path:
    shelf = ModelShelf.of(settings)
    return shelf.get(settings.model, notify) if settings.model else shelf.default(notify)
