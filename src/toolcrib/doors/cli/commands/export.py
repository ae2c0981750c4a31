from pathlib import Path

import click

from toolcrib.doors.cli.options import common_options, open_runtime
from toolcrib.doors.cli.terminal import remark, show
from toolcrib.extensions.exporting import export_skill


@click.command("export")
@click.argument("tool")
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path), default=".")
@click.option("--url", metavar="URL", help="Where AnythingLLM reaches `toolcrib serve`.")
@common_options
def command(tool: str, folder: Path, url: str | None) -> None:
    """Write a tool as an AnythingLLM skill, in a new folder inside FOLDER."""
    runtime = open_runtime()
    url = url or f"http://127.0.0.1:{runtime.settings.port}"
    show(str(export_skill(runtime.catalogue.get(tool), folder, url)))
    remark(
        "It belongs in AnythingLLM's storage/plugins/agent-skills. Run `toolcrib serve`, and "
        "enter a token in the skill's settings."
    )
