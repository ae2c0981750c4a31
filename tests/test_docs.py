"""When one of these fails, run: uv run python docs/generate.py"""

import re
from pathlib import Path

from toolcrib.core.profiles import PROFILES
from toolcrib.settings import PURPOSES
from toolcrib.tools import built_in_catalogue
from toolcrib.tools.studio.names import ENTRIES

DOCS = Path(__file__).parents[1] / "docs"


def first_cells(page):
    return re.findall(r"^\| `([^`]+)` \|", (DOCS / page).read_text(encoding="utf-8"), re.MULTILINE)


def test_every_tool_is_listed_once_with_its_arguments():
    usages = [tool.usage for tool in built_in_catalogue()]
    assert sorted(first_cells("tools.md")) == sorted([*usages, *ENTRIES])


def test_every_setting_is_listed():
    assert first_cells("settings.md") == list(PURPOSES)


def test_every_profile_is_described():
    assert set(PROFILES) <= set(first_cells("profiles.md"))
