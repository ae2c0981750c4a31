"""Git's patches, without the lines that tell a reader nothing and without secrets."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from toolcrib.guard.credentials import mask_values
from toolcrib.guard.reading import Entry, Reader
from toolcrib.guard.secrets import MASK
from toolcrib.text.decoding import NotText, decode
from toolcrib.text.tokens import fits
from toolcrib.text.wording import counted
from toolcrib.tools.git.names import on_one_line, unquoted

# To look inside a submodule, git would run that repository's filters.
OWN_FILES_ONLY = "--ignore-submodules=dirty"
# The user's settings must not change the layout that is parsed here, nor run a program.
PATCH_OPTIONS = (
    "--patch",
    "--no-prefix",
    "--no-color",
    "--no-ext-diff",
    "--no-textconv",
    "--find-renames",
    "--submodule=short",
    OWN_FILES_ONLY,
)
_FILE_START = re.compile(rb"^diff --(?=git |cc )", re.MULTILINE)
_HUNK_START = re.compile(r"(@@+) .*? @@+")
# A hunk can hold the middle of a private key without the line that says what it is.
_KEY_LINES = re.compile(
    r"(?m)^[ \t]*(?![0-9a-fA-F]+$)[A-Za-z0-9+/]{62,76}={0,2}$(\n[ \t]*[A-Za-z0-9+/]{1,61}={0,2}$)?"
)
_NOTES = {b"new file": "new", b"deleted file": "deleted", b"Binary files": "binary"}


@dataclass(frozen=True)
class FilePatch:
    path: str
    notes: list[str]
    added: int
    removed: int
    hunks: str

    @property
    def heading(self) -> str:
        counts = [f"+{self.added} -{self.removed}"] if self.hunks else []
        return on_one_line(f"{self.path} ({', '.join([*self.notes, *counts])})")


def parse_patches(output: bytes, top: Path, files: Reader) -> list[FilePatch]:
    def entry(name: bytes) -> Entry:
        path = top / unquoted(name)
        return Entry(path, files.workspace.shown(path))

    return [_file_patch(part, entry, files) for part in _FILE_START.split(output)[1:]]


def written(patches: list[FilePatch], budget: int, *, stat: bool) -> str:
    """Patches that would not fit come after a list of the files, so that none goes unseen."""
    added, removed = sum(each.added for each in patches), sum(each.removed for each in patches)
    total = f"{counted(len(patches), 'file')} changed, +{added:,} -{removed:,}:"
    overview = "\n".join([total, *(patch.heading for patch in patches)])
    if stat:
        return overview
    whole = "\n".join(f"== {patch.heading}\n{patch.hunks}".rstrip("\n") for patch in patches)
    return whole if len(patches) == 1 or fits(whole, budget) else f"{overview}\n{whole}"


def _file_patch(part: bytes, entry: Callable[[bytes], Entry], files: Reader) -> FilePatch:
    header, start, body = part.partition(b"\n@@")
    first, *lines = header.split(b"\n")
    notes = [note for sign, note in _NOTES.items() if any(each.startswith(sign) for each in lines)]
    notes += [f"mode {line[-3:].decode()}" for line in lines if line.startswith(b"new mode")]
    if renamed := re.search(rb"^rename from (.*)\nrename to (.*)", header, re.MULTILINE):
        old, new = entry(renamed[1]), entry(renamed[2])
        notes.append(f"was {old.name}")
    else:
        kind, _, names = first.partition(b" ")
        old = new = entry(names[: len(names) // 2] if kind == b"git" else names)
    try:
        # A carriage return inside a line must not start a new one.
        text = decode((start + body).replace(b"\r\n", b"\n").replace(b"\r", b" "))
    except NotText:
        return FilePatch(new.name, [*notes, "binary"], 0, 0, "")
    text = text.replace("\n\\ No newline at end of file", "\n\\ No line end").strip("\n")
    hunks = "\n".join(_masked(text, old if files.is_credential(old) else new, files))
    return FilePatch(new.name, notes, text.count("\n+"), text.count("\n-"), hunks)


def _masked(text: str, file: Entry, files: Reader) -> Iterator[str]:
    if not text:
        return
    lines = text.split("\n")
    # A conflict has a column of signs for each side.
    width = len(lines[0].partition(" ")[0]) - 1
    starts = [_HUNK_START.match(line) for line in lines]
    signs = [
        each[0] + " " if each else line[:width] for each, line in zip(starts, lines, strict=True)
    ]
    content = "\n".join(line[len(sign) :] for sign, line in zip(signs, lines, strict=True))
    shown = _KEY_LINES.sub(lambda key: re.sub(r"\S+", MASK, key[0]), files.masked(file, content))
    shown_lines = shown.split("\n")
    if len(shown_lines) != len(signs):
        shown_lines = mask_values(content).split("\n")  # A secret of several lines was replaced.
    for sign, line, start in zip(signs, shown_lines, starts, strict=True):
        yield (sign + line).rstrip() if start else sign + line
