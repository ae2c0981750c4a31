"""Skills: instructions for a kind of work, in the Agent Skills format."""

from toolcrib.tools.skills.reading import skill_find, skill_read
from toolcrib.tools.skills.writing import skill_create, skill_delete, skill_validate

TOOLS = (skill_find, skill_read, skill_create, skill_validate, skill_delete)
