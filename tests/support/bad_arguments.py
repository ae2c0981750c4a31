"""Calls every tool with arguments that no sane caller sends, and prints each unclear answer.

    PYTHONPATH=tests python -m support.bad_arguments [--each N] [--seed N] [PATTERN ...]

Each call is a tool's example with one argument spoiled. It runs in the default mode with nobody
to approve, in a throwaway folder, with little memory, and can reach only its own web server.
"""

import argparse
import errno
import faulthandler
import fnmatch
import io
import json
import logging
import os
import random
import re
import resource
import shutil
import signal
import sys
import tempfile
import time
import traceback
from contextlib import closing, suppress
from pathlib import Path

from support.crib import Crib
from support.documents import zip_of
from support.files import make_tree, pdf_of
from support.pictures import lettered
from support.repositories import commit, git
from support.site import Site
from toolcrib.core.batch import selection_parameters
from toolcrib.errors import ToolError

MEMORY_BYTES = 2_000_000_000
_PROGRAMS = ("git", "sh", "bash", "bwrap", "env", "ffmpeg", "ffprobe")


def _nested(depth, wrap):
    value = 1
    for _ in range(depth):
        value = wrap(value)
    return value


_WRONG_TYPES = [None, True, -1.5, [], {}, [None], [[1]], {"a": {"b": []}}, "\ud800"]
_DEEP = [_nested(60, lambda inner: [inner]), _nested(5000, lambda inner: {"a": inner})]
_NUMBERS = [0, -1, 2**31, -(2**31) - 1, 2**63, -(10**30), 10**400, "9" * 5000]
_FLOATS = [float("nan"), float("inf"), float("-inf"), 1e308, 1e-320, "nan"]
_TEXTS = [
    *("", " ", "\n", "\0", "a\0b", ".", "-", "-1", "0", "\\", "'", '"', "%s{0}\\9", "*", "²", "٣"),
    *("é💥\u202e", "a\r\nb: c", "~nobody-here/x", "file://[", "http://[", "1e999", "nan"),
    *("0001-01-01", "9999-12-31T23:59:59-23:00", "99999999999 days", "0,0,0,0", "idna", "hex"),
    *("9" * 30, "9" * 5000, "a" * 300, "a/" * 1500, "a." * 1500 + "a", "a" * 2_000_000),
    *(
        "a " * 500_000,
        " " * 200_000 + "a",
        "(" * 5000,
        "a{100000000}",
        "[" * 5000 + "]" * 5000,
        "{a,b}" * 200,
    ),
    *("(" * 1500 + "1" + ")" * 1500, '{"a":' * 5000 + "1" + "}" * 5000, "*a" * 200),
]
_LISTS = [[""], ["\0"], ["a" * 200_000], ["a"] * 100_000, [10**30], [-1], [0] * 4, [{}]]
_LISTS += [[10**30] * 4, [{"action": []}], [{"operation": {}}], [{"old": 1, "new": None}]]
_OBJECTS = [{"": ""}, {"\0": "\0"}, {"a": "\ud800"}, {"é💥": "\n"}, {"a": float("nan")}]
_OBJECTS += [{"a": 10**400}, {"a": "a" * 2_000_000}, dict.fromkeys(map(str, range(50_000)), 1)]
_OBJECTS += [_nested(60, lambda inner: {"a": inner})]
_BY_TYPE = {
    "string": _TEXTS,
    "integer": _NUMBERS,
    "number": _NUMBERS + _FLOATS,
    "array": _LISTS,
    "object": _OBJECTS,
}
# These wait as long as they are told to, so they are told little and a long wait is no fault.
_WAITS = {"timeout": 1, "seconds": 0.01, "wait": 0.01}


class Hung(BaseException):
    pass


def _files():
    archive = zip_of({"notes.txt": "Notes\n"})
    texts = "todo.md draft.txt old.log plan.md a.txt b.txt report.md app.js reports/a v2/a src/a"
    texts += " photos/a photos/b downloads/a.txt inbox/a"
    picture = io.BytesIO()
    lettered({}, size=(40, 40)).save(picture, "PNG")
    pictures = ("logo.png", "map.png", "chart.png", "beach.jpg", "receipt.jpg", "pet.jpg")
    return {
        **dict.fromkeys(texts.split(), "one\npenguins\nthree\n"),
        **dict.fromkeys(("app.py", "parser.py"), "def f():\n    pass\n\n\nf()\n"),
        **dict.fromkeys(("app.yaml", "compose.yaml"), "server:\n  port: 80\n"),
        **dict.fromkeys(("backup.zip", "photos.zip"), archive),
        **dict.fromkeys(pictures, picture.getvalue()),
        "app.ini": "colour = red\n",
        "app.json": '{"debug": true}\n',
        "orders.csv": "region,amount\nNorth,1\nSouth,2\n",
        "report.pdf": pdf_of("A report."),
    }


