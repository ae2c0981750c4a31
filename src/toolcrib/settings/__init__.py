"""What the owner can set, and how it is read."""

from toolcrib.settings.fields import PURPOSES, SECRET_SETTINGS, Mode, Settings, Style
from toolcrib.settings.loading import (
    convert_setting,
    home_folder,
    load_settings,
    require_setting,
    settings_file,
)

__all__ = [
    "PURPOSES",
    "SECRET_SETTINGS",
    "Mode",
    "Settings",
    "Style",
    "convert_setting",
    "home_folder",
    "load_settings",
    "require_setting",
    "settings_file",
]
