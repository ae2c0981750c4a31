"""The file tools."""

from toolcrib.tools.files.arrange import file_delete, file_move
from toolcrib.tools.files.edit import file_edit
from toolcrib.tools.files.find import file_find
from toolcrib.tools.files.read import file_list, file_read
from toolcrib.tools.files.search import file_search
from toolcrib.tools.files.write import file_write

TOOLS = (
    file_read,
    file_write,
    file_edit,
    file_list,
    file_search,
    file_find,
    file_move,
    file_delete,
)
