"""Runs ffmpeg and its like. Paths go to them absolute, so none can pass for an option."""

from __future__ import annotations

import re
import shlex
import sys
from collections.abc import Sequence
from pathlib import Path

from toolcrib.core.context import Context
from toolcrib.errors import ToolError
from toolcrib.guard.commands.command import Completed
from toolcrib.guard.reading import Entry

LONGEST_SECONDS = 8 * 3600
# Packages for apt, Homebrew and winget.
_FFMPEG = ("ffmpeg", "ffmpeg", "Gyan.FFmpeg")
_MKVTOOLNIX = ("mkvtoolnix", "mkvtoolnix", "MoritzBunkus.MKVToolNix")
_PACKAGES = {
    **dict.fromkeys(("ffmpeg", "ffprobe"), _FFMPEG),
    **dict.fromkeys(("mkvmerge", "mkvextract", "mkvpropedit"), _MKVTOOLNIX),
    "exiftool": ("libimage-exiftool-perl", "exiftool", "OliverBetz.ExifTool"),
}
# In the C locale, MKVToolNix drops a name's letters from the first accent on.
VARIABLES = {"LC_ALL": "en_US.UTF-8" if sys.platform == "darwin" else "C.UTF-8"}
_PROGRESS = re.compile(r"(frame|size)=|Progress: ")


def require_program(context: Context, name: str) -> None:
    if context.commands.find(name) is None:
        apt, brew, winget = _PACKAGES[name]
        ways = {"darwin": f"brew install {brew}", "win32": f"winget install {winget}"}
        way = ways.get(sys.platform, f"sudo apt install {apt}")
        raise ToolError(
            f"{name} is not installed. The owner can run `{way}`, or give its path in the "
            "setting programs."
        )


def split_options(options: str) -> list[str]:
    try:
        return shlex.split(options)
    except ValueError as error:
        raise ToolError(f"options can't be split into words: {error}.") from None


def inspect(
    context: Context, file: Entry, words: Sequence[str | Path], writable: Sequence[Path] = ()
) -> Completed:
    """Run a program that changes nothing in the workspace."""
    require_program(context, str(words[0]))
    readable = outside_roots(context, file)
    return context.commands.run(
        words, only_reads=True, readable=readable, writable=writable, env=VARIABLES
    )


def complaint(done: Completed) -> str:
    if done.timed_out:
        return "It took too long, and was ended."
    lines = (line.strip() for line in f"{done.stdout}\n{done.stderr}".splitlines())
    telling = dict.fromkeys(line for line in lines if line and not _PROGRESS.match(line))
    return re.sub(r" @ (0x)?[0-9a-f]+\]", "]", "\n".join(list(telling)[-5:]))[-600:]


def outside_roots(context: Context, file: Entry) -> tuple[Path, ...]:
    return () if context.files.workspace.root_of(file.path) else (file.path,)
