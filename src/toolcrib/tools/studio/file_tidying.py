"""The names for renaming, organizing, dropping duplicates and taking that back."""

import os
from typing import Any

from toolcrib.errors import ToolError
from toolcrib.tools.studio.table import Arguments, By, Entry, If, Made, To
from toolcrib.tools.studio.values import (
    as_folder,
    as_list,
    destination,
)


def _with_rule(given: Arguments) -> Arguments:
    spread = dict(given)
    rules = as_list(spread.pop("rules_json", None))
    rule = dict(rules[0]) if len(rules) == 1 and isinstance(rules[0], dict) else {}
    kind = rule.pop("type", None)
    if kind not in ("replace", "regex_replace", "remove_pattern"):
        raise ToolError(
            'rules_json takes one rule, such as {"type": "replace", "search": "a", "replace": "b"} '
            "or regex_replace. file_rename(old, new, regex) adds prefixes and counters too."
        )
    return spread | {"regex": kind == "regex_replace"} | rule


def _spares(files: Any, listed: Any, keep: str) -> list[str]:
    paths = [*as_list(files), *as_list(listed)]
    spares = [path for path in paths if not _may_be_same(path, keep)]
    if len(spares) == len(paths):
        raise ValueError("keep_path must be one of the files")
    return spares


def _may_be_same(path: str, other: str) -> bool:
    """One may be written in full. In doubt, a file is kept."""
    short, long = sorted((os.path.normpath(each).casefold() for each in (path, other)), key=len)
    return short == long or (os.path.isabs(long) and long.endswith(os.sep + short))


_SPARES = Made("files_json file_list keep_path", _spares)
_INTO = Made("destination_directory", as_folder)
_DISCARD = If(
    "keep_path",
    To("file_delete", file_list=_SPARES),
    To("file_dedupe", "file_list=files_json|file_list"),
)
_ORGANIZE = "path=source_directory to=destination_root plan=plan_id|plan_name"


ENTRIES = {
    "as_file_rename": Entry(
        "directory rules_json* paths_json* preview=true recursive=false include_files=true "
        "include_directories=false file_extensions match_pattern match_regex=false sort_by=path "
        "sort_direction=asc collision_strategy=error invalid_character_strategy=error BATCH",
        To(
            "file_rename",
            "path=directory file_list=paths_json|file_list old=search|pattern "
            "new=replace|replacement regex case_sensitive preview",
            new="",
        ),
        hints="invalid_character_replacement limit",
        prepare=_with_rule,
    ),
    "as_file_organize": Entry(
        "source_directory destination_root plan_name plan_id overwrite=false",
        By(
            "action",
            **{
                action: To("file_organize", _ORGANIZE, action=action)
                for action in ("plan", "list_plans", "preview", "apply")
            },
        ),
        hints="limit",
    ),
    "as_file_find_duplicates": Entry(
        "directory BATCH", To("file_duplicates", "path=directory"), hints="algorithm limit"
    ),
    "as_file_resolve_duplicates": Entry(
        "files_json* keep_path destination_directory overwrite=false BATCH",
        By(
            "action",
            trash=_DISCARD,
            delete=_DISCARD,
            move=If(
                "keep_path",
                To("file_move", "overwrite", file_list=_SPARES, to=_INTO),
                To("file_dedupe", "file_list=files_json|file_list", to=_INTO),
            ),
        ),
        hints="confirmed",
    ),
    "as_file_restore": Entry(
        "trash_name file_list[] destination destination_directory overwrite=false",
        If(
            "trash_name",
            To(
                "file_restore",
                "path=trash_name",
                to=destination("destination", "destination_directory"),
            ),
            If(
                "file_list",
                To("file_restore", "file_list", to=_INTO),
                To("file_history", trash=True),
            ),
        ),
    ),
    "as_file_undo": Entry("index=0 indexes*", To("file_undo")),
    "as_file_operations_log": Entry("limit#", To("file_history", "limit")),
}
