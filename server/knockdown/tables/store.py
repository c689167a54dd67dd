"""The SQLite file. Every method blocks, and a write has reached the disk when it returns."""

import errno
import os
import sqlite3
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Self

from msgspec import DecodeError, Raw, Struct, json, to_builtins
from platformdirs import user_data_path

from knockdown.engine.errors import BUSY, NEWER_MEMORY, NOT_STORED, OVER_LIMIT, KnockdownError, invalid, quoted
from knockdown.fight.entries import Entry, Saved, Splice
from knockdown.fight.log import Log
from knockdown.tables import limits, schema
from knockdown.tables.table import Change, Head

_encode = json.Encoder().encode
_head, _entry, _splices = json.Decoder(Head).decode, json.Decoder(Entry).decode, json.Decoder(list[Splice]).decode
_KINDS = ("corrections", "undone")
_LENGTH = "SELECT TOTAL(LENGTH(CAST({} AS BLOB))) FROM {} WHERE table_id = ? AND {}"


def default_file() -> Path:
    return user_data_path("knockdown", appauthor=False) / "tables.sqlite"


class Listed(Struct):
    """`size` is in bytes, `opened` and `changed` in seconds since 1970, and `fighters` are the first few names."""

    table: str
    ruleset: str
    entries: int
    size: int
    opened: int
    changed: int
    fighters: list[str]


class Write(Struct):
    """One change, and the call that made it. `was` is the table's serial before it, or None for a new table."""

    change: Change
    was: int | None
    call: str | None = None


class MovedError(Exception):
    """The table is not as the writer last saw it: it was deleted, or a write that seemed to fail did not."""


