"""The built-in tools with the added ones. A change shows at once, in every process."""

import logging
import os
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Any

from toolcrib.core.catalogue import Catalogue
from toolcrib.core.context import Context
from toolcrib.core.described import DescribedTool
from toolcrib.core.results import Result
from toolcrib.core.tool import Tool
from toolcrib.extensions.records import Extension, Offer
from toolcrib.extensions.shelf import Shelf
from toolcrib.settings import Settings
from toolcrib.tools import built_in_catalogue
from toolcrib.tools.dynamic import as_tool
from toolcrib.tools.dynamic.scripts import Scripts

logger = logging.getLogger(__name__)


def full_catalogue(settings: Settings) -> Catalogue:
    return _Extended(settings)


def is_in(catalogue: Catalogue, name: str) -> bool:
    """By this very name, not by one like it."""
    found = catalogue.lookup(name)
    return found is not None and found.name == name


class _Extended(Catalogue):
    def __init__(self, settings: Settings) -> None:
        self._built_in = built_in_catalogue()
        super().__init__(self._built_in, self._built_in.alias)
        self._shelf, self._scripts = Shelf(settings.home), Scripts(settings)
        self._last_read: tuple[object, Catalogue] = (None, Catalogue(()))

    def __iter__(self) -> Iterator[Tool]:
        yield from self._built_in
        yield from self._added()

    def lookup(self, name: str) -> Tool | None:
        """An exact name wins, and then a built-in tool."""
        built_in = self._built_in.lookup(name)
        if built_in and built_in.name == name:
            return built_in
        added = self._added().lookup(name)
        return added if added and added.name == name else built_in or added

    @property
    def version(self) -> object:
        """Differs once a tool has been added, replaced or removed."""
        return _contents(self._shelf.folder), _contents(self._scripts.folder)

    def _added(self) -> Catalogue:
        if (version := self.version) != self._last_read[0]:
            self._last_read = (version, Catalogue(self._read()))
        return self._last_read[1]

    def _read(self) -> Iterator[Tool]:
        extensions, problems = self._shelf.read()
        for name, problem in problems.items():
            logger.warning("The extension %s was skipped. %s", name, problem)
        taken: set[str] = set()
        offered = (_described(each, offer) for each in extensions for offer in each.offers)
        for tool in (*offered, *map(as_tool, self._scripts.all())):
            if tool.name in taken or is_in(self._built_in, tool.name):
                logger.warning("The added tool %s was skipped, as its name is taken.", tool.name)
            else:
                taken.add(tool.name)
                yield tool


def _contents(folder: Path) -> object:
    """A record is replaced by renaming, so a new one has a new inode, however coarse the clock."""
    with suppress(OSError), os.scandir(folder) as entries:
        return folder.stat().st_mtime_ns, {(entry.name, entry.inode()) for entry in entries}
    return None


def _described(extension: Extension, offer: Offer) -> Tool:
    return DescribedTool(
        partial(_run, extension, offer),
        offer.effect,
        offer.keywords,
        offer.examples,
        offer.verbatim,
        title=offer.name,
        description=offer.description,
        input_schema=offer.schema,
    )


def _run(extension: Extension, offer: Offer, context: Context, /, **arguments: Any) -> Result:
    kind = import_module(f"toolcrib.extensions.kinds.{extension.kind}")
    result: Result = kind.run(context, extension, offer, arguments)
    return result
