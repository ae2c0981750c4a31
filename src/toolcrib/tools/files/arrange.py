"""Moving and deleting."""

from toolcrib.core.context import Context
from toolcrib.core.results import Result
from toolcrib.core.tool import Effect, tool
from toolcrib.guard.steps import is_respelling
from toolcrib.store.disk import is_folder
from toolcrib.text.wording import counted


@tool(
    Effect.CHANGES,
    keywords="rename mv relocate put into folder",
    examples=[
        ("Rename draft.txt to final.txt", {"path": "draft.txt", "to": "final.txt"}),
        ("Put cat.jpg in the photos folder", {"path": "cat.jpg", "to": "photos/"}),
    ],
)
def file_move(context: Context, path: str, to: str) -> Result:
    """Move or rename a file or folder.

    Never overwrites.

    Args:
        path: What to move.
        to: The new path, or a folder to move it into. A trailing slash makes that folder.
    """
    source = context.changes.existing(path, follow_link=False)
    target = context.changes.vacancy(to)
    is_other_folder = target.path.is_dir() and not is_respelling(source.path, target.path)
    if to.endswith(("/", "\\")) or is_other_folder:
        target = context.changes.vacancy(str(target.path / source.path.name))
    context.changes.move(source, target)
    return Result(
        f"Moved {source.name} to {target.name}.", {"path": source.name, "to": target.name}
    )


@tool(
    Effect.CHANGES,
    keywords="remove rm erase trash discard rid bin",
    examples=[("Get rid of old.log", {"path": "old.log"})],
)
def file_delete(context: Context, path: str) -> Result:
    """Delete a file or folder.

    It goes to toolcrib's trash, from where undo brings it back. A large folder is asked first.

    Args:
        path: What to delete. Of a link, only the link goes.
    """
    entry = context.changes.existing(path, follow_link=False)
    files = context.changes.delete(entry)
    contents = f" and its {counted(files, 'file')}" if is_folder(entry.path) else ""
    return Result(f"Deleted {entry.name}{contents}.", {"path": entry.name, "files": files})
