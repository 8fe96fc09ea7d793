"""What waits at the gate, in landing order."""

from headrace.context import Context
from headrace.model.item import Item
from headrace.model.order import landing_order
from headrace.model.refusal import Refusal
from headrace.model.workflow import APPROVED, DONE, GATE


def at_the_gate(context: Context) -> list[Item]:
    return [item for item in landing_order(context.store.floor().items) if item.state in (GATE, APPROVED)]


def diff(context: Context, item: Item) -> str:
    if item.head is None:
        raise Refusal("no-change", f"Item {item.id} is {item.state}, and has no commits yet.")
    trial = context.store.trials.find(item.trial)
    # Once it has landed, the present base holds it too, and would show no difference.
    base = trial.base if trial and item.state == DONE else context.known_base(item.product).commit
    return context.repository(item.product).diff(base, item.head)
