"""A profile decides which tools are listed. The mode decides what is allowed."""

from toolcrib.core.catalogue import Catalogue
from toolcrib.core.tool import Tool
from toolcrib.errors import SetupError

EVERYTHING = "full"
_PROFILES = {
    "minimal": (
        "file_read",
        "file_write",
        "file_edit",
        "file_search",
        "file_find",
        "shell_run",
        "web_fetch",
        "tool_find",
        "tool_call",
    ),
}


def listed_tools(catalogue: Catalogue, profile: str) -> list[Tool]:
    if profile == EVERYTHING:
        return list(catalogue)
    if profile not in _PROFILES:
        choices = ", ".join([*_PROFILES, EVERYTHING])
        raise SetupError(f"There is no profile {profile!r}. The profiles are {choices}.")
    return [catalogue.get(name) for name in _PROFILES[profile]]
