"""A command's result, written to fit: how it ended comes last, and is never cut."""

from __future__ import annotations

import time
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

from toolcrib.core.context import Context
from toolcrib.core.results import Result
from toolcrib.text.tokens import MAX_CHARACTERS_PER_TOKEN, count_tokens, fits, leading_lines
from toolcrib.text.wording import counted

if TYPE_CHECKING:
    from toolcrib.guard.commands.job import Job

PATIENCE_SECONDS = 25
"""Some hosts give up on a call after 30."""
_MARGIN_TOKENS = 40


def report(context: Context, job: Job) -> Result:
    data: dict[str, Any]
    if job.has_ended:
        done = context.commands.collect(job)
        stdout, stderr, ok = done.stdout, done.stderr, done.ok
        status = [f"Exit code {done.exit_code}."] * (not done.ok or not (stdout or stderr))
        if done.timed_out:
            status = [f"Timed out after {job.plan.command.timeout:g} s, and was ended."]
        if changed := str(done.changed):
            status.append(f"{changed[0].upper()}{changed[1:]}.")
        status += done.notes
        data = {"exit_code": done.exit_code, "timed_out": done.timed_out}
        data["changed"] = {verb: list(names) for verb, names in asdict(done.changed).items()}
    else:
        (stdout, stderr), ok = job.read(), True
        seconds = time.monotonic() - job.started
        follow = f'job_output(job="{job.handle}") follows it, job_stop ends it'
        status = [f"Still running after {seconds:.0f} s as job {job.handle}. {follow}."]
        data = {"job": job.handle}
    # Before any cut, which could leave half of a secret unrecognised.
    stdout, stderr = map(context.files.redactor.text, (stdout, stderr))
    ending = f"[{' '.join(status)}]" if status else ""
    room = context.budget - count_tokens(ending) - _MARGIN_TOKENS
    shown = {"stdout": stdout, "stderr": stderr}
    if not fits(stdout + stderr, room):
        data["spill"] = spill = str(context.files.spills.keep(_joined(stdout, stderr, "")))
        for_stderr = count_tokens(stderr) if fits(stderr, room // 2) else room // 2
        for_stderr = room - count_tokens(stdout) if fits(stdout, room // 2) else for_stderr
        shown["stdout"] = _start_and_end(stdout, room - for_stderr, spill)
        shown["stderr"] = _start_and_end(stderr, for_stderr, spill)
    data |= {"stdout": stdout, "stderr": stderr} if context.to_the_end else shown
    return Result(_joined(shown["stdout"], shown["stderr"], ending), data, ok)


def _joined(stdout: str, stderr: str, ending: str) -> str:
    parts = (stdout, f"[stderr]\n{stderr}" if stderr else "", ending)
    return "\n".join(part.removesuffix("\n") for part in parts if part)


def _start_and_end(text: str, budget: int, spill: str) -> str:
    """Failures are told at the end, so that gets the larger share."""
    if fits(text, budget):
        return text
    where = f"file_read or file_search {spill}"
    budget = max(budget - count_tokens(where) - _MARGIN_TOKENS, 0)
    start = leading_lines(text, budget // 3)
    end = _trailing_lines(text[len(start) :], budget - budget // 3)
    cut = text[len(start) : len(text) - len(end)]
    amount = f"{counted(cut.count(chr(10)), 'line')}, {len(cut):,} characters"
    return f"{start.removesuffix(chr(10))}\n[Cut {amount}: {where}]\n{end}"


def _trailing_lines(text: str, budget: int) -> str:
    end = text[max(len(text) - budget * MAX_CHARACTERS_PER_TOKEN, 0) :]
    while end and not fits(end, budget):
        end = end[len(end) // 8 + 1 :]
    return end.partition("\n")[2] or end
