"""The file tools."""

from toolcrib.tools.files.arrange import file_copy, file_delete, file_link, file_mkdir, file_move
from toolcrib.tools.files.compare import file_compare
from toolcrib.tools.files.duplicates import file_dedupe, file_duplicates
from toolcrib.tools.files.edit import file_edit, file_patch
from toolcrib.tools.files.find import file_find
from toolcrib.tools.files.history import file_history, file_restore, file_undo
from toolcrib.tools.files.info import file_info
from toolcrib.tools.files.organize import file_organize
from toolcrib.tools.files.read import file_list, file_read
from toolcrib.tools.files.rename import file_rename
from toolcrib.tools.files.search import file_search
from toolcrib.tools.files.times import file_touch
from toolcrib.tools.files.tree import file_tree
from toolcrib.tools.files.watch import file_watch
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
    file_copy,
    file_mkdir,
    file_patch,
    file_rename,
    file_link,
    file_touch,
    file_tree,
    file_info,
    file_compare,
    file_duplicates,
    file_dedupe,
    file_organize,
    file_watch,
    file_history,
    file_undo,
    file_restore,
)
