"""Work that an agent says should follow its own: the rest of a big milestone, and follow-ups."""

from headrace.context import Context
from headrace.model.admission import Filing, one_line
from headrace.model.item import Changes, Item, Source
from headrace.model.records import Ask
from headrace.model.report import Report
from headrace.model.verdict import Kind, Wait
from headrace.roadmap import is_gated

MAX_PARTS = 5
MAX_FOLLOW_UPS = 10


def file_sequels(context: Context, item: Item, report: Report) -> Changes:
    for title in report.follow_ups[:MAX_FOLLOW_UPS]:
        _propose(context, item, one_line(title), "follow-up", f"item {item.id} proposes: {one_line(title)}")
    if not report.remaining.strip():
        return {}
    title = item.title.removesuffix(f" (part {item.part})")
    rest = Filing(
        item.product,
        one_line(f"{title} (part {item.part + 1})"),
        Source.AGENT,
        "agent",
        f"rest:{item.id}",
        f"{item.body}\n\nItem {item.id} did part of this, and left the following.\n\n{report.remaining}".strip(),
        gated_by=is_gated(one_line(report.remaining), context.product(item.product).gated),
        assignees=item.assignees,
        after=(item.id,),
        milestone=item.milestone,
        part=item.part + 1,
    )
    filed = context.store.admit(rest, context.actor) if rest.part <= MAX_PARTS else None
    if filed is None or (isinstance(filed, Wait) and filed.code != "already-filed"):
        why = filed.detail if filed else f"it has been split {MAX_PARTS} times"
        _propose(context, item, rest.title, "remaining", f"item {item.id} left work, and {why}: {report.remaining}")
    return {"partial": True}


def _propose(context: Context, item: Item, title: str, code: str, detail: str) -> None:
    key = f"{code}:{item.product}:{title.casefold()}"
    ask = Ask(key, Kind.PROPOSAL, item.subject, code, detail, context.clock.now(), None, item.product, item.id, title)
    context.store.asks.put(ask, context.actor)
