"""The as_file_* names."""

import os
import sys
from typing import Any

from toolcrib.errors import ToolError
from toolcrib.tools.studio.table import Arguments, By, Entry, If, Made, To, first
from toolcrib.tools.studio.values import (
    as_folder,
    as_list,
    destination,
    equals,
    mapped,
    one,
    quoted,
    unless_zero,
)

_OPERATIONS = {"regex_replace": "regex", "delete_range": "delete_lines"}
_EDIT_KEYS = {
    **dict.fromkeys(("old_text", "oldText", "pattern"), "old"),
    **dict.fromkeys(("new_text", "newText", "replacement", "content"), "new"),
    "start_line": "line",
    "replace_all": "all",
}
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


def _edits(patches: Any) -> list[Arguments]:
    return [
        {
            _EDIT_KEYS.get(key, key): _OPERATIONS.get(value, value) if key == "operation" else value
            for key, value in patch.items()
        }
        for patch in as_list(patches)
    ]


def _patch(copied: str, **rest: Any) -> To:
    always = "path preview encoding case_sensitive create=create_if_missing"
    return To(
        "file_patch",
        f"{always} final_newline=ensure_final_newline {copied}",
        newline=mapped("newline", preserve="keep"),
        **rest,
    )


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


def _opener(target: str) -> str:
    program = {"win32": 'start ""', "darwin": "open"}.get(sys.platform, "xdg-open")
    return f"{program} {quoted(f'./{target}' if target.startswith('-') else target)}"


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


_WRITE = "path overwrite append"
_CREATE = To(
    "file_write",
    "path=path|target content=content_base64|content encoding",
    content="",
    base64=Made("content_base64", bool),
    overwrite=Made("overwrite fail_if_exists", lambda overwrite, fail: overwrite or not fail),
)
_TRANSFER = "path=source to=destination overwrite"
_FOLDERS = "path=directory file_list=folder_list"
_SPARES = Made("files_json file_list keep_path", _spares)
_INTO = Made("destination_directory", as_folder)
_DISCARD = If(
    "keep_path",
    To("file_delete", file_list=_SPARES),
    To("file_dedupe", "file_list=files_json|file_list"),
)
_ORGANIZE = "path=source_directory to=destination_root plan=plan_id|plan_name"
_WATCH = "name=watch_id path=directory"

ENTRIES = {
    "as_file_read": Entry(
        "path mode=text|base64 encoding~utf8 offset# length# BATCH",
        To(
            "file_read",
            "path encoding byte_length=length",
            byte_offset=unless_zero("offset"),
            view=mapped("mode", text="source"),
        ),
    ),
    "as_file_write": Entry(
        "path text base64 encoding~utf8 overwrite=true append=false BATCH",
        By(
            "mode",
            text=To("file_write", f"{_WRITE} content=text encoding", content=""),
            base64=To("file_write", f"{_WRITE} content=base64", content="", base64=True),
        ),
    ),
    "as_file_patch": Entry(
        "path old_text new_text pattern replacement content patches_json* preview=true encoding "
        "newline=preserve|lf|crlf create_if_missing=false replace_all=false case_sensitive=true "
        "line=1 start_line=1 end_line=1 ensure_final_newline=false BATCH",
        If(
            "patches_json",
            _patch("", edits=Made("patches_json", _edits)),
            By(
                "operation",
                replace=_patch("old=old_text new=new_text all=replace_all", operation="replace"),
                regex_replace=_patch(
                    "old=pattern new=replacement|new_text all=replace_all", operation="regex"
                ),
                append=_patch("new=content|new_text", operation="append"),
                prepend=_patch("new=content|new_text", operation="prepend"),
                write=_patch("new=content|new_text", operation="write"),
                insert=_patch("new=content|new_text line", operation="insert"),
                delete_range=_patch("line=start_line end_line", operation="delete_lines"),
            ),
        ),
    ),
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
    "as_file_exists": Entry("path BATCH", To("file_info", "path")),
    "as_file_metadata": Entry(
        "path detailed? BATCH", To("file_info", "path", full=unless_zero("detailed"))
    ),
    "as_file_hash": Entry(
        "path algorithm=sha256|md5|sha1|sha512 BATCH", To("file_info", "path hash=algorithm")
    ),
    "as_file_create": Entry(
        "path target content content_base64 encoding~utf8 overwrite=false fail_if_exists=true "
        "open_after_create=false BATCH",
        By(
            "action",
            file=_CREATE,
            directory=To("file_mkdir", "path=path|target"),
            append=To(
                "file_write",
                "path=path|target content=content_base64|content encoding",
                base64=Made("content_base64", bool),
                append=True,
            ),
            open=To(
                "process_start", command=Made("target path", lambda *both: _opener(first(*both)))
            ),
        ),
    ),
    "as_file_copy_move": Entry(
        "source destination overwrite=false BATCH",
        By("action", copy=To("file_copy", _TRANSFER), move=To("file_move", _TRANSFER)),
    ),
    "as_file_delete": Entry(
        "path recursive=true BATCH", To("file_delete", "path"), hints="confirmed"
    ),
    "as_file_compare": Entry(
        "left_paths_json* right_paths_json* left_file_list[] right_file_list[] left_folder_list[] "
        "right_folder_list[] left_directory right_directory file_list[] folder_list[] "
        "file_pattern recursive=true",
        To(
            "file_compare",
            path=one("left_directory left_paths_json left_file_list left_folder_list"),
            to=one("right_directory right_paths_json right_file_list right_folder_list"),
        ),
        hints="compare_by hash_algorithm modified_tolerance_ms limit file_pattern_flags",
    ),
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
    "as_file_fuzzy_find": Entry(
        "query directory limit=20 extensions BATCH",
        To(
            "file_find",
            "pattern=query path=directory limit",
            match="fuzzy",
            extensions=Made("extensions", lambda text: text.replace(",", " ").split()),
        ),
    ),
    "as_file_link": Entry(
        "target link_path link_type=symlink|hardlink|junction BATCH",
        To("file_link", "path=target to=link_path", hard=equals("link_type", "hardlink")),
    ),
    "as_file_set_times": Entry(
        "path modified_iso accessed_iso BATCH",
        To("file_touch", "path modified=modified_iso accessed=accessed_iso"),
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
    "as_file_embed": Entry("path BATCH", To("file_embed", "path"), hints="max_text_size"),
}
