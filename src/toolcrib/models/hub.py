"""Gets model files from Hugging Face, once."""

import re
import shutil
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import platformdirs

from toolcrib.errors import ModelError
from toolcrib.settings import Settings
from toolcrib.text.wording import byte_size, listed

# Apache-2.0, trained for tool calls, and small enough for any laptop.
DEFAULT_MODEL = "unsloth/Qwen3.5-2B-GGUF:Q4_K_M"
FALLBACK_MODEL = "HuggingFaceTB/SmolLM2-1.7B-Instruct"

REPOSITORY = re.compile(r"(\w[\w.-]*/\w[\w.-]*)(?::([\w.-]+))?")
_CONVERTIBLE = re.compile(r"HuggingFaceTB/SmolLM2-\w+(\.\w+)?-Instruct", re.IGNORECASE)
_CHECKPOINT_FILES = ("config.json", "tokenizer.json", "tokenizer_config.json", "model.safetensors")
_PREFERRED_QUANTISATIONS = ("q4_k_m", "q4_0", "q5_k_m", "q8_0")
_SHARD = re.compile(r"-\d{5}-of-\d{5}(?=\.gguf$)")

Notify = Callable[[str], None]


class HubRefused(ModelError):
    """The hub answered, and will not hand this model over."""


@dataclass(frozen=True)
class ModelShelf:
    """The folder of downloaded models. It is a cache: everything in it can be fetched again."""

    folder: Path

    @classmethod
    def of(cls, settings: Settings) -> "ModelShelf":
        cache = platformdirs.user_cache_path("toolcrib", False) / "models"
        return cls(Path(settings.model_folder).expanduser() if settings.model_folder else cache)

    def stored(self, model: str) -> Path | None:
        return min(self.place(model).glob("*.gguf"), default=None)

    def stored_default(self) -> Path | None:
        return self.stored(DEFAULT_MODEL) or self.stored(FALLBACK_MODEL)

    def default(self, notify: Notify) -> Path:
        if stored := self.stored_default():
            return stored
        try:
            return self.get(DEFAULT_MODEL, notify)
        except HubRefused as refusal:
            notify(f"{refusal} Taking {FALLBACK_MODEL} instead.")
            return self.get(FALLBACK_MODEL, notify)

    def get(self, model: str, notify: Notify) -> Path:
        """`model` is `owner/repository`, with an optional `:quantisation`."""
        from filelock import FileLock

        place = self.place(model)
        self.folder.mkdir(parents=True, exist_ok=True)
        with FileLock(f"{place}.lock"):
            if not self.stored(model):
                # An interrupted download resumes here, and is never taken for a whole model.
                unfinished = Path(f"{place}.unfinished")
                _fetch(model, unfinished, notify)
                shutil.rmtree(place, ignore_errors=True)
                unfinished.rename(place)
        return min(place.glob("*.gguf"))

    def place(self, model: str) -> Path:
        return self.folder / re.sub(r"[/:]", "--", model)


def _fetch(model: str, folder: Path, notify: Notify) -> None:
    import httpx2
    from huggingface_hub import get_hf_file_metadata, hf_hub_download, hf_hub_url, model_info
    from huggingface_hub.errors import HfHubHTTPError, HFValidationError

    repository, _, quantisation = model.partition(":")
    try:
        files = [file.rfilename for file in model_info(repository, timeout=30).siblings or []]
        converting = bool(_CONVERTIBLE.fullmatch(model))
        names = _CHECKPOINT_FILES if converting else _gguf_files(model, files, quantisation)
        size = sum(get_hf_file_metadata(hf_hub_url(repository, name)).size or 0 for name in names)
        _require_room(folder.parent, size * 2 if converting else size)
        notify(f"Downloading {model} ({byte_size(size)}) to {folder.parent}. This happens once.")
        paths = [Path(hf_hub_download(repository, name, local_dir=folder)) for name in names]
    except HfHubHTTPError as error:
        status = error.response.status_code
        kind = HubRefused if status in (401, 403, 404) else ModelError
        raise kind(f"The model hub refused {model} (HTTP {status}).") from None
    except HFValidationError:
        raise ModelError(f"{repository} is not a name that the model hub allows.") from None
    except (OSError, httpx2.HTTPError) as error:
        raise ModelError(
            f"Can't download {model}: {error}. Without a network, start a local model server, "
            "or give --model a GGUF file."
        ) from None
    if converting:
        from toolcrib.models.smollm2 import convert

        notify("Converting it to an 8-bit GGUF file.")
        convert(folder, folder / f"{repository.partition('/')[2]}-Q8_0.gguf")
    for path in paths:
        if converting:
            path.unlink()
        else:
            path.replace(folder / path.name)


def _gguf_files(model: str, files: list[str], quantisation: str) -> tuple[str, ...]:
    """The one file, or all the shards, of the best fitting quantisation."""
    names = [name for name in files if name.endswith(".gguf") and "mmproj" not in name.lower()]
    if not names:
        raise ModelError(f"{model} has no GGUF file. Name a repository that does (…-GGUF).")
    names.sort(key=lambda name: (len(name), name))
    for wanted in [quantisation.lower()] if quantisation else [*_PREFERRED_QUANTISATIONS, ""]:
        pattern = re.compile(rf"(?<![a-z0-9]){re.escape(wanted)}(?![a-z0-9_])" if wanted else "")
        if chosen := next((name for name in names if pattern.search(name.lower())), None):
            return tuple(name for name in names if _SHARD.sub("", name) == _SHARD.sub("", chosen))
    raise ModelError(f"{model} is not there. That repository has {listed(names)}.")


def _require_room(folder: Path, size: int) -> None:
    if (free := shutil.disk_usage(folder).free) < size:
        raise ModelError(
            f"The model needs {byte_size(size)}, but {folder} has {byte_size(free)} free. "
            "Make room, or change the setting model_folder."
        )
