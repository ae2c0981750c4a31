"""A throwaway home folder, for tests of what lives in the user's."""

import os


def move_home(monkeypatch, folder):
    folder.mkdir()
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(folder))
    for name in ("APPDATA", "LOCAL_APPDATA"):
        monkeypatch.setenv(f"WIN_PD_OVERRIDE_{name}", str(folder / name))
    for name in list(os.environ):
        if name.startswith("XDG_") or name in ("LMSTUDIO_HOME", "CLAUDE_CONFIG_DIR"):
            monkeypatch.delenv(name)
    return folder
