"""Every job that a factory runs."""

from headrace.context import Context
from headrace.jobs.checker import Checker
from headrace.jobs.claim_loop import ClaimLoop
from headrace.jobs.courier import Courier
from headrace.jobs.gatekeeper import Gatekeeper
from headrace.jobs.job import Job
from headrace.jobs.keeper import Keeper
from headrace.jobs.lookout import Lookout
from headrace.jobs.merger import Merger
from headrace.jobs.planner import Planner
from headrace.jobs.recycler import Recycler
from headrace.jobs.ticker import Ticker
from headrace.jobs.triage import Triage
from headrace.jobs.unblocker import Unblocker


def roster(context: Context) -> list[Job]:
    """In the order in which work flows."""
    return [
        Lookout(),
        Planner(),
        Triage(),
        ClaimLoop(),
        Keeper(since=context.clock.now()),
        Checker(),
        Gatekeeper(),
        Merger(),
        Ticker(),
        Recycler(),
        Unblocker(),
        Courier(),
    ]
