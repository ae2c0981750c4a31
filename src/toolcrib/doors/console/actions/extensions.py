"""Tools that were added from elsewhere."""

from typing import Annotated, Any

from msgspec import Meta

from toolcrib.doors.console.desk import Desk
from toolcrib.extensions.adding import add
from toolcrib.extensions.drafts import Terms
from toolcrib.extensions.shelf import Shelf
from toolcrib.text.lists import split_list


def extensions(desk: Desk) -> list[dict[str, Any]]:
    return Shelf(desk.runtime.settings.home).listing()


def add_extension(
    desk: Desk,
    source: Annotated[str, Meta(pattern=r"\S")],
    name: str = "",
    hosts: str = "",
    is_mcp: bool = False,
) -> dict[str, Any]:
    terms = Terms(name.strip(), tuple(split_list(hosts)), is_mcp=is_mcp)
    added, problems = add(desk.runtime, source.strip(), terms)
    return {"added": [extension.name for extension in added], "problems": problems}


def remove_extension(desk: Desk, name: str) -> None:
    Shelf(desk.runtime.settings.home).remove(name)


ACTIONS = (extensions, add_extension, remove_extension)
