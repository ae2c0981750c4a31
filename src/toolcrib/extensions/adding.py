"""Tells what a source is, describes its tools, and puts it on the shelf."""

import math
import os
import secrets
import shutil
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

import msgspec
from msgspec.structs import replace

from toolcrib.core.context import Context
from toolcrib.core.runtime import Runtime, Session
from toolcrib.errors import SetupError, ToolcribError
from toolcrib.extensions.catalogue import is_in
from toolcrib.extensions.copying import copy_skill
from toolcrib.extensions.kinds import mcp_config, python
from toolcrib.extensions.kinds.deno import deno_program
from toolcrib.extensions.kinds.skill_manifest import Manifest
from toolcrib.extensions.records import (
    LONGEST_NAME,
    MAX_TOOLS,
    Extension,
    ExtensionKind,
    Offer,
    plain_name,
)
from toolcrib.extensions.shelf import Shelf
from toolcrib.formats.structured import json_text
from toolcrib.guard.permit import ApprovalNeeded
from toolcrib.guard.web_urls import host_and_port, host_pattern, parse_url
from toolcrib.store import disk
from toolcrib.text.decoding import decode
from toolcrib.text.wording import listed
from toolcrib.tools import built_in_catalogue

_LARGEST_FILE = 100_000_000
_LONGEST_DESCRIPTION = 4000
_MOST_EXAMPLES = 10
_SOURCES = (
    "Give a .py file, an AnythingLLM skill's folder, an mcp.json, the URL of an MCP server, the "
    f"URL or file of an OpenAPI spec, or a package with {python.ENTRY_POINTS} entry points."
)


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


def add(runtime: Runtime, source: str, terms: Terms) -> tuple[list[Extension], list[str]]:
    """What was added, and why any server of an mcp.json was not. Other failures raise."""
    with closing(Context(Session(runtime, "add"), ())) as context:
        adder, path = _Adder(context, terms), Path(os.path.abspath(os.path.expanduser(source)))
        if "://" in source:
            return [adder.url(source.strip())], []
        if path.name in ("plugin.json", "handler.js"):
            path = path.parent
        if os.path.isfile(path / "plugin.json"):
            return [adder.skill(path)], []
        if not os.path.isfile(path):
            return [adder.package(source)], []
        if path.stat().st_size > _LARGEST_FILE:
            raise SetupError(f"{source} is over {_LARGEST_FILE:,} bytes. {_SOURCES}")
        if path.suffix.lower() == ".py":
            return [adder.python_file(path)], []
        if (entries := _servers_in(path)) is not None:
            return adder.servers(path, entries)
        return [adder.api(str(path.resolve()), path.stem)], []


@dataclass(frozen=True)
class _Adder:
    context: Context
    terms: Terms

    def python_file(self, path: Path) -> Extension:
        with self._draft(path.stem, "python", str(path)) as (draft, files):
            shutil.copyfile(path, files / python.FILE)
            return self._save(draft, python.describe(draft, self.context.settings))

    def package(self, name: str) -> Extension:
        if not python.entry_points_of(name):
            raise SetupError(f"There is nothing to add at {name[:200]!r}. {_SOURCES}")
        with self._draft(name, "python", name, {"is_package": True}) as (draft, _):
            return self._save(draft, python.describe(draft, self.context.settings))

    def skill(self, folder: Path) -> Extension:
        deno_program()
        if not (folder / "handler.js").is_file():
            raise SetupError(f"{folder} has no handler.js.")
        config = _json_in(folder / "plugin.json")
        manifest = Manifest.of(config)
        setup = {"config": config, "runtimeArgs": manifest.runtime_args(self.terms.values)}
        name = manifest.hub_id or folder.name
        with self._draft(name, "skill", str(folder), setup) as (draft, files):
            copy_skill(folder, files)
            return self._save(draft, [manifest.offer(draft.name)])

    def url(self, address: str) -> Extension:
        url = parse_url(address)
        name = url.host.split(".")[-2:][0]
        name = "local" if name.isdigit() or ":" in name else name
        if self.terms.is_mcp or url.path.rstrip("/").endswith(("/mcp", "/sse")):
            headers = self.terms.values
            server = mcp_config.Server(url=address, headers=headers)
            return self._server(name, str(url.copy_with(query=None, userinfo=b"")), server)
        return self.api(address, name)

    def api(self, docs: str, name: str) -> Extension:
        from toolcrib.extensions.kinds import api

        typed = [address for address in (docs, self.terms.endpoint) if "://" in address]
        hosts = [host_and_port(parse_url(address)) for address in typed]
        with self._draft(name, "api", docs, {"endpoint": self.terms.endpoint}) as (draft, _):
            draft = replace(draft, hosts=tuple(dict.fromkeys([*draft.hosts, *hosts])))
            try:
                return self._save(draft, api.describe(self.context, draft))
            except ApprovalNeeded as stop:
                raise SetupError(f"Adding it needs leave for this: {stop.need.summary}.") from None

    def servers(self, path: Path, entries: dict[str, Any]) -> tuple[list[Extension], list[str]]:
        wanted = [name for name in entries if self.terms.name in ("", name) or len(entries) == 1]
        if not wanted:
            raise SetupError(
                f"The servers that are on in {path}: {listed(list(entries)) or 'none'}."
            )
        values = {"workspaceFolder": self.context.settings.roots[0], **self.terms.values}
        added, problems = [], []
        for name in wanted:
            try:
                server = mcp_config.server_from(entries[name], path.parent, values)
                added.append(self._server(name, f"{name} in {path}", server))
            except ToolcribError as error:
                problems.append(
                    f"{name} was skipped. {self.context.files.redactor.text(str(error))}"
                )
        return added, problems

    def _server(self, name: str, source: str, server: mcp_config.Server) -> Extension:
        from toolcrib.extensions.kinds import mcp

        with self._draft(name, "mcp", source, msgspec.to_builtins(server)) as (draft, _):
            return self._save(draft, mcp.describe(self.context, draft))

    @contextmanager
    def _draft(
        self, name: str, kind: ExtensionKind, source: str, setup: dict[str, Any] | None = None
    ) -> Iterator[tuple[Extension, Path]]:
        """If the block fails, an earlier edition stays as it was."""
        terms, home = self.terms, self.context.settings.home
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

    def _save(self, draft: Extension, offers: list[Offer]) -> Extension:
        if not 0 < len(offers) <= MAX_TOOLS:
            raise SetupError(f"It has {len(offers):,} tools. An extension has 1 to {MAX_TOOLS:,}.")
        shelf = Shelf(self.context.settings.home)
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
        name = f"{stem}_{(number := number + 1)}"
    return name


def _granted_folder(home: Path, name: str) -> str:
    folder = Path(name).expanduser().resolve()
    if not folder.is_dir():
        raise SetupError(f"{name} is not a folder.")
    if home.is_relative_to(folder) or folder.is_relative_to(home):
        raise SetupError(
            f"{name} would open toolcrib's own keys and settings. Give another folder."
        )
    return str(folder)


def _json_in(file: Path) -> Any:
    try:
        return json_text.parse(decode(file.read_bytes()))
    except (ValueError, RecursionError) as error:
        raise SetupError(f"{file} is not valid JSON: {error}.") from None


def _servers_in(file: Path) -> dict[str, Any] | None:
    if file.suffix.lower() in (".json", ".jsonc"):
        return mcp_config.entries_in(_json_in(file))
    with suppress(SetupError):
        return mcp_config.entries_in(_json_in(file))
    return None
