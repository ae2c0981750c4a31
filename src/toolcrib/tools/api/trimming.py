"""Cuts a long reply down to what was asked."""

import json
from typing import Any

from toolcrib.text.passages import best_passages
from toolcrib.text.tokens import fits, shorten
from toolcrib.tools.api.replies import records_in
from toolcrib.tools.api.terms import terms

LABELS = ("full_name", "name", "title", "login", "username", "display_name", "label", "tag_name")
_ALWAYS = frozenset({*LABELS, "id", "number", "state", "status", "message", "total", "count"})
_LONGEST_TEXT_TOKENS = 80
_FEW_FIELDS = 3


def as_text(value: Any) -> str:
    """Compact JSON, with each record on a line, so that a cut falls between records."""
    if isinstance(value, str):
        return value
    records, whole = records_in(value), _compact(value)
    if not any(isinstance(record, dict | list) for record in records):
        return whole
    return whole.replace(_compact(records), "[\n" + ",\n".join(map(_compact, records)) + "\n]", 1)


def trimmed(value: Any, request: str, budget: int) -> Any:
    """`value` itself if it fits; else without empty fields and links; else only what tells."""
    if fits(as_text(value), budget):
        return value
    if isinstance(value, str):
        return best_passages([value], request, budget) or value
    wanted = terms(request)
    lean = _lean(value, wanted)
    if fits(as_text(lean), budget):
        return lean
    if records := records_in(lean):
        records[:] = [_telling(record, wanted) for record in records]
        return lean
    return _telling(lean, wanted)


def _lean(value: Any, wanted: set[str]) -> Any:
    if isinstance(value, list):
        return [_lean(each, wanted) for each in value]
    if not isinstance(value, dict):
        return value
    wants_links = bool(wanted & terms("url link address"))

    def is_kept(name: str, each: Any) -> bool:
        is_link = isinstance(each, str) and each.startswith(("http://", "https://"))
        is_idle = each in (None, "", [], {}) or (is_link and not wants_links)
        return not is_idle or bool(terms(name) & wanted and not (is_link and "_" in name))

    return {name: _lean(each, wanted) for name, each in value.items() if is_kept(name, each)}


def _telling(value: Any, wanted: set[str], is_top: bool = True) -> Any:
    if isinstance(value, list):
        return [_telling(each, wanted, is_top) for each in value]
    if not isinstance(value, dict):
        return shorten(value, _LONGEST_TEXT_TOKENS) if isinstance(value, str) else value
    # Among a list of issues, "issue" picks out no field: a name must be mostly the request's words.
    asked = [name for name in value if 2 * len(terms(name) & wanted) >= max(len(terms(name)), 1)]
    kept = [name for name in value if name in asked or name in (_ALWAYS if is_top else LABELS)]
    if not any(name in LABELS for name in kept):
        is_small = len(value) <= _FEW_FIELDS
        texts = [name for name, each in value.items() if is_small or isinstance(each, str)]
        kept += texts[:_FEW_FIELDS]
    return {name: _telling(each, wanted, False) for name, each in value.items() if name in kept}


def _compact(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))
