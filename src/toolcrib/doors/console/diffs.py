"""The journal's steps, in words and as diffs."""

from pathlib import Path

from toolcrib.core.runtime import Runtime
from toolcrib.doors.console.views import readable
from toolcrib.guard import steps
from toolcrib.guard.credentials import is_credential_path, mask_private_keys, mask_values
from toolcrib.text.decoding import NotText, decode
from toolcrib.text.wording import byte_size, counted
from toolcrib.tools.files.diffs import unified_diff

MAX_BYTES = 1_000_000
MAX_LINES = 1000

_VERBS = {
    steps.Append: "Added to",
    steps.Trim: "Took the end off",
    steps.Move: "Moved",
    steps.Discard: "Deleted",
    steps.Restore: "Put in place",
    steps.MakeFolder: "Made the folder",
    steps.RemoveFolder: "Removed the folder",
    steps.Link: "Linked",
    steps.Unlink: "Unlinked",
    steps.SetTimes: "Set the times of",
    steps.SetMode: "Set the permissions of",
    steps.SetItems: "Changed the memories, todos or tasks of",
    steps.SetScript: "Changed a dynamic tool of",
}


class _NotShown(Exception):
    """The message says why."""


def step_view(step: steps.Step, runtime: Runtime) -> dict[str, str]:
    name = runtime.workspace.shown(Path(step.path))
    if name == ".":
        name = step.path
    if isinstance(step, steps.Move | steps.Link):
        name += f" → {runtime.workspace.shown(Path(step.target))}"
    view = {"verb": _verb(step), "path": readable(name)}
    try:
        before, after = (_text(blob, Path(step.path), runtime) for blob in _versions(step))
    except _NotShown as reason:
        return {**view, "note": str(reason)}
    lines = [
        line
        for line in unified_diff(before, after, ("\0", "\0")).split("\n")
        if line not in ("--- \0", "+++ \0")
    ]
    if len(lines) > MAX_LINES:
        view["note"] = f"{counted(len(lines) - MAX_LINES, 'more line')} not shown."
    return {**view, "diff": readable("\n".join(lines[:MAX_LINES]))}


def _verb(step: steps.Step) -> str:
    if not isinstance(step, steps.Replace):
        return _VERBS[type(step)]
    if step.before is None:
        return "Created"
    return "Edited" if step.after else "Deleted"


def _versions(step: steps.Step) -> tuple[str | None, str | None]:
    match step:
        case steps.Replace():
            return step.before, step.after
        case steps.Trim():
            return step.tail, None
        case steps.Append():
            return None, step.tail
        case steps.Discard() if not isinstance(step, steps.Restore):
            return step.slot, None
    return None, None


def _text(blob: str | None, path: Path, runtime: Runtime) -> str:
    if blob is None:
        return ""
    stored = runtime.journal.blobs.path(blob)
    if stored.is_symlink() or not stored.is_file():
        raise _NotShown("")
    if (size := stored.stat().st_size) > MAX_BYTES:
        raise _NotShown(f"{byte_size(size)}: too large to compare here.")
    try:
        text = decode(stored.read_bytes())
    except NotText:
        raise _NotShown(f"{byte_size(size)}, not text.") from None
    mask = mask_values if is_credential_path(path) else mask_private_keys
    return mask(runtime.redactor.text(text))
