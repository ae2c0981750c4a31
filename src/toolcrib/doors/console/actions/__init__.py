"""What the pages can ask for, a module per subject. Each lists its own as `ACTIONS`."""

from importlib import import_module
from pkgutil import iter_modules

from toolcrib.doors.console.action import Action

ACTIONS: dict[str, Action] = {
    function.__name__: Action(function)
    for module in iter_modules(__path__)
    for function in import_module(f"{__name__}.{module.name}").ACTIONS
}
