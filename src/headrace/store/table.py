"""Frozen dataclasses to rows and back. A field and its column have the same name."""

import json
from collections.abc import Callable
from dataclasses import fields
from enum import Enum
from types import UnionType
from typing import TYPE_CHECKING, Any, Generic, TypeVar, get_args, get_origin

from headrace.store.database import Database, Row

if TYPE_CHECKING:
    from _typeshed import DataclassInstance

T = TypeVar("T", bound="DataclassInstance")


class Table(Generic[T]):
    def __init__(self, database: Database, name: str, kind: type[T]) -> None:
        self.database = database
        self.name = name
        self.kind = kind
        self._names = [field.name for field in fields(kind)]
        self._columns = ", ".join(f'{name}."{column}"' for column in self._names)
        self._readers = [(field.name, read) for field in fields(kind) if (read := _reader(field.type))]

    def select(self, clause: str = "", /, **params: object) -> list[T]:
        rows = self.database.rows(f"SELECT {self._columns} FROM {self.name} {clause}", **params)
        return [self._record(row) for row in rows]

    def first(self, clause: str, /, **params: object) -> T | None:
        return next(iter(self.select(f"{clause} LIMIT 1", **params)), None)

    def insert(self, record: T, /, **more: object) -> int:
        """Gives the new id where the store chooses it, which a record asks for with an id of 0."""
        values = self._values(record) | more
        numbered = values.get("id") == 0
        if numbered:
            del values["id"]
        columns, slots = ", ".join(f'"{name}"' for name in values), ", ".join(f":{name}" for name in values)
        sql = f"INSERT INTO {self.name} ({columns}) VALUES ({slots})"
        with self.database.transaction():
            if numbered:
                return int(self.database.value(f"{sql} RETURNING id AS value", **values))
            self.database.execute(sql, **values)
        return 0

    def update(self, before: T, after: T, fence: str, /, **params: object) -> bool:
        """Write the fields that differ, if the row still passes `fence`."""
        changed = [name for name in self._names if getattr(before, name) != getattr(after, name)]
        if not changed:
            return True
        assignments = ", ".join(f'"{name}" = :new_{name}' for name in changed)
        values = {f"new_{name}": _cell(getattr(after, name)) for name in changed}
        return self.database.execute(f"UPDATE {self.name} SET {assignments} WHERE {fence}", **values, **params) > 0

    def _values(self, record: T) -> dict[str, object]:
        return {name: _cell(getattr(record, name)) for name in self._names}

    def _record(self, row: Row) -> T:
        record = object.__new__(self.kind)  # a frozen dataclass's own __init__ costs a call for each field
        values = vars(record)
        values.update(row)
        for name, read in self._readers:
            values[name] = read(values[name])
        return record


def _cell(value: object) -> object:
    return json.dumps(value) if isinstance(value, tuple) else value


def _reader(annotation: Any) -> Callable[[Any], Any] | None:
    """How to read a cell as `annotation`. None where the driver's own value will do."""
    if get_origin(annotation) is tuple:
        member = get_args(annotation)[0]
        return lambda cell: () if cell == "[]" else tuple(map(member, json.loads(cell)))
    if get_origin(annotation) is UnionType:
        read = _reader(get_args(annotation)[0])
        return (lambda cell: None if cell is None else read(cell)) if read else None
    return annotation if annotation is bool or issubclass(annotation, Enum) else None
