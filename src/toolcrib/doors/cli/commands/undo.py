from datetime import datetime
from itertools import islice

import click

from toolcrib.doors.cli.options import common_options, json_option, open_runtime
from toolcrib.doors.cli.terminal import show, show_json
from toolcrib.guard.journal import Change
from toolcrib.guard.undo import undo
from toolcrib.text.display import one_line

_CHANGES_LISTED = 100


@click.command("undo")
@click.argument("change_id", metavar="[ID]", type=click.IntRange(1, 2**62), required=False)
@click.option("--list", "only_list", is_flag=True, help="List the latest changes in this root.")
@click.option("--force", is_flag=True, help="Set aside, under another name, what changed since.")
@json_option
@common_options
def command(change_id: int | None, only_list: bool, force: bool, as_json: bool) -> None:
    """Take back the last change in this root, or the one named."""
    runtime = open_runtime()
    if only_list:
        _list(list(islice(runtime.journal.history(), _CHANGES_LISTED)), as_json)
        return
    undone = undo(runtime.journal, change_id, force=force)
    if as_json:
        set_aside = [str(path) for path in undone.set_aside]
        show_json({"undone": undone.change.id, "redo": undone.undo_id, "set_aside": set_aside})
        return
    show(f"Undid change {undone.change.id}: {one_line(undone.change.summary, 300)}")
    for path in undone.set_aside:
        show(f"Your version is kept as {path}")
    show(f"`toolcrib undo {undone.undo_id}` takes this undo back.")


def _list(changes: list[Change], as_json: bool) -> None:
    if as_json:
        fields = ("id", "at", "summary", "undone")
        show_json([{name: getattr(change, name) for name in fields} for change in changes])
        return
    for change in changes:
        summary = one_line(change.summary, 100) + " (undone)" * change.undone
        show(f"{change.id:>4}  {datetime.fromtimestamp(change.at):%Y-%m-%d %H:%M}  {summary}")
    if not changes:
        show("Nothing has been changed in this folder.")
