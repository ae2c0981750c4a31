import json
from typing import BinaryIO

import click

from toolcrib.doors.cli.options import common_options, open_runtime
from toolcrib.doors.cli.terminal import show
from toolcrib.errors import ToolError
from toolcrib.formats.structured import json_text
from toolcrib.guard.keeping import watching
from toolcrib.store.kept.exchange import export_items, import_items
from toolcrib.store.kept.items import KINDS
from toolcrib.store.kept.shelf import Shelf
from toolcrib.text.decoding import decode
from toolcrib.text.wording import byte_size, counted

MAX_BYTES = 100_000_000


@click.group("memory")
def command() -> None:
    """Export, import or purge memories, todos and tasks."""


@command.command("export")
@click.option("--all", "everything", is_flag=True, help="From every workspace.")
@common_options
def export(everything: bool) -> None:
    """Print what this workspace sees, as JSON."""
    runtime = open_runtime()
    document = export_items(runtime.database, None if everything else runtime.settings.roots)
    show(json.dumps(document, indent=2, ensure_ascii=False))


@command.command("import")
@click.argument("file", type=click.File("rb"))
@click.option("--keep-roots", is_flag=True, help="Put each item in the workspace that it names.")
@common_options
def import_(file: BinaryIO, keep_roots: bool) -> None:
    """Add an export's items to this workspace. What is there already is skipped."""
    content = file.read(MAX_BYTES + 1)
    if len(content) > MAX_BYTES:
        raise ToolError(f"{file.name} is over {byte_size(MAX_BYTES)}. Import it in parts.")
    try:
        document = json_text.parse(decode(content))
    except ValueError as error:
        raise ToolError(f"{file.name} is not valid JSON: {error}.") from None
    runtime = open_runtime()
    root = None if keep_roots else runtime.settings.roots[0]
    journal = runtime.journal
    with journal.locked():
        with watching(runtime.database, journal.blobs, runtime.settings.roots[0]) as done:
            added = import_items(runtime.database, document, root)
        counts = ", ".join(counted(added[kind.plural], kind.kind, kind.plural) for kind in KINDS)
        if done:
            with journal.recording(f"import {counts}") as recording:
                recording.note(done)
    show(f"Added {counts}.")


@command.command("purge")
@common_options
def purge() -> None:
    """Erase deleted and overwritten items, so that they can't be restored."""
    runtime = open_runtime()
    erased = sum(Shelf(runtime.database, kind, runtime.settings.roots).purge() for kind in KINDS)
    runtime.journal.forget_items()
    show(f"Erased {counted(erased, 'item')}.")
