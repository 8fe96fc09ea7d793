"""Reasons are data: why each job declined each subject, and since when."""

from collections.abc import Mapping

from headrace.model.admission import storable
from headrace.model.records import Entry, Reason, Topic
from headrace.model.verdict import Wait
from headrace.store.database import Database
from headrace.store.journal import Journal
from headrace.store.table import Table


class Reasons:
    def __init__(self, database: Database, journal: Journal) -> None:
        self.database = database
        self.journal = journal
        self.table = Table(database, "reasons", Reason)

    def all(self) -> list[Reason]:
        return self.table.select("ORDER BY since, subject")

    def about(self, subject: str) -> list[Reason]:
        return self.table.select("WHERE subject = :subject ORDER BY since", subject=subject)

    def replace(self, job: str, waits: Mapping[str, Wait]) -> None:
        """Make `waits` all that `job` waits for. The journal gets a line only where a code has changed."""
        known = {reason.subject: reason for reason in self.table.select("WHERE job = :job", job=job)}
        waits = {storable(subject): wait for subject, wait in waits.items()}
        changed = {
            subject: wait for subject, wait in waits.items() if subject not in known or known[subject].wait != wait
        }
        gone = known.keys() - waits.keys()
        if not changed and not gone:
            return
        with self.database.transaction():
            for subject in gone | (changed.keys() & known.keys()):
                self.database.execute(
                    "DELETE FROM reasons WHERE job = :job AND subject = :subject", job=job, subject=subject
                )
            for subject, wait in changed.items():
                self._add(job, subject, wait, known.get(subject))
            self.database.announce(Topic.REASONS)

    def settle(self, subject: str) -> None:
        """A person has dealt with it, which should show before any job has run again."""
        self.database.execute("DELETE FROM reasons WHERE subject = :subject", subject=subject)

    def _add(self, job: str, subject: str, wait: Wait, before: Reason | None) -> None:
        since = self.journal.clock.now()
        if before is not None and before.code == wait.code:
            since = before.since
        elif not wait.logged:
            item = int(subject) if subject.isdecimal() else None
            self.journal.add(Entry(since, "waiting", subject, wait.code, job, wait.detail, item=item))
        self.table.insert(Reason(job, subject, wait.code, wait.detail, wait.command, wait.kind, since))
