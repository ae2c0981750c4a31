"""All of Agentic Studio's names as tools."""

from functools import cache
from typing import Any

from toolcrib.core.context import Context
from toolcrib.core.results import Forward
from toolcrib.core.tool import Effect
from toolcrib.errors import ToolError
from toolcrib.tools.studio import (
    code,
    data,
    desktop,
    file_finding,
    file_tidying,
    files,
    machine,
    media,
    state,
    web,
)
from toolcrib.tools.studio.table import By, Entry, StudioTool, studio_tool_of

ENTRIES = {
    name: entry
    for table in (
        state,
        files,
        file_finding,
        file_tidying,
        web,
        data,
        code,
        media,
        machine,
        desktop,
    )
    for name, entry in table.ENTRIES.items()
}
# Each is one of the names above, with its action if it has several.
SHORTCUTS = {
    "ax_file_copy": "as_file_copy_move copy",
    "ax_file_move": "as_file_copy_move move",
    "ax_file_mkdir": "as_file_create directory",
    "ax_file_search": "as_file_search",
    "ax_file_restore": "as_file_restore",
    "ax_memory_list": "as_memory_controller list",
    "ax_memory_save": "as_memory_controller upsert",
    "ax_todo_list": "as_todo_controller list",
    "ax_todo_add": "as_todo_controller upsert",
    "ax_env_get": "as_environ_controller get",
    "ax_env_set": "as_environ_controller set",
    "ax_process_list": "as_process_controller list",
    "ax_process_kill": "as_process_controller kill",
    "ax_clipboard_read": "as_clipboard_controller read",
    "ax_clipboard_write": "as_clipboard_controller write",
    "ax_window_list": "as_window_controller list",
    "ax_window_focus": "as_window_controller focus",
    "ax_input_type": "as_input_controller type",
    "ax_input_hotkey": "as_input_controller hotkey",
    "ax_task_list": "as_task_controller list",
    "ax_service_list": "as_service_controller list",
    "ax_registry_get": "as_registry_controller get",
}


@cache
def studio_tools() -> dict[str, StudioTool]:
    tools = {name: studio_tool_of(name, entry) for name, entry in ENTRIES.items()}
    return tools | {name: _shortcut(name, *meant.split()) for name, meant in SHORTCUTS.items()}


def _shortcut(name: str, controller: str, action: str | None = None) -> StudioTool:
    def follow(context: Context, /, **given: Any) -> Forward:
        if not context.settings.tool_aliases:
            instead = f'{controller}(action="{action}")' if action else controller
            raise ToolError(f"The ax_ names need the setting tool_aliases. Use {instead}.")
        return Forward(controller, given | {"action": action})

    entry = ENTRIES[controller]
    if action and isinstance(entry.route, By):
        entry = Entry(entry.signature, entry.route.routes[action], entry.hints)
    return StudioTool(follow, Effect.FORWARDS, title=name, entry=entry)
