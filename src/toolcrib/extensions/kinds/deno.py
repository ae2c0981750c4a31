"""A skill's process, with no more than the permissions that it is given."""

import json
import os
import secrets
import subprocess
import threading
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import Any

from toolcrib.errors import ToolError
from toolcrib.extensions.kinds.skill_hosts import Reach
from toolcrib.extensions.records import Extension
from toolcrib.extras import needs_extra
from toolcrib.values import parse_json

MAX_OUTPUT_BYTES = 32_000_000
_MOST_ACCESSES = 200_000
_HOST_SCRIPT = Path(__file__).with_name("skill_host.mjs")
_ALWAYS = (
    # Imports of other people's code need no permission, so they are switched off.
    *("--no-remote", "--cached-only", "--no-config", "--no-lock", "--node-modules-dir=manual"),
    *("--no-prompt", "--quiet", "--v8-flags=--max-old-space-size=512"),
    # The environment holds only what is set below.
    *("--allow-env", "--allow-sys=cpus,homedir,osRelease,uid,gid"),
)
_INHERITED = ("SYSTEMROOT", "TZ", "LANG", "SSL_CERT_FILE", "SSL_CERT_DIR")


def deno_program() -> str:
    with needs_extra("js"):
        from deno import find_deno_bin
    return str(find_deno_bin())


class SkillProcess:
    def __init__(self, extension: Extension, home: Path, reach: Reach, scratch: Path) -> None:
        files, storage = extension.files(home), extension.storage(home)
        (temporary := scratch.resolve() / "tmp").mkdir()
        writable = [storage, temporary, *extension.writable]
        grants = {"read": [files, *writable, *extension.readable], "write": writable}
        grants["net"] = [*reach.hosts]
        # A flag with no list would allow everything.
        flags = [
            f"--allow-{kind}={_joined(allowed)}" for kind, allowed in grants.items() if allowed
        ]
        flags.append(f"--deny-net={_joined(reach.barred())}")
        self._accesses, self._mark = scratch / "accesses", secrets.token_hex(8)
        self._timeout, self._timed_out = extension.timeout, False
        self._handler = files / "handler.js"
        self._last_words = b""
        variables = {name: os.environ[name] for name in _INHERITED if name in os.environ}
        variables |= dict.fromkeys(("HOME", "USERPROFILE", "STORAGE_DIR"), str(storage))
        variables |= dict.fromkeys(("TMPDIR", "TEMP"), str(temporary))
        variables |= {
            "NO_COLOR": "1",
            "DENO_NO_UPDATE_CHECK": "1",
            "DENO_TLS_CA_STORE": "system,mozilla",
            "DENO_DIR": str(scratch / "deno"),
            "DENO_AUDIT_PERMISSIONS": str(self._accesses),
        }
        self._process = subprocess.Popen(
            [deno_program(), "run", *_ALWAYS, *flags, str(_HOST_SCRIPT)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            cwd=storage,
            env=variables,
        )
        self._timer = threading.Timer(extension.timeout, self._time_out)
        self._timer.daemon = True
        self._timer.start()

    def call(self, **request: Any) -> Iterator[tuple[str, Any]]:
        """The skill's messages, each a kind and a value. It raises if they just stop."""
        assert self._process.stdout
        self.send({"mark": self._mark, "handler": str(self._handler), **request})
        room = MAX_OUTPUT_BYTES
        while line := self._process.stdout.readline(room):
            if (room := room - len(line)) <= 0:
                raise ToolError(f"The skill wrote over {MAX_OUTPUT_BYTES:,} bytes, and was ended.")
            if line.startswith(self._mark.encode()):
                message = parse_json(line[len(self._mark) :])
                yield message["kind"], message.get("value")
            elif line.startswith(b"error:") or b"out of memory" in line:
                self._last_words = line
        if self._timed_out:
            raise ToolError(f"The skill gave no answer in {self._timeout:g} s, and was ended.")
        said = self._last_words.decode(errors="replace")
        raise ToolError(f"The skill ended with no answer. {said}".strip())

    def send(self, value: Any) -> None:
        assert self._process.stdin
        with suppress(OSError):
            self._process.stdin.write(json.dumps(value).encode() + b"\n")
            self._process.stdin.flush()

    def accesses(self) -> set[tuple[str, str]]:
        """What it tried, as ("net", "example.org:443"), since skills often swallow a refusal."""
        tried = set()
        with suppress(OSError, ValueError), self._accesses.open("rb") as lines:
            for entry in map(json.loads, islice(lines, _MOST_ACCESSES)):
                tried.add((entry["permission"], str(entry["value"])))
        return tried

    def close(self) -> None:
        self._timer.cancel()
        self._process.kill()
        self._process.communicate()

    def _time_out(self) -> None:
        self._timed_out = True
        self._process.kill()


def _joined(allowed: Sequence[object]) -> str:
    return ",".join(str(each).replace(",", ",,") for each in allowed)
