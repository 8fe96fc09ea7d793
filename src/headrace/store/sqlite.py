"""The embedded store: one SQLite file in WAL mode."""

import sqlite3
import threading
from collections.abc import Callable, Collection, Sequence
from contextlib import closing
from pathlib import Path
from typing import cast

from headrace.model.refusal import Refusal, Unreachable
from headrace.store.database import Database, Row

BUSY_SECONDS = 5.0


class _Thread(threading.local):
    connection: sqlite3.Connection | None = None


class Sqlite(Database):
    serial_key = "INTEGER PRIMARY KEY AUTOINCREMENT"

    def __init__(
        self, path: Path, on_commit: Callable[[Collection[str]], None], *, patience: float = BUSY_SECONDS
    ) -> None:
        super().__init__(on_commit)
        self.path = path
        self.patience = patience
        self._thread = _Thread()
        # SQLite makes a waiting writer sleep and try again. Among our own threads, a lock hands over at once.
        self._writer = threading.Lock()

    def rows(self, sql: str, /, **params: object) -> Sequence[Row]:
        return cast("list[Row]", self._run(sql, params).fetchall())

    def execute(self, sql: str, /, **params: object) -> int:
        with self.transaction():
            return self._run(sql, params).rowcount

    def has_table(self, name: str) -> bool:
        return bool(self.rows("SELECT 1 FROM sqlite_master WHERE name = :name", name=name))

    def before_migrating(self, version: int) -> None:
        with closing(sqlite3.connect(f"{self.path}.format-{version}")) as copy:
            self._connection().backup(copy)

    def close(self) -> None:
        if self._thread.connection is not None:
            self._thread.connection.close()
            self._thread.connection = None

    def _begin(self) -> None:
        if not self._writer.acquire(timeout=2 * self.patience):
            raise self._busy()
        try:
            self._run("BEGIN IMMEDIATE", {})
        except BaseException:
            self._writer.release()
            raise

    def _commit(self, topics: Collection[str]) -> None:
        self._run("COMMIT", {})
        self._writer.release()

    def _rollback(self) -> None:
        try:
            self._connection().rollback()
        finally:
            self._writer.release()

    def _run(self, sql: str, params: dict[str, object]) -> sqlite3.Cursor:
        try:
            return self._connection().execute(sql, params)
        except sqlite3.IntegrityError as error:
            raise Refusal("store-refused", f"The store refused a write that breaks its rules: {error}") from error
        except sqlite3.DatabaseError as error:
            name = getattr(error, "sqlite_errorname", "")
            if name.startswith("SQLITE_BUSY"):
                raise self._busy() from error
            if name.startswith(("SQLITE_FULL", "SQLITE_IOERR", "SQLITE_CANTOPEN", "SQLITE_READONLY")):
                mend = "Check its folder's free space and permissions."
                raise Unreachable(f"The store {self.path} cannot be written: {error}. {mend}") from error
            if name.startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB")):
                mend = "Move it aside, and restore a backup."
                raise Refusal("store-damaged", f"The store {self.path} is damaged: {error}. {mend}") from error
            raise

    def _busy(self) -> Unreachable:
        return Unreachable("The store is busy: another connection holds its lock. Try again.", "store-busy")

    def _connection(self) -> sqlite3.Connection:
        if self._thread.connection is None:
            connection = sqlite3.connect(self.path, timeout=self.patience, isolation_level=None)
            connection.row_factory = sqlite3.Row
            for pragma in ("journal_mode = WAL", "synchronous = FULL", "foreign_keys = ON"):
                connection.execute(f"PRAGMA {pragma}")
            self._thread.connection = connection
        return self._thread.connection
