"""Reads a source file or a manifest whole."""

from toolcrib.core.context import Context
from toolcrib.errors import ToolError
from toolcrib.formats.documents import file_text
from toolcrib.guard.reading import Entry
from toolcrib.text.wording import byte_size

MAX_SOURCE_BYTES = 10_000_000


def source_text(context: Context, file: Entry) -> str:
    if (size := file.path.lstat().st_size) > MAX_SOURCE_BYTES:
        raise ToolError(
            f"{file.name} is {byte_size(size)}, and source files are read up to "
            f"{byte_size(MAX_SOURCE_BYTES)}. file_search looks inside a file of any size."
        )
    return "".join(file_text(context.files, file))
