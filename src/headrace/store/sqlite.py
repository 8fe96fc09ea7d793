"""The embedded store: one SQLite file in WAL mode."""

import sqlite3
import threading
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path

from headrace.model.refusal import Refusal, Unreachable
from headrace.store.database import BUSY_SECONDS, Database, Row, broken_rule, busy, cells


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
        cursor = self._run(sql, params)
        names = [column[0] for column in cursor.description or ()]
        return [dict(zip(names, row, strict=True)) for row in cursor.fetchall()]

    def execute(self, sql: str, /, **params: object) -> int:
        with self.transaction():
            return self._run(sql, params).rowcount

    def has_table(self, name: str) -> bool:
        return bool(self.rows("SELECT 1 FROM sqlite_master WHERE name = :name", name=name))

    def before_migrating(self, version: int) -> None:
        with closing(sqlite3.connect(f"{self.path}.format-{version}")) as copy, self.snapshot():
            # Another process may have migrated meanwhile, and its copy must not give way to a later format.
            if self.value("SELECT max(number) AS value FROM migrations") == version:
                self._connection().backup(copy)

    def number_past(self, table: str) -> None:
        """AUTOINCREMENT has seen to it."""

    def intact(self) -> bool:
        return bool(self.value("SELECT quick_check = 'ok' AS value FROM pragma_quick_check"))

    def tables(self) -> dict[str, list[str]]:
        """Their columns, in the order in which the tables were made, so each comes after those that it refers to."""
        sql = "SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT LIKE 'sqlite%' ORDER BY rowid"
        columns = "SELECT name FROM pragma_table_info(:table)"
        return {
            table["name"]: [column["name"] for column in self.rows(columns, table=table["name"])]
            for table in self.rows(sql)
        }

    @contextmanager
    def snapshot(self) -> Iterator[None]:
        self._run("BEGIN", {})
        try:
            yield
        finally:
            self._connection().rollback()

    def close(self) -> None:
        if self._thread.connection is not None:
            self._thread.connection.close()
            self._thread.connection = None

    def _begin(self) -> None:
        if not self._writer.acquire(timeout=2 * self.patience):
            raise busy()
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
            return self._connection().execute(sql, cells(params))
        except sqlite3.IntegrityError as error:
            raise broken_rule(error) from error
        except sqlite3.DatabaseError as error:
            name = getattr(error, "sqlite_errorname", "")
            if name.startswith("SQLITE_BUSY"):
                raise busy() from error
            if name.startswith(("SQLITE_FULL", "SQLITE_IOERR", "SQLITE_CANTOPEN", "SQLITE_READONLY")):
                mend = "Check its folder's free space and permissions."
                message = f"The store {self.path} cannot be written: {error}. {mend}"
                raise Unreachable(message, "store-unwritable") from error
            if name.startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB")):
                mend = "Move it aside, and restore a backup."
                raise Refusal("store-damaged", f"The store {self.path} is damaged: {error}. {mend}") from error
            raise

    def _connection(self) -> sqlite3.Connection:
        if self._thread.connection is None:
            connection = sqlite3.connect(self.path, timeout=self.patience, isolation_level=None)
            for pragma in ("journal_mode = WAL", "synchronous = FULL", "foreign_keys = ON"):
                connection.execute(f"PRAGMA {pragma}")
            self._thread.connection = connection
        return self._thread.connection
