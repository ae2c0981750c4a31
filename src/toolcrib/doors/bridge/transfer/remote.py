"""A server's chunk routes, tried again when the connection or a tunnel fails."""

import time
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import dataclass
from typing import Any

import httpx2
from tqdm import tqdm

from toolcrib.errors import ToolError
from toolcrib.text.display import one_line

CHUNK_BYTES = 4 * 2**20
_PAUSES = (0.5, 1, 2, 4, 8)
_PASSING_STATUSES = frozenset({408, 429, 502, 503, 504, *range(520, 531)})


@dataclass(frozen=True)
class Remote:
    http: httpx2.Client
    repository: str
    path: str
    parallel: int

    @property
    def place(self) -> dict[str, str]:
        return {"repository": self.repository, "path": self.path}

    def post(self, route: str, **how: Any) -> httpx2.Response:
        for pause in (*_PAUSES, 0):
            try:
                response = self.http.post(route, **how)
            except httpx2.TransportError as error:
                cause = str(error) or type(error).__name__
            else:
                if response.is_success:
                    return response
                cause = _error_in(response)
                if response.status_code not in _PASSING_STATUSES:
                    raise ToolError(cause)
            time.sleep(pause)
        raise ToolError(f"No luck with {self.http.base_url}: {cause}. Run this again to resume.")

    def ask(self, route: str, **fields: Any) -> dict[str, Any]:
        response = self.post(route, json=fields)
        try:
            reply: dict[str, Any] = response.json()
            if reply["success"]:
                return reply
        except (ValueError, LookupError, TypeError):
            pass
        raise ToolError(_error_in(response))

    def each(self, move: Callable[[int], int], indexes: Iterable[int], total_size: int) -> None:
        """Moves those chunks in parallel, with a progress bar. `move` returns a chunk's size."""
        indexes = list(indexes)
        left = sum(min(CHUNK_BYTES, total_size - index * CHUNK_BYTES) for index in indexes)
        shape: dict[str, Any] = {"unit": "B", "unit_scale": True, "leave": False, "disable": None}
        pool = ThreadPoolExecutor(self.parallel)
        try:
            with tqdm(total=total_size, initial=total_size - left, **shape) as bar:
                for moved in as_completed([pool.submit(move, index) for index in indexes]):
                    bar.update(moved.result())
        finally:
            pool.shutdown(cancel_futures=True)


def _error_in(response: httpx2.Response) -> str:
    try:
        error = str(response.json()["error"])
    except (ValueError, LookupError, TypeError):
        return f"The reply is not toolcrib's ({response.status_code} {one_line(response.text, 80)})"
    advice = ". Set TOOLCRIB_TOKEN to a token of that server." * (response.status_code == 401)
    return error + advice
