"""Whether the daemon and its jobs are alive."""

from headrace.context import Context
from headrace.model.records import Heartbeat
from headrace.model.times import rfc3339
from headrace.model.verdict import Kind, Wait, command
from headrace.store.heartbeats import RUNNING


def job_faults(context: Context, heartbeats: list[Heartbeat]) -> list[tuple[str, Wait]]:
    """A dead daemon is one fault, not one for each of its jobs."""
    now, node = context.clock.now(), context.world.node
    late = [beat for beat in heartbeats if now > beat.due_by]
    if not context.world.daemon_runs():
        if context.store.memos.get(RUNNING, node) is not None:
            return [("daemon", Wait("daemon-down", "the daemon has died", command("up"), Kind.FAULT))]
        if late and all(beat.node == node for beat in late):
            return [("daemon", Wait("daemon-down", "the daemon is not running", command("up"), Kind.FAULT))]
    faults = [
        (beat.job, Wait("job-overdue", f"its pass was due by {rfc3339(beat.due_by)}", command("status"), Kind.OVERDUE))
        for beat in late
    ]
    return faults + [
        (beat.job, Wait("job-error", beat.error, command("status"), Kind.FAULT)) for beat in heartbeats if beat.error
    ]
