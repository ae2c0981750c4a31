"""Processes, ports, variables, system information, services, schedules and the registry."""

from toolcrib.tools.system.info import system_info
from toolcrib.tools.system.lifetime import process_kill, process_start, process_wait
from toolcrib.tools.system.ports import port_list, port_wait
from toolcrib.tools.system.processes import process_info, process_list
from toolcrib.tools.system.registry import registry_delete, registry_read, registry_write
from toolcrib.tools.system.schedules import (
    schedule_create,
    schedule_delete,
    schedule_list,
    schedule_run,
)
from toolcrib.tools.system.services import service_control, service_list
from toolcrib.tools.system.variables import env_read, env_refresh, env_set
from toolcrib.tools.system.waiting import time_wait

TOOLS = (
    process_list,
    process_info,
    process_start,
    process_wait,
    process_kill,
    port_list,
    port_wait,
    time_wait,
    env_read,
    env_set,
    env_refresh,
    system_info,
    service_list,
    service_control,
    schedule_list,
    schedule_create,
    schedule_delete,
    schedule_run,
    registry_read,
    registry_write,
    registry_delete,
)
