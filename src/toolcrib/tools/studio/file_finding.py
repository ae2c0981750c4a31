"""The names for listing, finding and watching files."""

from typing import Any

from toolcrib.errors import ToolError
from toolcrib.tools.studio.table import Arguments, By, Entry, If, Made, To
from toolcrib.tools.studio.values import (
    as_list,
    equals,
    one,
)

_CRITERIA = {
    "extension": "extensions",
    "name": "name_patterns",
    "name_pattern": "name_patterns",
    "name_regex": "regex_patterns",
    "attribute": "attributes",
    "size_min": "size_min_bytes",
    "size_max": "size_max_bytes",
}
_DATES = "modified_after modified_before created_after created_before"


def _with_criteria(given: Arguments) -> Arguments:
    spread = dict(given)
    for criterion in as_list(spread.pop("criteria_json", None)):
        if not isinstance(criterion, dict):
            raise ToolError('criteria_json is a list of objects, such as [{"extension": "md"}].')
        for key, value in criterion.items():
            if (name := _CRITERIA.get(key) or str(key)) in spread:
                raise ToolError(f"Give {name} once: each kind of condition is tested once.")
            spread[name] = value
    is_named = spread.keys() & {"name_patterns", "regex_patterns", "file_pattern"}
    if is_named and spread.get("join") == "or":
        raise ToolError("join=or doesn't reach name patterns. Search for those by themselves.")
    return spread


def _any_glob(patterns: Any) -> str:
    globs = as_list(patterns)
    return str(globs[0]) if len(globs) == 1 else f"{{{','.join(globs)}}}"


def _find(copied: str = "", **rest: Any) -> To:
    renamed = "hidden=include_hidden min_bytes=size_min_bytes max_bytes=size_max_bytes"
    return To(
        "file_find",
        f"recursive extensions attributes join limit {renamed} {_DATES} {copied}",
        path=one("folder_list directory"),
        kind=Made(
            "include_files include_directories",
            lambda files, folders: "any" if files and folders else "file" if files else "folder",
        ),
        **rest,
    )


_FOLDERS = "path=directory file_list=folder_list"
_WATCH = "name=watch_id path=directory"

ENTRIES = {
    "as_file_list": Entry(
        "directory folder_list[] recursive=false",
        If("recursive", To("file_tree", _FOLDERS, sizes=True), To("file_list", _FOLDERS)),
        hints="limit",
    ),
    "as_file_tree": Entry(
        "directory folder_list[] max_depth=3",
        To("file_tree", f"{_FOLDERS} depth=max_depth", sizes=equals("detail", "full", "max")),
        hints="max_entries",
    ),
    "as_file_search": Entry(
        "directory folder_list[] file_list[] file_pattern recursive=true include_files=true "
        "include_directories=false include_hidden=false extensions[] name_patterns[] "
        "regex_patterns[] criteria_json* join=and|or size_min_bytes# size_max_bytes# "
        f"{_DATES} attributes[] limit#",
        If(
            "regex_patterns",
            _find(
                match="regex",
                pattern=Made("regex_patterns", lambda patterns: "|".join(as_list(patterns))),
            ),
            If(
                "name_patterns",
                _find(pattern=Made("name_patterns", _any_glob)),
                _find("pattern=file_pattern", pattern=".", match="regex"),
            ),
        ),
        hints="file_pattern_flags file_limit",
        prepare=_with_criteria,
    ),
    "as_file_search_text": Entry(
        "query directory regex=false case_sensitive=false limit=100 BATCH",
        To("file_search", "text=query path=directory regex case_sensitive limit"),
    ),
    "as_file_fuzzy_find": Entry(
        "query directory limit=20 extensions BATCH",
        To(
            "file_find",
            "pattern=query path=directory limit",
            match="fuzzy",
            extensions=Made("extensions", lambda text: text.replace(",", " ").split()),
        ),
    ),
    "as_file_watch": Entry(
        "watch_id directory recursive=true refresh_snapshot=true",
        By(
            "action",
            **{
                action: To("file_watch", _WATCH, action=action)
                for action in ("list", "create", "scan", "remove")
            },
        ),
        hints="include_hidden limit",
    ),
}
