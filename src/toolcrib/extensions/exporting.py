"""A toolcrib tool as an AnythingLLM skill, which calls a running `toolcrib serve`."""

import json
from importlib.metadata import version
from pathlib import Path
from typing import Any

from toolcrib.core.tool import Parameter, Tool
from toolcrib.errors import SetupError

_HANDLER = Path(__file__).with_name("exported_handler.js")


def export_skill(tool: Tool, parent: Path, url: str) -> Path:
    """The folder holds no token: the owner types one into AnythingLLM."""
    hub_id = f"toolcrib-{tool.name.replace('_', '-')}"
    folder = parent / hub_id
    if folder.exists():
        raise SetupError(f"{folder} exists already, and may hold its settings. Remove it first.")
    listed = (each for each in tool.parameters.values() if each.listed)
    manifest = {
        "active": True,
        "hubId": hub_id,
        "name": f"toolcrib: {tool.name}",
        "schema": "skill-1.0.0",
        "version": version("toolcrib"),
        "description": tool.summary,
        "imported": True,
        "setup_args": {
            "TOOLCRIB_URL": _setting("Where `toolcrib serve` listens.") | {"value": url},
            "TOOLCRIB_TOKEN": _setting("A token from `toolcrib token`."),
        },
        "examples": [
            {"prompt": prompt, "call": json.dumps(call)} for prompt, call in tool.examples.items()
        ],
        "entrypoint": {"file": "handler.js", "params": {p.name: _param(p) for p in listed}},
    }
    folder.mkdir(parents=True)
    handler = f"const TOOL = {json.dumps(tool.name)};\n\n{_HANDLER.read_text(encoding='utf-8')}"
    (folder / "handler.js").write_text(handler, encoding="utf-8")
    (folder / "plugin.json").write_text(json.dumps(manifest, indent=2) + "\n", encoding="utf-8")
    return folder


def _setting(hint: str) -> dict[str, Any]:
    return {"type": "string", "required": True, "input": {"type": "text", "hint": hint}}


def _param(parameter: Parameter) -> dict[str, str]:
    """A skill's parameters have three types. toolcrib takes a list or an object as JSON text."""
    kinds = {"integer": "number", "number": "number", "boolean": "boolean"}
    kind = kinds.get(parameter.type.schema.get("type", ""), "string")
    need = "Required" if parameter.required else "Optional"
    words = f"{parameter.description} {need}: {parameter.type.description}."
    return {"type": kind, "description": words.strip()}
