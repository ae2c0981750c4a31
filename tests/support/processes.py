"""Runs toolcrib as users do: as a process."""

import json
import os
import re
import subprocess
import sys
import time

import httpx2

from support.site import LOCALLY

TOOLCRIB = [sys.executable, "-m", "toolcrib"]
TOKEN = "test-token-0123456789abcdef"


def run_cli(*arguments, stdin="", **how):
    done = subprocess.run(
        [*TOOLCRIB, *map(str, arguments)], input=stdin, capture_output=True, encoding="utf-8", **how
    )
    assert "Traceback" not in done.stderr, done.stderr
    return done


def cli_json(*arguments):
    return json.loads(run_cli(*arguments, "--json").stdout)


def wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "Gave up waiting"
        time.sleep(0.02)
    return result


class Served:
    """`toolcrib serve` on a free port."""

    def __init__(self, log_path, *arguments, **environment):
        self._log_path = log_path
        with log_path.open("wb") as log:
            self.process = subprocess.Popen(
                [*TOOLCRIB, "serve", "--port", "0", *map(str, arguments)],
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                env={**os.environ, "TOOLCRIB_TOKEN": TOKEN, **environment},
            )
        self.url = wait_until(self._announced_url)
        # The port is announced while the server is still starting.
        httpx2.get(f"{self.url}/health", **LOCALLY)
        self.headers = {"Authorization": f"Bearer {TOKEN}"}

    @property
    def log(self):
        return self._log_path.read_text(encoding="utf-8")

    def _announced_url(self):
        assert self.process.poll() is None, self.log
        found = re.search(r"serving (http://\S+)\n", self.log)
        return found and found[1]

    def close(self):
        self.process.terminate()
        self.process.wait(20)
        assert "Traceback" not in self.log, self.log
