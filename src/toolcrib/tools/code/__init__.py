"""The tools that read, check, format and build source code."""

from toolcrib.tools.code.outline import code_outline

TOOLS = (code_outline,)
