"""Which milestone a dry team gets next."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from headrace.model.admission import Filing, too_deep
from headrace.model.capacity import team_stop
from headrace.model.dispatch import dry_teams
from headrace.model.floor import Floor
from headrace.model.verdict import Kind, Wait
from headrace.model.workflow import APPROVED, CHECKING, PICKED_UP, READY, TRIAGE_REQUEST


def next_filing(candidates: Mapping[str, Sequence[Filing]], floor: Floor) -> Filing | None:
    """The first candidate of the product that has had least of late, assigned to a dry team."""
    offering = [product for product, filings in candidates.items() if filings]
    for product in sorted(offering, key=lambda product: _share(product, floor)):
        if no_refill(product, floor) is None:
            team = dry_teams(floor.config.products[product], floor)[0]
            return replace(candidates[product][0], assignees=(team.name,))
    return None


def no_refill(product: str, floor: Floor) -> Wait | None:
    """Why a product's next milestone stays in its roadmap."""
    if wait := floor.paused(product=product) or backlog_deep(product, floor):
        return wait
    if dry_teams(floor.config.products[product], floor):
        return None
    stops = [team_stop(team, floor) for team in floor.config.teams_for(product, floor.config.first_stage(product))]
    if stops[0] and all(stops):
        return replace(stops[0], kind=None)
    if floor.occupancy.get(product):
        return Wait("occupied", f"sessions that headrace did not start take the last slots of {product}")
    return Wait("no-free-worker", "no team has run dry")


def backlog_deep(product: str, floor: Floor) -> Wait | None:
    """A full backlog goes to the inbox once nothing in it moves without a person."""
    depth = floor.depth(product)
    wait = too_deep(product, depth, floor.config)
    if wait is None:
        return None
    own = depth.product >= floor.config.products[product].backlog
    moving = [item for item in floor.items_in(TRIAGE_REQUEST, READY, PICKED_UP, CHECKING, APPROVED) if not item.holds]
    drains_itself = any(item.product == product or not own for item in moving)
    return wait if drains_itself else replace(wait, kind=Kind.DECISION)


def _share(product: str, floor: Floor) -> tuple[int, int]:
    building = sum(item.product == product for item in floor.items_in(READY, PICKED_UP))
    return building, floor.last_filed.get(product, 0)
