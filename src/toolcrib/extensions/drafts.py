"""An extension on its way to the shelf: its folders, its grants and free names for its tools."""

import math
import secrets
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from toolcrib.errors import SetupError
from toolcrib.extensions.catalogue import is_in
from toolcrib.extensions.records import (
    LONGEST_NAME,
    MAX_TOOLS,
    Extension,
    ExtensionKind,
    Offer,
    plain_name,
)
from toolcrib.extensions.shelf import Shelf
from toolcrib.guard.nesting import overlap
from toolcrib.guard.web_urls import host_pattern
from toolcrib.store import disk
from toolcrib.tools import built_in_catalogue

_LONGEST_DESCRIPTION = 4000
_MOST_EXAMPLES = 10


@dataclass(frozen=True)
class Terms:
    """What the owner says besides the source."""

    name: str = ""
    hosts: tuple[str, ...] = ()
    readable: tuple[str, ...] = ()
    writable: tuple[str, ...] = ()
    trusted: bool = False
    timeout: float = 60
    values: dict[str, str] = field(default_factory=dict)
    endpoint: str = ""
    is_mcp: bool = False


@contextmanager
def drafting(
    home: Path,
    terms: Terms,
    name: str,
    kind: ExtensionKind,
    source: str,
    setup: dict[str, Any] | None = None,
) -> Iterator[tuple[Extension, Path]]:
    """If the block fails, an earlier edition stays as it was."""
    draft = Extension(
        plain_name(terms.name or name),
        kind,
        source,
        hosts=tuple(map(host_pattern, terms.hosts)),
        readable=tuple(map(partial(_granted_folder, home), terms.readable)),
        writable=tuple(map(partial(_granted_folder, home), terms.writable)),
        trusted=terms.trusted,
        timeout=terms.timeout,
        setup=setup or {},
        added_at=math.inf,
        edition=secrets.token_hex(6),
    )
    earlier = next((each for each in Shelf(home).read()[0] if each.name == draft.name), None)
    if earlier and earlier.source != source:
        raise SetupError(
            f"There is an extension {draft.name} already, from {earlier.source}. "
            f"Give another --name, or first run `toolcrib add --remove {draft.name}`."
        )
    files = draft.files(home)
    files.mkdir(parents=True)
    draft.storage(home).mkdir(exist_ok=True)
    try:
        yield draft, files
    except BaseException:
        disk.remove(files if earlier else files.parent)
        raise


def save(home: Path, draft: Extension, offers: list[Offer]) -> Extension:
    if not 0 < len(offers) <= MAX_TOOLS:
        raise SetupError(f"It has {len(offers):,} tools. An extension has 1 to {MAX_TOOLS:,}.")
    shelf = Shelf(home)
    others = [each for each in shelf.read()[0] if each.name != draft.name]
    built_in = built_in_catalogue()
    taken = {offer.name for each in others for offer in each.offers}
    kept = []
    for offer in offers:
        name = _free_name(
            offer.name, draft.name, lambda name: name in taken or is_in(built_in, name)
        )
        taken.add(name)
        description = offer.description[:_LONGEST_DESCRIPTION]
        examples = dict(list(offer.examples.items())[:_MOST_EXAMPLES])
        kept.append(replace(offer, name=name, description=description, examples=examples))
    extension = replace(draft, offers=tuple(kept), added_at=time.time())
    shelf.save(extension)
    return extension


def _free_name(wanted: str, extension: str, is_taken: Callable[[str], bool]) -> str:
    name = wanted
    if is_taken(name) and not name.startswith(extension):
        name = plain_name(f"{extension}_{wanted}")
    stem, number = name[: LONGEST_NAME - 5], 1
    while is_taken(name):
        number += 1
        name = f"{stem}_{number}"
    return name


def _granted_folder(home: Path, name: str) -> str:
    folder = Path(name).expanduser().resolve()
    if not folder.is_dir():
        raise SetupError(f"{name} is not a folder.")
    if overlap(home, folder):
        raise SetupError(
            f"{name} would open toolcrib's own keys and settings. Give another folder."
        )
    return str(folder)
