"""One-time links that sign the owner in. Only who can write to the state folder can make one."""

import threading
import time

import click

from toolcrib.guard.tokens import hash_of, new_secret
from toolcrib.store.database import Database

PATH = "/console"
LINK_MINUTES = 15


def console_link(database: Database, server_url: str) -> str:
    code = new_secret()
    database.run("DELETE FROM console_links WHERE at < ?", (_oldest_valid(),))
    database.run("INSERT INTO console_links VALUES (?, ?)", (hash_of(code), time.time()))
    url = server_url.replace("//0.0.0.0:", "//127.0.0.1:").replace("//[::]:", "//[::1]:")
    # A browser sends no fragment, so the code reaches no log and no proxy's cache.
    return f"{url}{PATH}#code={code}"


def redeem(database: Database, code: str) -> bool:
    sql = "DELETE FROM console_links WHERE hash = ? AND at > ? RETURNING at"
    return bool(database.run(sql, (hash_of(code), _oldest_valid())))


def open_in_browser(link: str) -> None:
    # Some launchers return only when the browser ends.
    threading.Thread(target=click.launch, args=(link,)).start()


def _oldest_valid() -> float:
    return time.time() - LINK_MINUTES * 60
