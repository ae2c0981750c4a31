"""The built-in tools, a module or folder per family. Each family lists its own as `TOOLS`.

Importing a family must stay cheap: heavy libraries load on first use.
"""

from importlib import import_module
from pkgutil import iter_modules

from toolcrib.core.catalogue import Catalogue
from toolcrib.tools.studio import studio_tool


def built_in_catalogue() -> Catalogue:
    families = (import_module(f"{__name__}.{module.name}") for module in iter_modules(__path__))
    return Catalogue((tool for family in families for tool in family.TOOLS), studio_tool)
