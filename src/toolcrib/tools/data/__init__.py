"""The data tools: SQL over tables and databases, and values in JSON, YAML and TOML."""

from toolcrib.tools.data.documents import data_get, data_patch, data_set
from toolcrib.tools.data.query import data_export, data_query
from toolcrib.tools.data.validate import data_validate

TOOLS = (data_query, data_export, data_get, data_set, data_patch, data_validate)
