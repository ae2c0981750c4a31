"""llama.cpp inside this process, behind the same HTTP interface as any other server."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from toolcrib.errors import ModelError
from toolcrib.models.discovery import model_at
from toolcrib.models.info import ModelInfo

EMBEDDED = "the embedded engine"
_SILENT = -1
_PROMPT_CACHE_MEBIBYTES = 1024


@contextmanager
def embedded_engine(path: Path, context_tokens: int) -> Iterator[ModelInfo]:
    with path.open("rb") as stream:
        if stream.read(4) != b"GGUF":
            raise ModelError(f"{path} is not a GGUF model file.")
    import xllamacpp

    # Other local users can reach a loopback port too.
    api_key = secrets.token_urlsafe(24)
    parameters = xllamacpp.CommonParams()
    parameters.model.path = str(path)
    parameters.n_ctx = context_tokens
    parameters.n_parallel = 1
    parameters.cache_ram_mib = _PROMPT_CACHE_MEBIBYTES
    parameters.hostnames = ["127.0.0.1"]
    parameters.api_keys = [api_key]
    parameters.ui = False
    parameters.warmup = False
    parameters.verbosity = _SILENT
    try:
        server = xllamacpp.Server(parameters)
    except RuntimeError as error:
        raise ModelError(f"Can't load {path}: it is damaged or too large ({error}).") from None
    try:
        info = model_at(server.listening_address, api_key, "")
        yield replace(info, server=EMBEDDED, name=path.stem)
    finally:
        del server  # Stops its threads.
