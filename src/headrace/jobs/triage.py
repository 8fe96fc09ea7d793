from headrace.context import Context
from headrace.jobs.job import Job, Pass
from headrace.model.records import Role, Topic
from headrace.model.routing import triage
from headrace.model.verdict import Move
from headrace.model.workflow import TRIAGE_REQUEST


class Triage(Job):
    """Routes whatever has no route, and takes in items whose state has left the config."""

    name = "triage"
    role = Role.CONSUMER
    consumes = (TRIAGE_REQUEST,)
    wakes_on = (Topic.CONTROL,)

    def run_once(self, context: Context) -> Pass:
        tally = Pass()
        floor = context.store.floor()
        for item in floor.unfinished:
            with tally.minding(item.subject):
                if context.config.workflow.find(item.state) is None:
                    gone = Move(TRIAGE_REQUEST, "unroutable", f"the workflow no longer has {item.state}")
                    tally.apply(context, item, gone)
                elif item.state == TRIAGE_REQUEST:
                    # Each choice adds to a team's load, which the next must see.
                    floor = floor.with_item(tally.apply(context, item, triage(item, floor)))
        return tally
