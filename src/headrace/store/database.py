"""What the store needs of a database. Queries are plain SQL with `:named` parameters."""

import threading
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

Row = Mapping[str, Any]


class _Open(threading.local):
    topics: set[str] | None = None  # None outside a transaction


class Database(ABC):
    """One connection for each thread. A transaction is the only writer while it lasts, so keep it short."""

    serial_key: str

    def __init__(self, on_commit: Callable[[Collection[str]], None]) -> None:
        self.on_commit = on_commit
        self._open = _Open()

    @abstractmethod
    def rows(self, sql: str, /, **params: object) -> Sequence[Row]: ...

    @abstractmethod
    def execute(self, sql: str, /, **params: object) -> int:
        """Gives the number of rows changed."""

    @abstractmethod
    def has_table(self, name: str) -> bool: ...

    @abstractmethod
    def before_migrating(self, version: int) -> None:
        """Keep a copy of a store that is about to leave format `version`."""

    @abstractmethod
    def close(self) -> None:
        """Close this thread's connection."""

    @abstractmethod
    def _begin(self) -> None: ...

    @abstractmethod
    def _commit(self, topics: Collection[str]) -> None: ...

    @abstractmethod
    def _rollback(self) -> None: ...

    def value(self, sql: str, /, **params: object) -> Any:
        """The column named `value` in the first row, if there is one."""
        rows = self.rows(sql, **params)
        return rows[0]["value"] if rows else None

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """An inner transaction joins the outer one."""
        if self._open.topics is not None:
            yield
            return
        self._begin()
        topics = self._open.topics = set()
        try:
            yield
            self._commit(topics)
        except BaseException:
            self._rollback()
            raise
        finally:
            self._open.topics = None
        if topics:
            self.on_commit(topics)

    def announce(self, *topics: str) -> None:
        """Wake the jobs that these topics concern, once the transaction has committed."""
        if self._open.topics is None:
            with self.transaction():
                self.announce(*topics)
        else:
            self._open.topics.update(topics)
