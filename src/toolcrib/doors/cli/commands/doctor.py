import sys
from dataclasses import asdict

import click

from toolcrib.doors.cli.checks import Status, run_checks
from toolcrib.doors.cli.options import common_options, json_option, model_options, open_runtime
from toolcrib.doors.cli.terminal import show, show_json


@click.command("doctor")
@json_option
@model_options
@common_options
def command(as_json: bool) -> None:
    """Say what was found, what is missing, and the command that fixes it."""
    findings = list(run_checks(open_runtime))
    if as_json:
        show_json([asdict(finding) for finding in findings])
    else:
        for finding in findings:
            show(f"{finding.status:<8}{finding.subject}: {finding.detail}")
            if finding.fix:
                show(f"{'':<8}Fix: {finding.fix}")
    sys.exit(any(finding.status is Status.BROKEN for finding in findings))
