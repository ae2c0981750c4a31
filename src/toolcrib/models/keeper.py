"""The model of a long-running server."""

import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from toolcrib.models.client import ModelClient
from toolcrib.models.connect import connect
from toolcrib.models.engine import EMBEDDED
from toolcrib.models.hub import Notify
from toolcrib.settings import Settings


class ModelKeeper:
    """Keeps the embedded engine loaded. Other servers are asked anew: their models change."""

    def __init__(self, settings: Settings, notify: Notify) -> None:
        self._settings = settings
        self._notify = notify
        self._last_notice = ""
        self._lock = threading.Lock()
        self._kept = ExitStack()
        self._embedded: ModelClient | None = None

    @contextmanager
    def lease(self) -> Iterator[ModelClient]:
        with ExitStack() as stack:
            with self._lock:
                model = self._embedded or stack.enter_context(connect(self._settings, self._tell))
                if model.info.server == EMBEDDED and not self._embedded:
                    self._embedded, self._kept = model, stack.pop_all()
            yield model

    def close(self) -> None:
        self._kept.close()

    def _tell(self, notice: str) -> None:
        if notice != self._last_notice:
            self._notify(notice)
        self._last_notice = notice
