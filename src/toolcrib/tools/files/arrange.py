"""Moving, copying, linking and deleting."""

from toolcrib.core.context import Context
from toolcrib.core.results import Result
from toolcrib.core.tool import Effect, tool
from toolcrib.errors import ToolError
from toolcrib.guard.reading import Entry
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
def file_move(context: Context, path: str, to: str, *, overwrite: bool = False) -> Result:
    """Move or rename a file or folder.

    Args:
        path: What to move.
        to: The new path, or a folder to move it into. A trailing slash makes that folder.
        overwrite: Put a file that is in the way in the trash. Otherwise the move is refused.
    """
    source = context.changes.existing(path, follow_link=False)
    target = _destination(context, source, to)
    if overwrite and target.path.is_file() and not is_respelling(source.path, target.path):
        if target.path == source.path:
            raise ToolError(f"{source.name} is there already.")
        context.changes.delete(target)
    context.changes.move(source, target)
    return Result(
        f"Moved {source.name} to {target.name}.", {"path": source.name, "to": target.name}
    )


@tool(
    Effect.CHANGES,
    keywords="cp duplicate clone backup",
    examples=[
        ("Copy plan.md to plan-old.md", {"path": "plan.md", "to": "plan-old.md"}),
        ("Copy cat.jpg into the backup folder", {"path": "cat.jpg", "to": "backup/"}),
    ],
)
def file_copy(context: Context, path: str, to: str, *, overwrite: bool = False) -> Result:
    """Copy a file or folder.

    Args:
        path: What to copy. Links inside a folder are copied as links.
        to: The new path, or a folder to copy it into. A trailing slash makes that folder.
        overwrite: Replace files that are in the way. Otherwise the copy is refused.
    """
    source = context.files.locate(path)
    target = _destination(context, source, to)
    files = context.changes.copy(source, target, overwrite=overwrite)
    contents = f" ({counted(files, 'file')})" if source.path.is_dir() else ""
    data = {"path": source.name, "to": target.name, "files": files}
    return Result(f"Copied {source.name} to {target.name}{contents}.", data)


@tool(
    Effect.CHANGES,
    keywords="symlink symbolic hardlink shortcut ln",
    examples=[("Make latest a link to v2", {"path": "v2", "to": "latest"})],
)
def file_link(context: Context, path: str, to: str, *, hard: bool = False) -> Result:
    """Link to a file or folder under a second name.

    Args:
        path: What exists, inside the roots.
        to: The new link, or a folder to put it in.
        hard: A hard link, in place of a relative symbolic one.
    """
    source = context.changes.existing(path, follow_link=True)
    link = _destination(context, source, to)
    context.changes.link(source, link, hard=hard)
    return Result(
        f"{link.name} now leads to {source.name}.", {"path": source.name, "to": link.name}
    )


def _destination(context: Context, source: Entry, to: str) -> Entry:
    target = context.changes.vacancy(to)
    is_other_folder = target.path.is_dir() and not is_respelling(source.path, target.path)
    if to.endswith(("/", "\\")) or is_other_folder:
        name = (source.linked_from or source.path).name
        return context.changes.vacancy(str(target.path / name))
    return target


@tool(
    Effect.CHANGES,
    keywords="mkdir directory subfolder",
    examples=[("Make a folder called invoices", {"path": "invoices"})],
)
def file_mkdir(context: Context, path: str) -> Result:
    """Make an empty folder.

    Args:
        path: The folder. Missing folders above it are made too.
    """
    folder = context.changes.target(path)
    exists = folder.path.is_dir()
    context.changes.make_folder(folder)
    text = f"{folder.name}/ exists already." if exists else f"Created {folder.name}/."
    return Result(text, {"path": folder.name, "created": not exists})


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
