"""Commands, snippets of code, and the jobs that long ones become."""

from toolcrib.tools.shell.jobs import job_input, job_output, job_stop
from toolcrib.tools.shell.run import script_run, shell_run

TOOLS = (shell_run, script_run, job_output, job_input, job_stop)
