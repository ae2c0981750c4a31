"""Environment variables: toolcrib's own, which the commands that it runs inherit."""

import os
import re
import sys

from toolcrib.core.context import Context
from toolcrib.core.results import Result
from toolcrib.core.tool import Effect, tool
from toolcrib.errors import Refused, ToolError, Unsupported
from toolcrib.guard.secrets import MASK
from toolcrib.text.display import one_line
from toolcrib.tools.system.masking import masked

_USERS_KEY = "Environment"
_MACHINES_KEY = r"SYSTEM\CurrentControlSet\Control\Session Manager\Environment"
_LONGEST_VALUE = 32_000


@tool(
    Effect.READS,
    keywords="environment variables printenv get list path",
    examples=[("What is my PATH?", {"name": "PATH"})],
    verbatim=True,
)
def env_read(context: Context, name: str = "") -> Result:
    """Show environment variables. Secrets are masked.

    Args:
        name: One variable, or part of the names to list.
    """
    from toolcrib.guard.commands.environment import variables_for

    wanted = name.strip(" $%{}")
    exact = [each for each in os.environ if each == wanted] or [
        each for each in os.environ if each.upper() == wanted.upper()
    ]
    names = exact or sorted(each for each in os.environ if wanted.upper() in each.upper())
    # What no command is given counts as a secret here too.
    harmless = variables_for(context.settings, context.files.redactor, None)
    values = {
        each: masked(context, os.environ[each])
        if each in harmless and each not in context.settings.command_variables
        else MASK
        for each in names
    }
    lines = [f"{key}={value if exact else one_line(value, 100)}" for key, value in values.items()]
    lines[:0] = [f"{wanted[:80]} is not set."] * bool(wanted and not exact)
    return Result("\n".join(lines), {"variables": values})


@tool(
    Effect.ACTS,
    keywords="environment variable export setx add to path append unset",
    examples=[("Set NODE_ENV to test", {"name": "NODE_ENV", "value": "test"})],
    verbatim=True,
)
def env_set(
    context: Context, name: str, value: str, *, append: bool = False, permanent: bool = False
) -> Result:
    """Set an environment variable for later commands, while toolcrib runs.

    Args:
        name: The variable.
        value: Empty text unsets it.
        append: Add the value to a list of folders such as PATH.
        permanent: Also save it for the user's future programs. Windows only.
    """
    if not re.fullmatch(r"[A-Za-z_]\w{0,200}", name, re.ASCII):
        raise ToolError("A variable's name is letters, digits and underscores.")
    if name.upper().startswith("TOOLCRIB_"):
        raise Refused("Refused: only the owner changes toolcrib's settings.")
    if "\0" in value or MASK in value or len(value) > _LONGEST_VALUE:
        raise ToolError(f"A value is at most {_LONGEST_VALUE:,} characters, with no NUL or mask.")
    if permanent:
        _require_windows("saving a variable is for Windows. Here it belongs in ~/.profile.")
    change = f"{name}{'+' * append}={value}" + " for good" * permanent
    # Variables such as PATH and LD_PRELOAD decide what runs outside the sandbox.
    summary = f"Set {change} for toolcrib and all that it starts, also outside the sandbox"
    context.require_outside(f"set {change}", summary)
    if permanent:
        _save(name, value, append)
    if new := _appended(os.environ.get(name, ""), value) if append else value:
        os.environ[name] = new
    else:
        os.environ.pop(name, None)
    lasting = "" if permanent else " until toolcrib ends"
    return Result(f"{'Extended' if append else 'Set' if value else 'Unset'} {name}{lasting}.")


@tool(
    Effect.ACTS,
    keywords="environment variables reload after install path microsoft",
    examples=[("Reload the environment variables", {})],
    verbatim=True,
)
def env_refresh(context: Context) -> Result:
    """Take up the saved environment variables, as after an install. Windows only."""
    _require_windows("only Windows keeps saved variables in one place. Restart toolcrib.")
    context.require_outside("refresh variables", "Reload the saved environment variables")
    saved = _refreshed(_saved(of_user=False), _saved(of_user=True))
    changed = sorted(name for name, value in saved.items() if os.environ.get(name) != value)
    os.environ.update(saved)
    return Result(f"Changed: {', '.join(changed) or 'nothing'}.", {"changed": changed})


def _refreshed(machine: dict[str, str], user: dict[str, str]) -> dict[str, str]:
    """An installer's %JAVA_HOME% in PATH means its new value. This process's own folders stay."""
    saved = machine | user
    saved.pop("USERNAME", None)  # The machine's is SYSTEM.
    saved["PATH"] = f"{machine.get('PATH', '')};{user.get('PATH', '')}"

    def expanded(text: str, within: tuple[str, ...]) -> str:
        def value(found: re.Match[str]) -> str:
            if (name := found[1].upper()) in saved and name not in within:
                return expanded(saved[name], (*within, name))
            return os.environ.get(name, found[0])

        return re.sub(r"%([^%;]+)%", value, text)

    fresh = {name: expanded(text, (name,)) for name, text in saved.items()}
    folders = f"{os.environ.get('PATH', '')};{fresh['PATH']}".split(";")
    return fresh | {"PATH": ";".join(dict.fromkeys(filter(None, folders)))}


def _appended(folders: str, folder: str) -> str:
    entries = [*folders.split(os.pathsep), os.path.expanduser(folder)]
    return os.pathsep.join(dict.fromkeys(filter(None, entries)))


def _require_windows(message: str) -> None:
    if sys.platform != "win32":
        raise Unsupported(message, ("win32",))


def _saved(*, of_user: bool) -> dict[str, str]:
    from toolcrib.tools.system.registry import values_in

    key = rf"HKCU\{_USERS_KEY}" if of_user else rf"HKLM\{_MACHINES_KEY}"
    return {name.upper(): str(value) for name, (value, _) in values_in(key).items()}


def _save(name: str, value: str, append: bool) -> None:
    from toolcrib.guard.desktop.win32 import announce_variables
    from toolcrib.tools.system.registry import delete_value, write_value

    key, old = rf"HKCU\{_USERS_KEY}", _saved(of_user=True).get(name.upper())
    if new := _appended(old or "", value) if append else value:
        write_value(key, name, new, "expand_string" if "%" in new else "string")
    elif old is not None:
        delete_value(key, name)
    announce_variables()
