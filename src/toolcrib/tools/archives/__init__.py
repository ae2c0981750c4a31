"""The archive tools."""

from toolcrib.tools.archives.create import archive_create
from toolcrib.tools.archives.extract import archive_extract
from toolcrib.tools.archives.read import archive_list, archive_read

TOOLS = (archive_list, archive_read, archive_extract, archive_create)
