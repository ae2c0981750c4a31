"""The tools that read, check, format and build source code."""

from toolcrib.tools.code.cpp import cpp_info, cpp_run
from toolcrib.tools.code.outline import code_outline
from toolcrib.tools.code.overview import code_analyze
from toolcrib.tools.code.python import python_format, python_packages
from toolcrib.tools.code.scan import code_scan
from toolcrib.tools.code.verify import code_verify

TOOLS = (
    code_outline,
    code_analyze,
    code_verify,
    code_scan,
    python_format,
    python_packages,
    cpp_info,
    cpp_run,
)
