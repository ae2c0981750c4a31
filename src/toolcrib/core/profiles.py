"""A profile decides which tools are listed. The mode decides what is allowed."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from fnmatch import fnmatchcase
from itertools import groupby

from toolcrib.core.catalogue import Catalogue
from toolcrib.core.tool import Tool
from toolcrib.errors import SetupError

logger = logging.getLogger(__name__)

EVERYTHING = "full"
_SMALLEST = "minimal"
_IN_EVERY_LARGER = "tool_help tool_profile tool_request skill_find skill_read"
# Each is made of tools, patterns and other profiles, and lists minimal's tools first.
PROFILES = {
    _SMALLEST: (
        "file_read file_write file_edit file_search file_find file_move file_delete data_query "
        "math_calculate shell_run web_fetch tool_find tool_call"
    ),
    "web": "web_* browser_* http_request api_* firecrawl_run video_download script_run",
    "data": "file_list file_tree file_patch data_* archive_* date_calculate math_calculate",
    "system_admin": (
        "process_* port_* service_* schedule_* registry_* env_* system_info time_wait "
        "screen_capture date_calculate"
    ),
    "automation": (
        "file_watch process_* port_* service_* schedule_* registry_* env_* system_info time_wait "
        "web_wait job_* task_* date_calculate model_ask"
    ),
    "desktop": (
        "window_* keyboard_* mouse_* input_sequence clipboard_* screen_capture vision_* process_* "
        "port_* env_read system_info time_wait"
    ),
    "multimedia": (
        "image_* media_* mkv_* metadata_* vision_* archive_* video_download web_download "
        "torrent_* seerr_* file_list file_tree file_info file_mkdir file_copy file_move "
        "file_delete file_compare file_rename file_organize file_duplicates file_embed "
        "date_calculate"
    ),
    "file_management": "file_* data_* memory_* todo_* web_download http_request date_calculate",
    "research": "web memory_* todo_* task_* data_* text_summarize file_patch date_calculate",
    "development": (
        "git_* code_* python_* cpp_* script_run job_* file_list file_tree file_patch file_info "
        "file_mkdir file_copy file_move file_delete file_compare file_undo data_get data_set "
        "http_request web_wait process_* port_* time_wait task_* dynamic_* model_ask"
    ),
    "balanced": "file_management web data development vision_* unit_convert text_summarize",
    EVERYTHING: "*",
}


def listed_tools(catalogue: Catalogue, profile: str, own: Sequence[str] = ()) -> list[Tool]:
    """`own` is the `profiles` setting."""
    owners = _owners_profiles(own)
    profiles = PROFILES | owners
    if profile not in profiles:
        choices = ", ".join(profiles)
        raise SetupError(f"There is no profile {profile[:60]!r}. The profiles are {choices}.")
    tools: dict[str, Tool] = {}
    for entry in _entries(profile, profiles, ()):
        if not (matches := _matching(catalogue, entry)) and profile in owners:
            logger.warning("The profile %s names %s, which matches no tool.", profile, entry)
        tools |= {tool.name: tool for tool in matches}
    return list(tools.values())


def _owners_profiles(own: Sequence[str]) -> dict[str, str]:
    profiles = {}
    for line in own:
        name, _, entries = (part.strip() for part in line.partition("="))
        if not (name and entries):
            raise SetupError(
                f"The setting profiles has {line[:60]!r}. Write each as NAME=TOOL TOOL, with "
                "spaces between the tools."
            )
        if name in PROFILES:
            raise SetupError(f"The setting profiles has {name}, which is built in. Rename yours.")
        profiles[name] = entries.replace(",", " ")
    return profiles


def _entries(profile: str, profiles: dict[str, str], within: tuple[str, ...]) -> Iterator[str]:
    if profile in within:
        raise SetupError(f"The profile {profile} includes itself.")
    if profile in PROFILES and profile != _SMALLEST:
        yield from f"{PROFILES[_SMALLEST]} {_IN_EVERY_LARGER}".split()
    for entry in profiles[profile].split():
        yield from _entries(entry, profiles, (*within, profile)) if entry in profiles else [entry]


def _matching(catalogue: Catalogue, entry: str) -> list[Tool]:
    if "*" in entry:
        return [tool for tool in catalogue if fnmatchcase(tool.name, entry)]
    return [tool] if (tool := catalogue.lookup(entry)) else []


def smallest_profiles(catalogue: Catalogue) -> dict[str, str]:
    """For each tool, the smallest built-in profile that lists it. Smaller profiles come first."""
    lists = {profile: listed_tools(catalogue, profile) for profile in PROFILES}
    smallest: dict[str, str] = {}
    for profile in sorted(lists, key=lambda profile: len(lists[profile])):
        for tool in lists[profile]:
            smallest.setdefault(tool.name, profile)
    return smallest


def inventory(catalogue: Catalogue, tools: Iterable[Tool]) -> str:
    """The tools' names, each under the smallest profile that lists it."""
    wanted, profiles = {tool.name for tool in tools}, smallest_profiles(catalogue)
    groups = groupby(filter(wanted.__contains__, profiles), profiles.__getitem__)
    return "\n".join(f"{profile}: {' '.join(_folded(names))}" for profile, names in groups)


def _folded(names: Iterable[str]) -> Iterator[str]:
    for family, group in groupby(sorted(names), lambda name: name[: name.find("_") + 1]):
        verbs = [name.removeprefix(family) for name in group]
        yield family + (verbs[0] if len(verbs) == 1 else f"{{{','.join(verbs)}}}")
