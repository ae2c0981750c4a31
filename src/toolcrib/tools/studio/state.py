"""The names for profiles, help, memories, todos, tasks, skills and dynamic tools."""

from typing import Any

from toolcrib.tools.studio.table import By, Entry, If, Made, To
from toolcrib.tools.studio.values import as_list, mapped

_STATUS = mapped("status", open="pending", in_progress="running", all=None)


def _joined(sources: str, separator: str) -> Made:
    def join(*parts: Any) -> str:
        return separator.join(str(each) for part in parts for each in as_list(part))

    return Made(sources, join)


def _with_patch(given: dict[str, Any]) -> dict[str, Any]:
    patch = given.get("patch_json")
    if not isinstance(patch, dict):
        return given
    return {name: value for name, value in given.items() if name != "patch_json"} | patch


def _present(*parts: Any) -> list[Any]:
    return [part for part in parts if part]


def _only_here(is_global: bool) -> bool:
    if is_global:
        raise ValueError("what every workspace shares is deleted one by one")
    return True


_HELP = To("tool_help", name=_joined("tool_name tool_names query_tool", ","))
_INVENTORY = To(
    "tool_list",
    "profile name=category full=detailed",
    scope=mapped("scope", available="all", own="all", enabled="listed", disabled="unlisted"),
)
_SCOPE = "scope=available|own|enabled|disabled|all"
_NEW_SKILL = To("skill_create", "name description=summary|name instructions=content overwrite")

ENTRIES = {
    "as_set_tool_profile": Entry("profile", To("tool_profile", "profile")),
    "as_request_tool": Entry(
        "tool_name[]",
        By(
            "action",
            **{
                action: To("tool_request", "names=tool_name", action=action)
                for action in ("enable", "disable", "list", "clear")
            },
        ),
    ),
    "as_tool_catalog": Entry(
        f"{_SCOPE} profile category query query_tool[] detailed=false write_to_file*",
        If("query_tool", _HELP, If("query", To("tool_find", "goal=query"), _INVENTORY)),
        hints="limit scope detailed",
    ),
    "as_tool_help": Entry(
        f"goal tool_name[] tool_names[] {_SCOPE} write_to_file*",
        If(
            "tool_name",
            _HELP,
            If("tool_names", _HELP, If("goal", To("tool_find", "goal"), _INVENTORY)),
        ),
        hints="goal scope profile detail_level",
    ),
    "as_caveman_status": Entry(
        "",
        By(
            "action",
            skip_next_tool=To("style_set", style="skip"),
            **dict.fromkeys(("skip_turn", "skip_next_turn"), To("style_set", style="normal")),
            **{
                style: To("style_set", style=style)
                for style in ("default", "normal", "caveman", "caveman_compress")
            },
        ),
    ),
    "consult_secondary_agent": Entry(
        "task agent_role context allow_tools=false",
        To("model_ask", "question=task role=agent_role background=context"),
        hints="working_directory",
    ),
    "as_memory_controller": Entry(
        "id title content tags[] query tag global=false",
        By(
            "action",
            list=To("memory_search", "query tag limit"),
            upsert=To(
                "memory_save", "id tags everywhere=global", text=_joined("title content", ": ")
            ),
            delete=To("memory_forget", "query=id"),
            clear=To("memory_forget", all=Made("global", _only_here)),
        ),
        hints="limit global",
    ),
    "as_todo_controller": Entry(
        "id text notes global=false status=all|open|in_progress|done",
        By(
            "action",
            list=To("todo_list", show=mapped("status", in_progress="open")),
            upsert=To("todo_add", "id everywhere=global", text=_joined("text notes", ". ")),
            delete=To("todo_delete", "todo=id"),
            complete=To("todo_mark", "todo=id"),
            reopen=To("todo_mark", "todo=id", done=False),
            clear=To(
                "todo_delete",
                clear=Made("global status", lambda shared, status: _only_here(shared) and status),
            ),
        ),
        hints="priority global",
    ),
    "as_agent_task": Entry(
        "id title description status notes parent_id due_at patch_json* text",
        By(
            "action",
            list=To("task_read"),
            create=To("task_create", "title", steps=Made("description notes", _present)),
            get=To("task_read", "task=id"),
            next=To("task_read", task="next"),
            update=To("task_update", "task=id title output=notes|description", status=_STATUS),
            append_output=To("task_update", "task=id output=text"),
            delete=To("task_delete", "task=id"),
        ),
        hints="status priority assignee tags query limit",
        prepare=_with_patch,
    ),
    "as_skill": Entry(
        "name content summary overwrite=true query category",
        By(
            "action",
            list=To("skill_find", "goal=query|category"),
            read=To("skill_read", "name"),
            create=_NEW_SKILL,
            scaffold=_NEW_SKILL,
            validate=To("skill_validate", "name"),
            delete=To("skill_delete", "name"),
        ),
        hints="limit",
    ),
    "as_dynamic_tool": Entry(
        "name description python_code args_json*",
        By(
            "action",
            list=To("dynamic_list"),
            scaffold=To("dynamic_create", "name description", name="tool_name"),
            create=To("dynamic_create", "name description code=python_code"),
            validate=If(
                "python_code", To("dynamic_check", "code=python_code"), To("dynamic_check", "name")
            ),
            call=To("dynamic_call", "name arguments=args_json"),
            delete=To("dynamic_delete", "name"),
        ),
        hints="name description args_schema example_args_json overwrite",
    ),
    "as_skill_recommend": Entry(
        "query category",
        To("skill_find", "goal=query|category"),
        hints="limit include_builtin include_custom",
    ),
}
