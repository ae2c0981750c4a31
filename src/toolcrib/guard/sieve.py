"""Rules out, from their bytes alone, the files that can't hold some text.

Decoding and masking cost far more than reading. The sieve only ever drops files; whatever is
shown from the rest goes the usual way. Where ripgrep is installed, it drops most of them sooner.
"""

import os
import re
import shutil
import stat
import subprocess
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from toolcrib.guard.reading import Entry, Reader
from toolcrib.guard.walking import left_out
from toolcrib.text.decoding import NotText, encoding_of

_HEAD_BYTES = 4096
_BLOCK_BYTES = 1 << 18
_LONGEST_KEY = 200
_TELLING_KEY_BYTES = 5
_LOWER_CASE = bytes(range(256)).lower()
# Longer than any run of zero bytes in UTF-32 text.
_SURELY_BINARY = bytes(8)
# The text of these is not in their bytes as it stands.
_DOCUMENT_SUFFIXES = (".pdf", ".eml", ".mbox", ".mht", ".mhtml", ".ipynb")
_DOCUMENT_STARTS = (b"%PDF-", b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
# Letters outside ASCII that match these when case is ignored: dotted I, kelvin sign, long s.
_HAVE_TWINS = "iks"
_OPEN_FLAGS = os.O_RDONLY | sum(
    getattr(os, name, 0) for name in ("O_NOFOLLOW", "O_NONBLOCK", "O_BINARY")
)


class Sieve:
    """Passes every file that may hold one of `needles`, in any letter case and encoding."""

    def __init__(self, needles: Sequence[str]) -> None:
        lines = (max(needle.splitlines() or [""], key=len)[:_LONGEST_KEY] for needle in needles)
        twins = str.maketrans("\u0130\u0131\u212a\u017f", "iiks")
        self._keys = [line.translate(twins).lower() for line in lines]
        self._in_ascii = [key.encode() for key in self._keys if key.isascii()]
        certain = re.compile(f"[^\0{_HAVE_TWINS}\x80-\U0010ffff]*")
        self._in_others = [max(certain.findall(key), key=len).encode() for key in self._keys]

    def candidates(
        self, files: Reader, folder: Entry, ignored: bool, deadline: float
    ) -> Iterator[Entry]:
        with self._ripgrep(files, folder, ignored, deadline) as output:
            paths = list(files.paths_under(folder, ignored=ignored, deadline=deadline))
            without = next(output)
        for path in paths:
            if path.lower().endswith(_DOCUMENT_SUFFIXES) or (
                path not in without and self._passes(path, deadline)
            ):
                yield files.entry(Path(path))

    def _passes(self, path: str, deadline: float) -> bool:
        try:
            if not stat.S_ISREG(os.lstat(path).st_mode):
                return False
            descriptor = os.open(path, _OPEN_FLAGS)
        except OSError:
            return False
        try:
            return self._scan(descriptor, deadline)
        finally:
            os.close(descriptor)

    def _scan(self, descriptor: int, deadline: float) -> bool:
        head = os.read(descriptor, _HEAD_BYTES)
        if b"\0" in head and head.startswith(_DOCUMENT_STARTS):
            return True
        if _SURELY_BINARY in head:
            return False
        tail, fresh = b"", head + os.read(descriptor, _BLOCK_BYTES)
        if len(fresh) > _BLOCK_BYTES and b"\0" in fresh and not _is_text(fresh):
            return False
        while fresh:
            if time.monotonic() > deadline:
                raise TimeoutError
            block = tail + fresh
            is_plain = block.isascii() and b"\0" not in block
            # Without its zero bytes, the ASCII in UTF-16 and UTF-32 reads as ASCII.
            lowered = block.lower() if is_plain else block.translate(_LOWER_CASE, b"\0")
            for key in self._in_ascii if is_plain else self._in_others:
                if key in lowered:
                    return True
            tail, fresh = block[-4 * _LONGEST_KEY :], os.read(descriptor, _BLOCK_BYTES)
        return False

    def _patterns(self) -> Iterator[str]:
        for key, certain in zip(self._keys, self._in_others, strict=True):
            # ripgrep finds a plain string much sooner.
            yield _byte_pattern(certain.decode() if len(certain) >= _TELLING_KEY_BYTES else key)

    @contextmanager
    def _ripgrep(
        self, files: Reader, folder: Entry, ignored: bool, deadline: float
    ) -> Iterator[Iterator[set[str]]]:
        """Starts ripgrep. Its one answer is the files that have no match and no zero byte."""
        program = shutil.which("rg")
        # A program inside a root may have been put there by a tool.
        places = [Path(program).absolute(), Path(program).resolve()] if program else []
        if not program or not all(self._keys) or any(map(files.workspace.root_of, places)):
            yield iter([set()])
            return
        command = [program, "--no-config", "--files-without-match", "--null", "--encoding=none"]
        command += ["--no-unicode", "--ignore-case", "--hidden", "--no-require-git", "--no-mmap"]
        command += [f"--glob=!{name}" for name in left_out(ignored)] + ["--no-ignore"] * ignored
        command += [f"--regexp={pattern}" for pattern in self._patterns()]
        quiet = subprocess.DEVNULL
        with tempfile.TemporaryFile() as output:
            try:
                process = subprocess.Popen(
                    [*command, "--", folder.path],
                    stdin=quiet,
                    stdout=output,
                    stderr=subprocess.PIPE,
                )
            except OSError:
                yield iter([set()])
                return
            with process:
                try:
                    yield _paths_printed(process, output, deadline)
                finally:
                    process.kill()


def _is_text(start: bytes) -> bool:
    try:
        encoding_of(start)
    except NotText:
        return False
    return True


def _paths_printed(
    process: subprocess.Popen[bytes], output: IO[bytes], deadline: float
) -> Iterator[set[str]]:
    # Reading a pipe notices the end at once, where `wait` would poll for it.
    with suppress(subprocess.TimeoutExpired):
        process.communicate(timeout=max(deadline - time.monotonic(), 0))
    output.seek(0)
    yield set(os.fsdecode(output.read()).split("\0")[:-1])


def _byte_pattern(key: str) -> str:
    """Matches `key` in every encoding that keeps ASCII as it is."""
    other_letter = r"[\x80-\xff].{0,3}"
    pieces = []
    for character in key:
        if character in _HAVE_TWINS:
            pieces.append(f"(?:{character}|{other_letter})")
        else:
            pieces.append(f"\\x{ord(character):02x}" if character.isascii() else other_letter)
    return "".join(pieces)
