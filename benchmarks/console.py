"""How quickly the console's timeline answers with 100,000 calls in the log. It has no peer."""

import json
import random
import re
import subprocess
import time
from contextlib import closing
from functools import partial

import httpx2
from harness import TOOLCRIB, median_milliseconds, print_row, scratch_root

from toolcrib.settings import home_folder
from toolcrib.store.database import Database

CALLS = 100_000
FILTERS = {
    "No filter": {},
    "Failures": {"only": "failures"},
    "The oldest conversation": {"conversation": "0"},
    "A common word": {"words": "invoice"},
    "A word that is nowhere": {"words": "xylophone"},
}


def fill_log() -> None:
    """Results of about 1 KB, 40 calls to a conversation, one in 20 a failure."""
    chance = random.Random(1)
    words = ["invoice", "total", "report", "the", "of", "line", "value", "def", "return", "2027"]
    results = [" ".join(chance.choices(words, k=180)) for _ in range(100)]
    sql = (
        "INSERT INTO calls (at, conversation, door, tool, arguments, ok, result, milliseconds) "
        "VALUES (?, ?, 'mcp', 'file_read', ?, ?, ?, 1)"
    )
    with closing(Database(home_folder())) as database, database.transaction():
        for number in range(CALLS):
            arguments, ok = json.dumps({"path": f"notes/{number}.md"}), number % 20 > 0
            database.run(sql, (time.time(), number // 40, arguments, ok, chance.choice(results)))


def first_page(http: httpx2.Client, wanted: dict[str, str]) -> None:
    """As the page does: until it has 100 calls, or the log ends."""
    found, before = 0, 0
    while found < 100:
        page = http.post("calls", json={**wanted, "before": before}).raise_for_status().json()
        found += len(page["calls"])
        if not (before := page["before"]):
            return


def main() -> None:
    with scratch_root() as root:
        fill_log()
        command = [*TOOLCRIB, "serve", "--port", "0", "--root", str(root)]
        pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE}
        with subprocess.Popen(command, text=True, **pipes) as server:
            try:
                links = (re.search(r"(\S+)#code=(\S+)", line) for line in server.stdout)
                url, code = next(filter(None, links)).groups()
                http = httpx2.Client(base_url=f"{url}/api/", trust_env=False, timeout=60)
                key = http.post("sign_in", headers={"X-Console-Key": code}).json()
                http.headers["X-Console-Key"] = key
                print_row(f"First page, of {CALLS:,} calls", "Median of 7, ms")
                print_row("---", "---")
                for name, wanted in FILTERS.items():
                    print_row(name, median_milliseconds(partial(first_page, http, wanted), 7))
            finally:
                server.terminate()


if __name__ == "__main__":
    main()