def _isolate(folder, site):
    """Leaves this process nothing of the user's: no settings, display, programs or network."""
    for name in ("home", "bin", "box"):
        (folder / name).mkdir()
    for program in filter(None, map(shutil.which, _PROGRAMS)):
        (folder / "bin" / Path(program).name).symlink_to(program)
    make_tree(folder, {"home/.gitconfig": "[user]\nname = Test\nemail = test@example.org\n"})
    os.environ.clear()
    os.environ.update(HOME=str(folder / "home"), PATH=str(folder / "bin"), LANG="C.UTF-8")
    os.environ.update(TOOLCRIB_HOME=str(folder / "state"), TOOLCRIB_MODEL_SERVERS=site.url)
    os.environ.update(TOOLCRIB_EMBEDDING_MODEL="none", TOOLCRIB_BROWSER=str(folder / "none"))
    os.environ.update(PYTHON_KEYRING_BACKEND="keyring.backends.fail.Keyring")
    os.chdir(folder / "box")
    own = ("127.0.0.1", int(site.host.partition(":")[2]))

    def refuse_network(event, details):
        is_lookup = event in ("socket.getaddrinfo", "socket.gethostbyname")
        is_contact = event in ("socket.connect", "socket.sendto")
        if (is_lookup and details[0] != own[0]) or (is_contact and details[1] != own):
            raise OSError(errno.ENETUNREACH, "Network is unreachable")

    sys.addaudithook(refuse_network)
    resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_BYTES, MEMORY_BYTES))


def _usual_arguments(tool, site):
    example = json.dumps(next(iter(tool.examples.values()), {}))
    usual = json.loads(re.sub(r'https?://[^"]+', f"{site.url}/page", example))
    required = {name: "a" for name, each in tool.parameters.items() if each.required}
    waits = _WAITS.items() if "wait" in tool.name else ()
    return required | usual | {name: value for name, value in waits if name in tool.parameters}


def _spoiled(tool):
    """Each parameter with each bad value for it."""
    selectors = selection_parameters(tool) if tool.name in ("file_read", "file_edit") else {}
    for name, parameter in (tool.parameters | selectors).items():
        schema = parameter.type.schema
        own = [] if "enum" in schema else _BY_TYPE.get(schema.get("type"), [])
        if not ("wait" in tool.name and name in (*_WAITS, "until")):
            yield from ((name, value) for value in (*own, *_WRONG_TYPES, *_DEEP))


class _Causes(logging.Handler):
    """Keeps where the latest unforeseen failure came from."""

    place = ""

    def emit(self, record):
        if record.exc_info:
            self.place = _place_of(record.exc_info[1])


def _place_of(error):
    frames = traceback.extract_tb(error.__traceback__)
    own = [frame for frame in frames if "/toolcrib/" in frame.filename]
    places = (f"{each.filename.rpartition('/toolcrib/')[2]}:{each.lineno}" for each in own[-2:])
    return " > ".join(places)


def _fault(crib, name, arguments, seconds, causes):
    faulthandler.dump_traceback_later(seconds * 6, exit=True)
    signal.alarm(seconds)
    try:
        outcome = crib.call(name, **arguments)
    except (Exception, Hung) as error:
        return f"{type(error).__name__} at {_place_of(error)}"
    finally:
        signal.alarm(0)
        faulthandler.cancel_dump_traceback_later()
    if outcome.change:
        with suppress(ToolError):
            crib.undo(outcome.change, force=True)
    if outcome.approval:
        crib.runtime.database.run("DELETE FROM approvals")
    if "The tool failed (" in outcome.text:
        return f"{outcome.text[:120]!r} at {causes.place}"
    return "" if outcome.ok or outcome.text.strip() else "An empty error"


def _shown(value):
    try:
        return f"{value!r:.30}"
    except (ValueError, RecursionError):
        return f"(a huge {type(value).__name__})"


def _hang_up(*_):
    raise Hung


def _try_tools(crib, site, options):
    causes = _Causes()
    logger = logging.getLogger("toolcrib.core.call")
    logger.setLevel(logging.DEBUG)
    logger.addHandler(causes)
    signal.signal(signal.SIGALRM, _hang_up)
    calls = faults = 0
    for tool in crib.runtime.catalogue:
        if not any(fnmatch.fnmatch(tool.name, pattern) for pattern in options.patterns):
            continue
        cases, usual = list(_spoiled(tool)), _usual_arguments(tool, site)
        random.Random(f"{options.seed} {tool.name}").shuffle(cases)
        started = time.monotonic()
        for name, value in cases[: options.each]:
            calls += 1
            if fault := _fault(crib, tool.name, usual | {name: value}, options.seconds, causes):
                faults += 1
                print(f"{tool.name} {name}={_shown(value)}: {fault}", flush=True)
        print(f"{tool.name}: {time.monotonic() - started:.1f} s", file=sys.stderr)
    print(f"{calls:,} calls, {faults} unclear")
    return faults


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("patterns", nargs="*", default=["*"], help="the tools' names")
    parser.add_argument("--each", type=int, help="calls for each tool; by default, all")
    parser.add_argument("--seed", default="1")
    parser.add_argument("--seconds", type=int, default=40, help="what counts as a hang")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, closing(Site()) as site:
        site.page("/page", '<title>Page</title><p>Some words. <a href="/page">Again</a>')
        _isolate(Path(folder).resolve(), site)
        git(Path.cwd(), "init", "--initial-branch=main")
        commit(Path.cwd(), "Start", _files())
        commit(Path.cwd(), "More", {"b.txt": "two\n"})
        with closing(Crib(allow_hosts=(site.host,))) as crib:
            return bool(_try_tools(crib, site, options))


if __name__ == "__main__":
    sys.exit(main())
