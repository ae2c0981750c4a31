"""State that outlives a chat: memories, todos and tasks."""

from toolcrib.tools.memory.memories import memory_forget, memory_save, memory_search
from toolcrib.tools.memory.removing import memory_restore
from toolcrib.tools.memory.tasks import task_create, task_delete, task_read, task_update
from toolcrib.tools.memory.todos import todo_add, todo_delete, todo_list, todo_mark

TOOLS = (
    *(memory_save, memory_search, memory_forget, memory_restore),
    *(todo_add, todo_list, todo_mark, todo_delete),
    *(task_create, task_read, task_update, task_delete),
)
