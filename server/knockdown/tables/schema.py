"""The layout of the SQLite file. Its version is SQLite's `user_version`."""

APPLICATION_ID = int.from_bytes(b"Kdwn")
SAVED_FORMAT = 2  # of the stored entries. When a saved fight's format rises, a migration must rewrite them.

# Each takes the file from one version to the next. Never edit one: add another, and a sample to tests/compatibility.
MIGRATIONS: list[tuple[str, ...]] = [
    (
        f"PRAGMA application_id = {APPLICATION_ID}",
        """CREATE TABLE tables (
            id TEXT PRIMARY KEY, serial INTEGER NOT NULL, size INTEGER NOT NULL, entries INTEGER NOT NULL,
            opened INTEGER NOT NULL, changed INTEGER NOT NULL, head TEXT NOT NULL)""",
        """CREATE TABLE entries (
            table_id TEXT NOT NULL, number INTEGER NOT NULL, entry TEXT NOT NULL, PRIMARY KEY (table_id, number))""",
        # The saved fight's `corrections` and `undone`.
        """CREATE TABLE splices (
            table_id TEXT NOT NULL, kind TEXT NOT NULL, splices TEXT NOT NULL, PRIMARY KEY (table_id, kind))""",
        # The ids of the calls that have been carried out.
        """CREATE TABLE calls (
            table_id TEXT NOT NULL, call TEXT NOT NULL, PRIMARY KEY (table_id, call)) WITHOUT ROWID""",
    ),
]
