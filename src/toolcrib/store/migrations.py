"""The database's layout. Append only: `user_version` counts the migrations that have run."""

_AUDIT_APPROVALS_AND_JOURNAL = (
    """CREATE TABLE calls (
        id INTEGER PRIMARY KEY,
        at REAL NOT NULL,
        conversation TEXT NOT NULL,
        door TEXT NOT NULL,
        tool TEXT NOT NULL,
        arguments TEXT NOT NULL,
        ok INTEGER NOT NULL,
        result TEXT NOT NULL,
        milliseconds REAL NOT NULL,
        change INTEGER
    )""",
    """CREATE TABLE approvals (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        at REAL NOT NULL,
        call_key TEXT NOT NULL UNIQUE,
        state TEXT NOT NULL,
        request TEXT NOT NULL,
        result TEXT NOT NULL DEFAULT ''
    )""",
    """CREATE TABLE grants (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        at REAL NOT NULL,
        kind TEXT NOT NULL,
        scope TEXT NOT NULL,
        UNIQUE (kind, scope)
    )""",
    """CREATE TABLE changes (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        at REAL NOT NULL,
        run TEXT UNIQUE,
        roots TEXT NOT NULL,
        summary TEXT NOT NULL,
        is_undo INTEGER NOT NULL DEFAULT 0,
        undone INTEGER NOT NULL DEFAULT 0
    )""",
    """CREATE TABLE steps (
        id INTEGER PRIMARY KEY,
        change INTEGER NOT NULL REFERENCES changes ON DELETE CASCADE,
        step TEXT NOT NULL,
        bytes INTEGER NOT NULL
    )""",
    "CREATE INDEX steps_by_change ON steps (change, bytes)",
    # After an undo, "the owner approved and ran this" may no longer be true.
    """CREATE TRIGGER forget_results AFTER UPDATE OF undone ON changes BEGIN
        DELETE FROM approvals WHERE state = 'done';
    END""",
    """CREATE TABLE records (
        kind TEXT NOT NULL,
        roots TEXT NOT NULL,
        name TEXT NOT NULL,
        at REAL NOT NULL,
        value TEXT NOT NULL,
        PRIMARY KEY (kind, roots, name)
    )""",
)

_ACCESS = (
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

_MEMORIES_TODOS_AND_TASKS = (
    """CREATE TABLE kept (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        kind TEXT NOT NULL,
        root TEXT NOT NULL,
        at REAL NOT NULL,
        text TEXT NOT NULL,
        fields TEXT NOT NULL,
        removed_at REAL
    )""",
    "CREATE INDEX kept_by_root ON kept (kind, root, removed_at)",
    "CREATE INDEX kept_by_text ON kept (text COLLATE NOCASE)",
    "CREATE INDEX kept_by_removal ON kept (removed_at) WHERE removed_at IS NOT NULL",
    """CREATE TABLE kept_vectors (
        item INTEGER PRIMARY KEY REFERENCES kept ON DELETE CASCADE,
        fingerprint TEXT NOT NULL,
        vector BLOB NOT NULL
    )""",
)

_CONSOLE = (
    # The calls of one request share a change. This is where each call's own steps end.
    "ALTER TABLE calls ADD COLUMN last_step INTEGER",
    "CREATE INDEX calls_by_change ON calls (change) WHERE change IS NOT NULL",
    "CREATE INDEX calls_by_conversation ON calls (conversation)",
    "CREATE TABLE console_links (hash TEXT PRIMARY KEY, at REAL NOT NULL)",
)

MIGRATIONS = (_AUDIT_APPROVALS_AND_JOURNAL, _ACCESS, _MEMORIES_TODOS_AND_TASKS, _CONSOLE)
