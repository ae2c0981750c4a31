"""The user's settings for git and package managers, as a sandboxed command gets them."""

import os
import re
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

# The variable that points each program at other settings, and where it looks by itself.
_FILES = {
    "GIT_CONFIG_GLOBAL": (".config/git/config", ".gitconfig"),
    "NPM_CONFIG_USERCONFIG": (".npmrc",),
    "PIP_CONFIG_FILE": (".config/pip/pip.conf",),
    "UV_CONFIG_FILE": (".config/uv/uv.toml",),
}
# A line that may hold a secret, or that includes a file which the sandbox does not show.
_WITHHELD = re.compile(
    rb"token|passw|_auth|authorization|extraheader|secret|ghp_|github_pat|://\S*@|PRIVATE KEY"
    rb"|^\s*path\s*=",
    re.IGNORECASE,
)


def share_settings(private: Path, opened: Collection[Path]) -> tuple[list[Path], dict[str, str]]:
    """Returns the files to show as they are, and variables that name cleaned copies of the rest.

    `opened` are files that a tool of ours has asked to read whole.
    """
    shown: list[Path] = []
    variables = {}
    home = Path.home()
    for variable, names in _FILES.items():
        named = os.environ.get(variable)
        contents = {}
        for file in [Path(named)] if named else [home / name for name in names]:
            with suppress(OSError):
                contents[file] = file.read_bytes()
        lines = b"\n".join(contents.values()).replace(b"\\\n", b"").splitlines()
        clean = [line for line in lines if not _WITHHELD.search(line)]
        if clean == lines or all(file.resolve() in opened for file in contents):
            shown += filter(Path.is_absolute, contents)
        else:
            (copy := private / f".{variable.lower()}").write_bytes(b"\n".join([*clean, b""]))
            variables[variable] = str(copy)
    return shown, variables
