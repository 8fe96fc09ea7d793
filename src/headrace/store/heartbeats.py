"""Each job's last pass, and the time by which the next is due."""

from collections.abc import Collection

from headrace.model.records import Heartbeat
from headrace.store.database import Database
from headrace.store.table import Table

RUNNING = "running"  # a memo for each node, so that a daemon that died can be told from one that was stopped


class Heartbeats:
    def __init__(self, database: Database) -> None:
        self.database = database
        self.table = Table(database, "heartbeats", Heartbeat)

    def all(self) -> list[Heartbeat]:
        return self.table.select("ORDER BY node, job")

    def beat(self, heartbeat: Heartbeat) -> None:
        with self.database.transaction():
            self._forget(heartbeat.node, heartbeat.job)
            self.table.insert(heartbeat)

    def keep_only(self, node: str, jobs: Collection[str]) -> None:
        """A job that has left the config is not overdue, and its reasons no longer hold."""
        with self.database.transaction():
            for heartbeat in self.table.select("WHERE node = :node", node=node):
                if heartbeat.job not in jobs:
                    self._forget(node, heartbeat.job)
                    self.database.execute("DELETE FROM reasons WHERE job = :job", job=heartbeat.job)

    def _forget(self, node: str, job: str) -> None:
        self.database.execute("DELETE FROM heartbeats WHERE node = :node AND job = :job", node=node, job=job)
