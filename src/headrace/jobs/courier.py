from collections.abc import Callable

from headrace.context import Context
from headrace.jobs.branch_push import push_branch
from headrace.jobs.job import Job, Pass
from headrace.model.effects import PUSH
from headrace.model.records import Effect, Role, Topic
from headrace.model.refusal import Refusal
from headrace.model.verdict import Kind, Wait

# Each is safe to run twice, since a crash can come between an effect and its record.
DELIVERIES: dict[str, Callable[[Context, Effect], None]] = {PUSH: push_branch}
KEEPS_FAILING = 5


class Courier(Job):
    """Empties the outbox: each effect at least once, in order for its subject, with backoff."""

    name = "courier"
    role = Role.CONSUMER
    wakes_on = (Topic.OUTBOX,)

    def run_once(self, context: Context) -> Pass:
        tally, outbox = Pass(), context.store.outbox
        for effect in outbox.due():
            try:
                DELIVERIES[effect.kind](context, effect)
            except Exception as error:  # whatever it is, it must back off and be heard of, not spin
                words = error.message if isinstance(error, Refusal) else f"{type(error).__name__}: {error}"
                outbox.failed(effect, words, getattr(error, "retry_at", None))
            else:
                outbox.delivered(effect)
                tally.count(effect.kind)
        for effect in outbox.failing():
            kind = Kind.FAULT if effect.attempts >= KEEPS_FAILING else None
            tally.wait(
                effect.subject, Wait("effect-failing", f"{effect.kind} keeps failing: {effect.error}", kind=kind)
            )
        if (due := outbox.next_due()) is not None:
            tally.again(max(0, due - context.clock.now()))
        return tally
