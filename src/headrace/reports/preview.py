"""What a pass would do, worked out by the jobs' own rules on a floor that is never stored."""

from dataclasses import dataclass, replace

from headrace.context import Context, intake
from headrace.context.candidates import offer, planning_floor
from headrace.context.links import ISSUE, is_hosted
from headrace.model.admission import Filing, new_item
from headrace.model.dispatch import Claim, claim_order, dispatch
from headrace.model.floor import Floor, Spend
from headrace.model.gate import not_landable
from headrace.model.item import Item
from headrace.model.order import landing_order
from headrace.model.product import Status
from headrace.model.refill import next_filing, no_refill
from headrace.model.refusal import Refusal
from headrace.model.routing import triage
from headrace.model.run import Run, RunKind
from headrace.model.setbacks import recycle
from headrace.model.transition import advance
from headrace.model.verdict import Move, Verdict
from headrace.model.workflow import APPROVED, CHECKING, FAILED, TRIAGE_REQUEST

UNFILED = 10**15  # numbers for items that do not exist, past any that does


@dataclass(frozen=True)
class Step:
    action: str  # file, skip, move, start, check, land or wait
    subject: str
    code: str
    detail: str


class Preview:
    def __init__(self, context: Context) -> None:
        self.context = context
        self.floor: Floor = planning_floor(context)
        self.steps: list[Step] = []

    def run(self) -> list[Step]:
        for item in self.floor.items_in(FAILED):
            self._apply(item.id, recycle(item, self.floor))
        self._poll()
        for item in self.floor.items_in(TRIAGE_REQUEST):
            self._apply(item.id, triage(item, self.floor))
        self._plan()
        for item in claim_order(self.floor):
            verdict = dispatch(item, self.floor)
            if isinstance(verdict, Claim):
                self._start(item.id, verdict)
            else:
                self._apply(item.id, verdict)
        self.steps += [Step("check", item.subject, "checks", item.title) for item in self.floor.items_in(CHECKING)]
        for item in landing_order(self.floor.items):
            if item.state == APPROVED and (stop := not_landable(item, self.floor)):
                self._apply(item.id, stop)
            elif item.state == APPROVED:
                self.steps.append(Step("land", item.subject, "approved", item.title))
        return self.steps

    def _poll(self) -> None:
        context, label = self.context, self.context.config.intake.label
        found: list[intake.Candidate] = []
        for product in context.config.products:
            try:
                tracker = context.forge(product).tracker if is_hosted(context, product) else None
                if tracker and tracker.facts().archived:
                    self.steps.append(Step("skip", product, Status.ARCHIVED.code, "its repository is archived"))
                elif tracker:
                    found += intake.candidates(context, product, tracker.labelled(label))
                    self._left_over(product, tracker.state_labels(label))
            except Refusal as refusal:
                self.steps.append(Step("wait", product, refusal.code, refusal.message))
        for each in intake.queue(context, found):
            if isinstance(each.verdict, Filing):
                self._file(each.verdict)
                self.steps.append(Step("file", each.subject, "filed", each.verdict.title))
            else:
                self.steps.append(Step("skip", each.subject, each.verdict.code, each.verdict.detail))

    def _left_over(self, product: str, labels: dict[str, list[int]]) -> None:
        """State labels that no item of this factory accounts for."""
        for name, numbers in labels.items():
            for number in numbers:
                if self.context.store.items.latest(product, f"{ISSUE}{number}") is None:
                    detail = f"an earlier tool left the label {name}. It is ignored, and replaced if the issue is filed"
                    self.steps.append(Step("skip", f"{product}/#{number}", "left-over-label", detail))

    def _file(self, filing: Filing) -> Item:
        item = replace(new_item(filing, 1, self.context.config, self.floor.now), id=UNFILED + len(self.steps))
        self.floor = self.floor.with_item(item)
        return item

    def _plan(self) -> None:
        candidates: dict[str, list[Filing]] = {}
        for product in self.context.config.products:
            try:
                offered = offer(self.context, product)
            except Refusal as refusal:
                self.steps.append(Step("wait", product, refusal.code, refusal.message))
                continue
            filed = {item.key for item in self.floor.unfinished if item.product == product}
            candidates[product] = [filing for filing in offered.filings if filing.key not in filed]
            self.steps += [Step("skip", product, "roadmap-note", note) for note in offered.plan.roadmap.notes]
            skips = [
                (milestone, wait) for milestone, wait in offered.waits if wait.command and wait.code != "already-filed"
            ]
            self.steps += [Step("skip", offered.plan.subject(each), wait.code, wait.detail) for each, wait in skips]
        while filing := next_filing(candidates, self.floor):
            candidates[filing.product].pop(0)
            item = self._file(filing)
            self.floor = replace(self.floor, last_filed={**self.floor.last_filed, item.product: item.id})
            self.steps.append(Step("file", self._name(item.id), "filed", f"for team {item.team}"))
        for product, filings in candidates.items():
            if filings and (wait := no_refill(product, self.floor)):
                self.steps.append(
                    Step("wait", product, wait.code, f"{len(filings)} more could be filed, but {wait.detail}")
                )

    def _start(self, number: int, claim: Claim) -> None:
        floor, item = self.floor, self.floor.items[number]
        run = Run("", "", RunKind.AGENT, item.product, "", floor.now, number, claim.team.name)
        self.floor = replace(floor, runs=(*floor.runs, run), spend=Spend(floor.spend.runs + 1, floor.spend.cost))
        agent = " ".join(filter(None, [claim.team.agent, claim.model]))
        self.steps.append(Step("start", self._name(number), item.stage, f"team {claim.team.name} ({agent})"))

    def _apply(self, number: int, verdict: Verdict) -> None:
        floor, item = self.floor, self.floor.items[number]
        if isinstance(verdict, Move):
            self.floor = floor.with_item(
                advance(item, verdict, floor.status(item.product), floor.config.workflow, floor.now)
            )
        self.steps.append(
            Step("move" if isinstance(verdict, Move) else "wait", self._name(number), verdict.code, verdict.detail)
        )

    def _name(self, number: int) -> str:
        item = self.floor.items[number]
        return item.subject if number < UNFILED else f'{item.product}/"{item.title}"'
