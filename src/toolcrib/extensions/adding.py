"""Tells what a source is, and describes its tools."""

import os
import shutil
from contextlib import AbstractContextManager, closing, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import msgspec
from msgspec.structs import replace

from toolcrib.core.context import Context
from toolcrib.core.runtime import Runtime, Session
from toolcrib.errors import SetupError, ToolcribError
from toolcrib.extensions.copying import copy_skill
from toolcrib.extensions.drafts import Terms, drafting, save
from toolcrib.extensions.kinds import mcp_config, python
from toolcrib.extensions.kinds.deno import deno_program
from toolcrib.extensions.kinds.skill_manifest import Manifest
from toolcrib.extensions.records import (
    Extension,
    ExtensionKind,
    Offer,
)
from toolcrib.formats.structured import json_text
from toolcrib.guard.permit import ApprovalNeeded
from toolcrib.guard.web_urls import host_and_port, parse_url
from toolcrib.text.decoding import decode
from toolcrib.text.wording import listed

_LARGEST_FILE = 100_000_000
_SOURCES = (
    "Give a .py file, an AnythingLLM skill's folder, an mcp.json, the URL of an MCP server, the "
    f"URL or file of an OpenAPI spec, or a package with {python.ENTRY_POINTS} entry points."
)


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

    def _draft(
        self, name: str, kind: ExtensionKind, source: str, setup: dict[str, Any] | None = None
    ) -> AbstractContextManager[tuple[Extension, Path]]:
        return drafting(self.context.settings.home, self.terms, name, kind, source, setup)

    def _save(self, draft: Extension, offers: list[Offer]) -> Extension:
        return save(self.context.settings.home, draft, offers)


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