class Store:
    """The file is made by the first write. Several programs may have it open, but only one may `serve` it."""

    def __init__(self, path: Path, serve: bool = False) -> None:
        self.path, self._serve = path, serve
        self._db: sqlite3.Connection | None = None
        self._lock: sqlite3.Connection | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        for connection in filter(None, (self._db, self._lock)):
            connection.close()
        self._db = self._lock = None

    def _connect(self) -> sqlite3.Connection:
        self.path.parent.mkdir(parents=True, exist_ok=True)
        if not self.path.exists():
            os.close(os.open(self.path, os.O_WRONLY | os.O_CREAT, 0o600))  # it holds the GM's secrets
        db = self._db = sqlite3.connect(self.path, isolation_level=None)
        try:
            self._version(db)  # before anything is written to a file that may be another program's
            if self._serve:
                self._take_lock()
            db.execute("PRAGMA journal_mode = WAL")
            db.execute("PRAGMA synchronous = FULL")
            db.execute(f"PRAGMA journal_size_limit = {8 * limits.MIB}")
            db.execute(f"PRAGMA max_page_count = {limits.MAX_STORE_BYTES // _one(db, 'PRAGMA page_size')}")
            if self._version(db) < len(schema.MIGRATIONS):
                db.execute("BEGIN IMMEDIATE")
                for statement in (each for step in schema.MIGRATIONS[self._version(db) :] for each in step):
                    db.execute(statement)
                db.execute(f"PRAGMA user_version = {len(schema.MIGRATIONS)}")
                db.execute("COMMIT")
        except BaseException:
            self.close()
            raise
        return db

    def _version(self, db: sqlite3.Connection) -> int:
        if _one(db, "PRAGMA application_id") != schema.APPLICATION_ID and _one(
            db, "SELECT COUNT(*) FROM sqlite_master"
        ):
            raise KnockdownError(NOT_STORED, "The data file is another program's. Choose another with --data.")
        if (version := _one(db, "PRAGMA user_version")) > len(schema.MIGRATIONS):
            raise KnockdownError(NEWER_MEMORY, "These tables were stored by a newer Knockdown. Update this one.")
        return version

    def _take_lock(self) -> None:
        """An open transaction on an empty file: a lock that works on every system, and ends with its process."""
        self._lock = sqlite3.connect(f"{self.path}-lock", timeout=1, isolation_level=None)
        try:
            self._lock.execute("PRAGMA journal_mode = OFF")
            self._lock.execute("BEGIN EXCLUSIVE")
        except sqlite3.OperationalError:
            problem = "Another Knockdown service is using this data file. Stop it, or give this one its own --data."
            raise KnockdownError(BUSY, problem) from None

    @contextmanager
    def _transaction(self, kind: str = "DEFERRED") -> Iterator[sqlite3.Connection]:
        try:
            db = self._db or self._connect()
            db.execute(f"BEGIN {kind}")
            with db:
                yield db
        except (sqlite3.Error, OSError, DecodeError) as error:
            raise _explained(error) from None

    def _rows(self, query: str, *values: object) -> list[Any]:
        try:
            if not self._db and not self.path.exists():
                return []
        except OSError as error:
            raise _explained(error) from None
        with self._transaction() as db:
            return db.execute(query, values).fetchall()

    def listing(self) -> list[Listed]:
        """The latest first."""
        rows = self._rows("SELECT id, head, entries, size, opened, changed FROM tables ORDER BY changed DESC, id")
        return [
            Listed(table, (head := _head(text)).ruleset, entries, size, opened, changed, list(head.names))
            for table, text, entries, size, opened, changed in rows
        ]

    def ids(self) -> set[str]:
        return {table for (table,) in self._rows("SELECT id FROM tables")}

    def has(self, table: str) -> bool:
        return bool(self._rows("SELECT 1 FROM tables WHERE id = ?", table))

    def has_done(self, table: str, call: str) -> bool:
        return bool(self._rows("SELECT 1 FROM calls WHERE table_id = ? AND call = ?", table, call))

    def entries(self, table: str, first: int, last: int) -> list[Entry]:
        query = "SELECT entry FROM entries WHERE table_id = ? AND number BETWEEN ? AND ? ORDER BY number"
        return [_entry(text) for (text,) in self._rows(query, table, first, last)]

    def read(self, table: str) -> "Stored | None":
        if not self.has(table):
            return None
        with self._transaction() as db:
            head = db.execute("SELECT head FROM tables WHERE id = ?", (table,)).fetchone()
            entries = db.execute("SELECT entry FROM entries WHERE table_id = ? ORDER BY number", (table,))
            splices = db.execute("SELECT kind, splices FROM splices WHERE table_id = ?", (table,))
            return head and Stored(_head(head[0]), [text for (text,) in entries], dict(splices))

    def export(self, table: str) -> bytes:
        """The table's saved fight, which has no keys in it."""
        if not (stored := self.read(table)):
            raise _no_such_table(table)
        return stored.as_file()

    def delete(self, table: str) -> None:
        if not self.has(table):
            raise _no_such_table(table)
        with self._transaction("IMMEDIATE") as db:
            db.execute("DELETE FROM tables WHERE id = ?", (table,))
            for name in ("entries", "splices", "calls"):
                db.execute(f"DELETE FROM {name} WHERE table_id = ?", (table,))

    def write(self, writes: Sequence[Write]) -> None:
        """All or none, with one wait for the disk."""
        with self._transaction("IMMEDIATE") as db:
            for write in writes:
                _write(db, write, int(time.time()))


class Stored(Struct):
    """One table's rows. The log is still text, so that it can be decoded away from the store's thread."""

    head: Head
    entries: list[str]
    splices: dict[str, str]

    def _empty(self) -> Saved:
        return Saved(knockdown="fight", format=schema.SAVED_FORMAT, game=self.head.ruleset, options=self.head.options)

    def as_log(self) -> Log:
        saved = self._empty()
        try:
            saved.entries = [_entry(text) for text in self.entries]
            saved.corrections, saved.undone = (_splices(self.splices.get(kind, "[]")) for kind in _KINDS)
        except DecodeError as error:
            raise _explained(error) from None
        return Log(saved)

    def as_file(self) -> bytes:
        lists = {"entries": f"[{','.join(self.entries)}]", **self.splices}
        return _encode({**to_builtins(self._empty()), **{name: Raw(text) for name, text in lists.items()}})


