"""The names for processes, ports, services, schedules and the registry."""

from typing import Any

from toolcrib.tools.studio.table import By, Entry, Made, To
from toolcrib.tools.studio.values import as_list, mapped, seconds, unless_zero


def _when(kind: str, time: str, date: str | None, interval: int) -> str:
    if kind != "daily" or date or interval != 1:
        raise ValueError("schedule_create has repeating schedules only, such as daily at 9:30")
    return f"daily at {time}"


def _system_help(wanted: Any) -> Any:
    return None if wanted in (False, "false") else wanted


def _fields(fields: str | None, listed: list[str] | None, detailed: Any) -> str | None:
    named = ", ".join([*as_list(fields), *as_list(listed)])
    return named or (None if detailed in (None, False, "false") else "all")


_KINDS = mapped("value_kind", ExpandString="expand_string", MultiString="multi_string")

ENTRIES = {
    "as_process_controller": Entry(
        "query pid# force=true command_line working_directory timeout_ms~60000",
        By(
            "action",
            list=To("process_list", "name=query limit"),
            details=To("process_info", process=unless_zero("pid")),
            start=To("process_start", "command=command_line cwd=working_directory"),
            kill=To("process_kill", "force", process=unless_zero("pid")),
            kill_tree=To("process_kill", "force", process=unless_zero("pid"), tree=True),
            wait=To("process_wait", process=unless_zero("pid"), timeout=seconds()),
        ),
        hints="include_command_line kill_related poll_interval_ms limit",
    ),
    "as_port_list": Entry(
        "port# state=all|listen|established",
        To(
            "port_list",
            port=unless_zero("port"),
            connections=Made("state", lambda state: state != "listen"),
        ),
        hints="limit",
    ),
    "as_port_wait": Entry(
        "host port# timeout_ms#",
        To("port_wait", "port host", timeout=seconds()),
        hints="poll_interval_ms",
    ),
    "as_sleep": Entry("seconds*", To("time_wait", "seconds")),
    "as_system_info": Entry(
        "detailed* fields field_list[] help*",
        To(
            "system_info",
            fields=Made("fields field_list detailed", _fields),
            help=Made("help", _system_help),
        ),
    ),
    "as_environ_controller": Entry(
        "query name value",
        By(
            "action",
            list=To("env_read", "name=query"),
            get=To("env_read", "name"),
            set=To("env_set", "name value", value=""),
            refresh=To("env_refresh"),
            path_append=To("env_set", "name value", name="PATH", append=True),
        ),
    ),
    "as_service_controller": Entry(
        "service_name query",
        By(
            "action",
            list=To("service_list", "name=query|service_name"),
            **{
                action: To("service_control", "name=service_name", action=action)
                for action in ("start", "stop", "restart")
            },
        ),
        hints="limit",
    ),
    "as_task_controller": Entry(
        "task_name schedule_type=daily|once|onlogon command_line start_time=09:00 start_date "
        "days_interval=1",
        By(
            "action",
            list=To("schedule_list", "name=task_name"),
            create=To(
                "schedule_create",
                "name=task_name command=command_line",
                when=Made("schedule_type start_time start_date days_interval", _when),
            ),
            delete=To("schedule_delete", "name=task_name"),
            run=To("schedule_run", "name=task_name"),
        ),
        hints="query limit",
    ),
    "as_registry_controller": Entry(
        "key_path value_name value value_kind~String recursive=false",
        By(
            "action",
            list=To("registry_read", "key=key_path"),
            get=To("registry_read", "key=key_path name=value_name"),
            set=To("registry_write", "key=key_path name=value_name value", value="", kind=_KINDS),
            delete=By(
                "delete_mode",
                value=To("registry_delete", "key=key_path name=value_name", name="(default)"),
                key=To("registry_delete", "key=key_path"),
            ),
        ),
    ),
}
