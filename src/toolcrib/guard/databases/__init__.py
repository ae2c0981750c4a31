"""Read-only connections to SQLite, PostgreSQL and MySQL."""
