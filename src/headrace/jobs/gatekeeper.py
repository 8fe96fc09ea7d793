from headrace.context import Context
from headrace.jobs.job import Job, Pass
from headrace.jobs.pushes import new_commits
from headrace.model.gate import awaiting_word
from headrace.model.records import Role, Topic
from headrace.model.routing import orphaned
from headrace.model.workflow import GATE


class Gatekeeper(Job):
    """Holds green changes for a person's word, and sends one back to the checks when its branch moves."""

    name = "gatekeeper"
    role = Role.CONSUMER
    consumes = (GATE,)
    wakes_on = (Topic.BASE,)

    def run_once(self, context: Context) -> Pass:
        tally = Pass()
        floor = context.store.floor()
        for item in floor.items_in(GATE):
            with tally.minding(item.subject):
                wait = orphaned(item, context.config)
                if wait is None:
                    context.base(item.product)
                tally.apply(context, item, wait or new_commits(context, item, floor) or awaiting_word(item))
        return tally