def _one(db: sqlite3.Connection, query: str, *values: object) -> int:
    return int(db.execute(query, values).fetchone()[0])


def _no_such_table(table: str) -> KnockdownError:
    return invalid("table", f"there is no table {quoted(table)}.", word="unknown_value")


def _explained(error: Exception) -> KnockdownError:
    """Players read these too, so they have no path in them."""
    code = getattr(error, "sqlite_errorcode", 0) & 0xFF
    if code == sqlite3.SQLITE_FULL or getattr(error, "errno", None) == errno.ENOSPC:
        problem = "The disk or the data file is full, so this was not done. All that came before is safe."
        return KnockdownError(NOT_STORED, f"{problem} Free some space or delete old tables.", {"code": "disk_full"})
    if code in (sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_CORRUPT) or isinstance(error, DecodeError):
        return KnockdownError(
            NOT_STORED, "The data file is damaged, or is not Knockdown's. Choose another with --data."
        )
    reason = error.strerror if isinstance(error, OSError) else error
    return KnockdownError(
        NOT_STORED, f"The data file cannot be used ({reason}), so this was not done. Its disk may be full or read-only."
    )


def _write(db: sqlite3.Connection, write: Write, now: int) -> None:
    table = write.change.table
    if write.was is None:
        if _one(db, "SELECT COUNT(*) FROM tables") >= limits.MAX_TABLES:
            problem = f"This service keeps {limits.MAX_TABLES:,} tables at most. Delete one: `knockdown tables delete`."
            raise KnockdownError(OVER_LIMIT, problem)
        db.execute("INSERT INTO tables VALUES (?, 0, 0, 0, ?, ?, '')", (table.id, now, now))
    row = db.execute("SELECT serial, size, entries FROM tables WHERE id = ?", (table.id,)).fetchone()
    if row is None or row[0] != (write.was or 0):
        raise MovedError
    size = row[1] + _write_log(db, write.change, row[2])
    if write.call:
        if not db.execute("INSERT OR IGNORE INTO calls VALUES (?, ?)", (table.id, write.call)).rowcount:
            raise KnockdownError(BUSY, "That call has been carried out already.")
        size += len(write.call)
    if size > limits.MAX_TABLE_BYTES and not write.change.may_overflow:
        raise KnockdownError(
            OVER_LIMIT,
            f"A table holds {limits.MAX_TABLE_BYTES // limits.MIB} MiB, so this was not done. "
            "End the fight, and carry the fighters to a new table.",
        )
    db.execute(
        "UPDATE tables SET serial = ?, size = ?, entries = ?, changed = ?, head = ? WHERE id = ?",
        (table.head.serial, size, table.count, now, _encode(table.head).decode(), table.id),
    )


def _write_log(db: sqlite3.Connection, change: Change, had: int) -> int:
    """Returns by how many bytes it grew."""
    table, at, grown = change.table.id, change.at, 0
    if at is not None and at < had:
        grown -= _one(db, _LENGTH.format("entry", "entries", "number > ?"), table, at)
        db.execute("DELETE FROM entries WHERE table_id = ? AND number > ?", (table, at))
    for number, text in enumerate(map(_encode, change.entries), (at or 0) + 1):
        grown += len(text)
        db.execute("INSERT INTO entries VALUES (?, ?, ?)", (table, number, text.decode()))
    kinds = {kind: getattr(change.whole, kind) for kind in _KINDS} if change.whole else {}
    for kind, splices in ({"undone": []} if change.forgets_undone else kinds).items():
        text = _encode(splices)
        grown += len(text) - _one(db, _LENGTH.format("splices", "splices", "kind = ?"), table, kind)
        db.execute("INSERT OR REPLACE INTO splices VALUES (?, ?, ?)", (table, kind, text.decode()))
    return grown
