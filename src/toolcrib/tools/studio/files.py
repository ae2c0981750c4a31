"""The names for reading, writing and inspecting files."""

import sys
from typing import Any

from toolcrib.tools.studio.table import Arguments, By, Entry, If, Made, To, first
from toolcrib.tools.studio.values import (
    as_list,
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


def _edits(patches: Any) -> list[Arguments]:
    return [_edit(patch) for patch in as_list(patches)]


def _edit(patch: Arguments) -> Arguments:
    edit = {_EDIT_KEYS.get(key, key): value for key, value in patch.items()}
    if operation := edit.get("operation"):
        edit["operation"] = _OPERATIONS.get(operation, operation)
    return edit


def _patch(copied: str, **rest: Any) -> To:
    always = "path preview encoding case_sensitive create=create_if_missing"
    return To(
        "file_patch",
        f"{always} final_newline=ensure_final_newline {copied}",
        newline=mapped("newline", preserve="keep"),
        **rest,
    )


def _opener(target: str) -> str:
    program = {"win32": 'start ""', "darwin": "open"}.get(sys.platform, "xdg-open")
    return f"{program} {quoted(f'./{target}' if target.startswith('-') else target)}"


_WRITE = "path overwrite append"
_CREATE = To(
    "file_write",
    "path=path|target content=content_base64|content encoding",
    content="",
    base64=Made("content_base64", bool),
    overwrite=Made("overwrite fail_if_exists", lambda overwrite, fail: overwrite or not fail),
)
_TRANSFER = "path=source to=destination overwrite"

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
    "as_file_link": Entry(
        "target link_path link_type=symlink|hardlink|junction BATCH",
        To("file_link", "path=target to=link_path", hard=equals("link_type", "hardlink")),
    ),
    "as_file_set_times": Entry(
        "path modified_iso accessed_iso BATCH",
        To("file_touch", "path modified=modified_iso accessed=accessed_iso"),
    ),
    "as_file_embed": Entry("path BATCH", To("file_embed", "path"), hints="max_text_size"),
}
