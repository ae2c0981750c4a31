"""A small model that turns short texts into vectors, so that they can be compared by meaning."""

import hashlib
import logging
import sqlite3
import time
from collections.abc import Sequence
from contextlib import closing, suppress
from functools import cache
from pathlib import Path

import numpy
from numpy.typing import NDArray

from toolcrib.models.hub import ModelShelf
from toolcrib.settings import Settings

logger = logging.getLogger(__name__)

Vectors = NDArray[numpy.float32]
"""A row for each text, of length one, so that a product of two is their similarity."""

_WEIGHTS, _TOKENIZER = "onnx/model_quantized.onnx", "tokenizer.json"
_LONGEST_TEXT_TOKENS = 128
_SECONDS_BETWEEN_DOWNLOADS = 3600


class Embedder:
    def __init__(self, folder: Path) -> None:
        import onnxruntime
        import threadpoolctl
        from tokenizers import Tokenizer, Truncation

        # For texts this short, more threads only wait for each other.
        threadpoolctl.threadpool_limits(1, "blas")
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.enable_cpu_mem_arena = False
        self._model = onnxruntime.InferenceSession(folder / _WEIGHTS, options)
        tokenizer = Tokenizer.from_file(folder / _TOKENIZER)
        tokenizer.padding, tokenizer.truncation = None, Truncation(_LONGEST_TEXT_TOKENS)
        self._tokenizer = tokenizer.compile()
        self._saved = folder / "vectors.db"

    def vector(self, text: str) -> Vectors:
        text = text[: _LONGEST_TEXT_TOKENS * 10].encode(errors="replace").decode()
        ids = numpy.array([self._tokenizer.encode(text).ids], dtype=numpy.int64)
        inputs = {"input_ids": ids, "attention_mask": ids * 0 + 1, "token_type_ids": ids * 0}
        mean: Vectors = self._model.run(None, inputs)[0][0].mean(axis=0)
        return mean / numpy.linalg.norm(mean)

    def vectors(self, texts: Sequence[str]) -> Vectors:
        # One at a time: in a batch, this model's rounding makes each text depend on the others.
        return numpy.stack([self.vector(text) for text in texts])

    def saved_vectors(self, texts: Sequence[str]) -> Vectors:
        """For texts that come again in every run and are not private, such as tool descriptions."""
        keys = [hashlib.sha256(text.encode(errors="replace")).digest()[:16] for text in texts]
        known: dict[bytes, bytes] = {}
        with suppress(sqlite3.Error), closing(sqlite3.connect(self._saved)) as database:
            known = dict(database.execute("SELECT key, vector FROM vectors"))
        pairs = zip(keys, texts, strict=True)
        new = {key: self.vector(text).tobytes() for key, text in pairs if key not in known}
        if new:
            self._save(new)
        known |= new
        joined = b"".join(known[key] for key in keys)
        return numpy.frombuffer(joined, numpy.float32).reshape(len(keys), -1)

    def _save(self, vectors: dict[bytes, bytes]) -> None:
        # Only a cache: in a read-only folder, the vectors are worked out again next time.
        with suppress(sqlite3.Error), closing(sqlite3.connect(self._saved)) as database, database:
            database.execute("CREATE TABLE IF NOT EXISTS vectors (key PRIMARY KEY, vector)")
            database.executemany("INSERT OR IGNORE INTO vectors VALUES (?, ?)", vectors.items())


def embedder(settings: Settings) -> Embedder | None:
    """None where the owner turned it off, or it can't be downloaded. Keywords then have to do."""
    folder = embedding_folder(settings)
    if folder is None:
        return None
    if not is_downloaded(folder) and not Path(settings.embedding_model).is_absolute():
        _download(settings.embedding_model, folder)
    return _loaded(folder) if is_downloaded(folder) else None


def embedding_folder(settings: Settings) -> Path | None:
    name = settings.embedding_model
    if name == "none":
        return None
    return Path(name) if Path(name).is_absolute() else ModelShelf.of(settings).place(name)


def is_downloaded(folder: Path) -> bool:
    return all((folder / name).is_file() for name in (_WEIGHTS, _TOKENIZER))


@cache
def _loaded(folder: Path) -> Embedder:
    return Embedder(folder)


def _download(repository: str, folder: Path) -> None:
    failed = folder / "download-failed"
    if failed.exists() and time.time() - failed.stat().st_mtime < _SECONDS_BETWEEN_DOWNLOADS:
        return
    import httpx2
    from huggingface_hub import hf_hub_download

    try:
        folder.mkdir(parents=True, exist_ok=True)
        for name in (_TOKENIZER, _WEIGHTS):
            hf_hub_download(repository, name, local_dir=folder, token=False)
    except (OSError, ValueError, httpx2.HTTPError) as error:
        logger.warning("Tools are found by keyword only: can't get %s (%s)", repository, error)
        with suppress(OSError):
            failed.touch()
