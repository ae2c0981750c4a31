"""The Windows registry."""

import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from typing import Any, Literal

from toolcrib.core.context import Context
from toolcrib.core.results import Result
from toolcrib.core.tool import Effect, tool
from toolcrib.errors import ToolError, Unsupported
from toolcrib.guard.secrets import MASK
from toolcrib.tools.system.masking import masked

Kind = Literal["string", "expand_string", "multi_string", "dword", "qword", "binary"]

_KINDS = {"string": 1, "expand_string": 2, "binary": 3, "dword": 4, "multi_string": 7, "qword": 11}
_HIVES = {
    "HKCU": "HKEY_CURRENT_USER",
    "HKLM": "HKEY_LOCAL_MACHINE",
    "HKCR": "HKEY_CLASSES_ROOT",
    "HKU": "HKEY_USERS",
    "HKCC": "HKEY_CURRENT_CONFIG",
}
_EXAMPLE = r"HKCU\Software\Demo"


@tool(
    Effect.READS,
    keywords="regedit hkcu hklm key value get list microsoft",
    examples=[(f"What is in the registry under {_EXAMPLE}?", {"key": _EXAMPLE})],
    verbatim=True,
)
def registry_read(context: Context, key: str, name: str | None = None) -> Result:
    """Show a registry key's values and subkeys. Windows only.

    Args:
        key: Its path, from a hive such as HKCU or HKLM.
        name: Only this value. The key's own is (default).
    """
    key = _full_name(key)
    context.require_outside(f"read {key}", f"Read the registry key {key}")
    values = {
        each: _shown(context, each, value)
        for each, (value, _) in values_in(key).items()
        if name is None or each.casefold() == _stored(name).casefold()
    }
    if name is not None and not values:
        raise ToolError(f"{key} has no value {name!r}. Leave name out to list them.")
    with _opened(key) as (winreg, handle):
        count = winreg.QueryInfoKey(handle)[0] if name is None else 0
        keys = [winreg.EnumKey(handle, index) for index in range(count)]
    lines = [f"{each or '(default)'} = {value}" for each, value in values.items()]
    lines += [f"{each}\\" for each in keys]
    return Result("\n".join(lines) or "The key is empty.", {"values": values, "keys": keys})


@tool(
    Effect.ACTS,
    keywords="regedit hkcu hklm key value set microsoft",
    examples=[
        (f"Set Theme to dark in {_EXAMPLE}", {"key": _EXAMPLE, "name": "Theme", "value": "dark"})
    ],
    verbatim=True,
)
def registry_write(
    context: Context, key: str, name: str, value: str, kind: Kind | None = None
) -> Result:
    """Set a registry value, making its key if need be. Windows only.

    Args:
        key: Its path, from a hive such as HKCU or HKLM.
        name: The value's name.
        value: Text, a number, lines for multi_string, or hexadecimal for binary.
        kind: By default the kind that it has, else string.
    """
    key = _full_name(key)
    if MASK in value:
        raise ToolError("That holds a mask, which would replace the secret behind it.")
    summary = f"Set {name!r} to {value!r} in the registry key {key}, which can't be undone"
    context.require_outside(f"change {key}", summary, kind or "")
    write_value(key, _stored(name), value, kind)
    return Result(f"Set {name or '(default)'} in {key}.")


@tool(
    Effect.ACTS,
    keywords="regedit hkcu hklm key value remove microsoft",
    examples=[(f"Remove the value Theme from {_EXAMPLE}", {"key": _EXAMPLE, "name": "Theme"})],
    verbatim=True,
)
def registry_delete(context: Context, key: str, name: str | None = None) -> Result:
    """Delete a registry value, or a key that has no subkeys. Windows only.

    Args:
        key: Its path, from a hive such as HKCU or HKLM.
        name: The value. Without one, the key goes with all its values.
    """
    key = _full_name(key)
    what = f"the registry key {key}" if name is None else f"the value {name!r} of {key}"
    context.require_outside(f"delete {what}", f"Delete {what}, which can't be undone")
    if name is None:
        with _opened(key) as (winreg, handle):
            if winreg.QueryInfoKey(handle)[0]:
                raise ToolError(f"{key} has subkeys. Delete each of them first.")
            hive, _, path = key.partition("\\")
            winreg.DeleteKey(getattr(winreg, hive), path)
    else:
        delete_value(key, _stored(name))
    return Result(f"Deleted {what}.")


