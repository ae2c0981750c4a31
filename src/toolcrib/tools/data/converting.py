"""Converting among JSON, YAML and TOML, which needs no table."""

import json
from pathlib import Path
from typing import Any

from toolcrib.core.context import Context
from toolcrib.errors import ToolError
from toolcrib.formats.structured.syntax import syntax_name
from toolcrib.formats.structured.yaml_text import dumped
from toolcrib.formats.tables.kinds import kind_of
from toolcrib.formats.tables.opening import refuse_credentials
from toolcrib.guard.reading import Entry
from toolcrib.tools.data.documents import read_document


def converted_document(context: Context, source: str, target: Entry) -> str:
    """Empty unless both files are documents."""
    if not kind_of(Path(source)) == kind_of(target.path) == "document":
        return ""
    file = context.files.locate(source)
    refuse_credentials(context, file)
    write = {"json": _as_json, "yaml": dumped, "toml": _as_toml}[syntax_name(target.path)]
    return write(read_document(context, file)) or "\n"


def _as_json(document: Any) -> str:
    return json.dumps(document, ensure_ascii=False, indent=2) + "\n"


def _as_toml(document: Any) -> str:
    import tomlkit
    from tomlkit.exceptions import ConvertError

    if not isinstance(document, dict):
        raise ToolError("TOML needs keys at the top level. Convert to JSON or YAML instead.")
    try:
        return tomlkit.dumps(document)
    except ConvertError:
        raise ToolError(
            "TOML has no null. Remove those keys, or convert to JSON or YAML."
        ) from None
