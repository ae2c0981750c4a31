"""The jobs that this process has handed out handles for. They end when it does."""

import threading

from toolcrib.errors import ToolError
from toolcrib.guard.commands.job import Job

MAX_RUNNING = 16
MAX_KEPT = 64

_jobs: dict[tuple[tuple[str, ...], str], Job] = {}
_lock = threading.Lock()


def require_room(roots: tuple[str, ...]) -> None:
    if sum(not job.has_ended for job in jobs_in(roots)) >= MAX_RUNNING:
        raise ToolError(f"{MAX_RUNNING} jobs are running already. Stop one with job_stop.")


def register(roots: tuple[str, ...], job: Job) -> None:
    with _lock:
        _jobs[roots, job.handle] = job
        for key in [key for key, each in _jobs.items() if each.has_ended][:-MAX_KEPT]:
            del _jobs[key]


def jobs_in(roots: tuple[str, ...]) -> list[Job]:
    with _lock:
        return [job for (own, _), job in _jobs.items() if own == roots]
