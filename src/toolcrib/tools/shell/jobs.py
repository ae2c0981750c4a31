"""Following, feeding and stopping commands that are still running."""

from toolcrib.core.context import Context
from toolcrib.core.results import Result
from toolcrib.core.tool import Effect, tool
from toolcrib.errors import ToolError
from toolcrib.text.display import one_line
from toolcrib.tools.shell.report import PATIENCE_SECONDS, report

_ANSWER_SECONDS = 1


@tool(
    Effect.READS,
    keywords="background running command poll check wait progress status list jobs",
    examples=[("How is job 3fa9c1 doing?", {"job": "3fa9c1"})],
)
def job_output(context: Context, job: str = "", wait: float = 10) -> Result:
    """Show what a job has printed since the last look, or list the jobs.

    Args:
        job: Its handle. Without one, the jobs are listed.
        wait: Seconds to wait for it to end, at most 25.
    """
    if not job:
        states = {
            each.handle: f"{'ended' if each.has_ended else 'running'}: "
            + one_line(each.plan.command.line, 80)
            for each in context.commands.jobs()
        }
        lines = [f"{handle} {state}" for handle, state in states.items()]
        return Result("\n".join(lines) or "There are no jobs.", {"jobs": list(states)})
    found = context.commands.job(job)
    found.wait(min(wait, PATIENCE_SECONDS))
    return report(context, found)


@tool(
    Effect.RUNS,
    keywords="background running command send type answer prompt stdin interactive",
    examples=[("Answer yes to job 3fa9c1", {"job": "3fa9c1", "text": "yes"})],
)
def job_input(context: Context, job: str, text: str = "", *, close: bool = False) -> Result:
    """Send a line to a job that was started with background=true.

    Args:
        job: Its handle.
        text: The line.
        close: Then close its input.
    """
    found = context.commands.job(job)
    if found.has_ended:
        raise ToolError(f"Job {job} has ended. job_output shows how.")
    if not found.plan.command.keep_stdin:
        raise ToolError("That job's input is closed. Start it with shell_run background=true.")
    if text or not close:
        context.commands.send(found, text.removesuffix("\n") + "\n")
    if close:
        found.send(None)
    found.wait(_ANSWER_SECONDS)
    return report(context, found)


@tool(
    Effect.RUNS,
    keywords="background running command cancel end terminate abort",
    examples=[("Stop job 3fa9c1", {"job": "3fa9c1"})],
)
def job_stop(context: Context, job: str) -> Result:
    """Stop a job, with every process that it started.

    Args:
        job: Its handle.
    """
    found = context.commands.job(job)
    found.stop()
    ended = report(context, found)
    return Result(f"Stopped job {job}.\n{ended.text}", ended.data)
