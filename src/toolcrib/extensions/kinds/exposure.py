"""Code that runs with the owner's rights from a place that a model can write to."""

import os
import sys
from collections.abc import Iterable
from pathlib import Path

from toolcrib.errors import Refused
from toolcrib.extensions.records import Extension
from toolcrib.guard.sandbox.confinement import is_within
from toolcrib.settings import Settings

CODE_ENDINGS = (
    *(".py", ".pyc", ".pth", ".js", ".mjs", ".cjs", ".ts", ".rb", ".php", ".sh", ".ps1", ".bat"),
    *(".cmd", ".jar", ".so", ".pyd", ".dll", ".node", "package.json", "pyproject.toml"),
)


def exposed(places: Iterable[Path], settings: Settings) -> list[Path]:
    """Those in a root. toolcrib's own installation has a guard of its own."""
    roots = [Path(root) for root in settings.roots]
    real = (place.resolve() for place in places)
    own = [Path(sys.prefix).resolve()]
    return [place for place in real if is_within(place, roots) and not is_within(place, own)]


def refuse_if_changed(extension: Extension, places: Iterable[Path], settings: Settings) -> None:
    """A file beside a script counts too, since the script may import it."""
    for place in exposed(places, settings):
        files = [place] if place.is_file() else []
        for folder, _, names in os.walk(place):
            files += [Path(folder, name) for name in names if name.endswith(CODE_ENDINGS)]
        for file in files:
            # A program can set a file's modification time, but not its change time.
            if max((status := file.lstat()).st_mtime, status.st_ctime) > extension.added_at:
                raise Refused(
                    f"Refused: {file} has changed since {extension.name} was added, and could "
                    "run outside the sandbox. The owner can check it, and add the extension again."
                )
