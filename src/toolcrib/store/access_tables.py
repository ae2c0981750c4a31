"""The tables that say who may use the server."""

ACCESS_TABLES = (
    """CREATE TABLE tokens (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        name TEXT NOT NULL,
        hash TEXT NOT NULL UNIQUE,
        limits TEXT NOT NULL,
        expires_at REAL,
        client TEXT,
        refresh_hash TEXT UNIQUE,
        refresh_at REAL
    )""",
    """CREATE TABLE oauth_clients (
        number INTEGER PRIMARY KEY AUTOINCREMENT,
        id TEXT NOT NULL UNIQUE,
        details TEXT NOT NULL
    )""",
    """CREATE TABLE sign_ins (
        code TEXT PRIMARY KEY,
        at REAL NOT NULL,
        description TEXT NOT NULL,
        consent TEXT
    )""",
)
