"""What the tools that move many files share."""

import os
from collections.abc import Iterable, Sequence
from itertools import count
from pathlib import Path

from toolcrib.core.context import Context
from toolcrib.core.results import Result
from toolcrib.errors import ToolError
from toolcrib.guard.reading import Entry
from toolcrib.text.wording import counted

MAX_MOVES = 5000

Move = tuple[Entry, Entry]


def files_to_move(context: Context, path: str, selected: Sequence[str]) -> list[Entry]:
    """The selected entries, or else the visible files directly in `path`."""
    if selected:
        return [context.changes.existing(name, follow_link=False) for name in selected]
    place = context.changes.existing(path, follow_link=True)
    if not place.path.is_dir():
        return [context.changes.existing(path, follow_link=False)]
    children = context.files.children(place)
    files = [each for each in children if each.is_regular and not each.is_hidden_below(place)]
    if len(files) > MAX_MOVES:
        raise ToolError(f"{place.name} holds over {MAX_MOVES:,} files. Select with file_pattern.")
    return files


def into_folders(context: Context, wanted: Iterable[tuple[Entry, Path]]) -> list[Move]:
    """Moves of each file into its folder. A name that is taken there gets a number."""
    moves, taken = [], set()
    for file, folder in wanted:
        stem, suffix = file.path.stem, file.path.suffix
        for number in count(1):
            path = folder / (f"{stem} ({number}){suffix}" if number > 1 else file.path.name)
            target = context.changes.vacancy(str(path))
            if target.name.casefold() not in taken and not os.path.lexists(target.path):
                break
        taken.add(target.name.casefold())
        moves.append((file, target))
    return moves


def make_moves(context: Context, moves: list[Move]) -> None:
    """A name that one file gives up is free for another, whatever their order."""
    waiting = {source.path: (source, target) for source, target in moves}
    while waiting:
        chain = [waiting.pop(next(iter(waiting)))]
        while (in_the_way := waiting.pop(chain[-1][1].path, None)) is not None:
            chain.append(in_the_way)
        for source, target in reversed(chain):
            context.changes.move(source, target)


def report(context: Context, heading: str, moves: list[Move], **data: object) -> Result:
    """`{files}` in the heading stands for their number."""
    context.files.conversation.read_private_data = True
    pairs = [{"path": source.name, "to": target.name} for source, target in moves]
    lines = [f"{pair['path']} -> {pair['to']}" for pair in pairs]
    heading = heading.replace("{files}", counted(len(moves), "file"))
    return Result("\n".join([heading, *lines]), {"moves": pairs, **data})
