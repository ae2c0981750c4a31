"""Tables in files: finding their layout and types, and querying them with DuckDB."""