def values_in(key: str) -> dict[str, tuple[Any, int]]:
    with _opened(key) as (winreg, handle):
        rows = [winreg.EnumValue(handle, index) for index in range(winreg.QueryInfoKey(handle)[1])]
    return {name: (value, kind) for name, value, kind in rows}


def write_value(key: str, name: str, text: str, kind: Kind | None) -> None:
    try:
        kinds = {each.casefold(): number for each, (_, number) in values_in(key).items()}
    except ToolError:
        kinds = {}
    number = _KINDS[kind] if kind else kinds.get(name.casefold(), _KINDS["string"])
    value = _converted(text, number)
    with _opened(key, "KEY_SET_VALUE", create=True) as (winreg, handle):
        winreg.SetValueEx(handle, name, 0, number, value)


def delete_value(key: str, name: str) -> None:
    with _opened(key, "KEY_SET_VALUE") as (winreg, handle):
        winreg.DeleteValue(handle, name)


def _stored(name: str) -> str:
    return "" if name.lower() == "(default)" else name


def _converted(text: str, kind: int) -> Any:
    try:
        if kind in (_KINDS["dword"], _KINDS["qword"]):
            number = int(text, 16 if text.strip().lower().startswith("0x") else 10)
            number.to_bytes(4 if kind == _KINDS["dword"] else 8)
            return number
        if kind == _KINDS["multi_string"]:
            return text.splitlines()
        return text if kind in (_KINDS["string"], _KINDS["expand_string"]) else bytes.fromhex(text)
    except (ValueError, OverflowError):
        raise ToolError(
            "A dword or qword is a whole number from 0 that fits, and binary is hexadecimal."
        ) from None


def _shown(context: Context, name: str, value: Any) -> Any:
    if isinstance(value, int):
        return value
    text = "\n".join(value) if isinstance(value, list) else value or ""
    text = text.hex(" ") if isinstance(text, bytes) else text
    return text if masked(context, f"{name}={text}") == f"{name}={text}" else MASK


def _winreg() -> Any:
    if sys.platform != "win32":
        raise Unsupported("only Windows has a registry.", ("win32",))
    return import_module("winreg")


def _full_name(key: str) -> str:
    """Takes it as regedit's address bar and PowerShell write it, too."""
    _winreg()
    key = re.sub(r"^(Computer\\|Registry::)", "", key.strip(), flags=re.IGNORECASE)
    hive, *path = [part for part in key.split("\\" if "\\" in key else "/") if part] or [""]
    hive = hive.upper().removesuffix(":")
    if (hive := _HIVES.get(hive, hive)) not in _HIVES.values():
        raise ToolError(f"A key starts with one of {', '.join(_HIVES)}, as in {_EXAMPLE}.")
    return "\\".join([hive, *path])


@contextmanager
def _opened(
    key: str, right: str = "KEY_READ", *, create: bool = False
) -> Iterator[tuple[Any, Any]]:
    winreg, (hive, _, path) = _winreg(), _full_name(key).partition("\\")
    opener = winreg.CreateKeyEx if create else winreg.OpenKey
    try:
        with opener(getattr(winreg, hive), path, 0, getattr(winreg, right)) as handle:
            yield winreg, handle
    except FileNotFoundError:
        raise ToolError(f"{key}, or that value in it, does not exist.") from None
    except PermissionError:
        raise ToolError(f"{key} needs an administrator.") from None
    except OSError as error:
        raise ToolError(f"Windows refused that for {key}: {error.strerror}") from None
