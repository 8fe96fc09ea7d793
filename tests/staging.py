"""Items put straight into a state, for tests of what a person can do there. No agent runs."""

from headrace.model.verdict import Move, amend


def staged(factory, state, title="Add a thing", **changes):
    number = factory.add(title, "--assign", "dev")
    if state == "picked-up":
        changes["run"] = f"run-{number}"
    factory.context.move(factory.item(number), Move(state, "staged", changes=changes, by_hand=True))
    return number


def at_gate(factory, files, title="Add a thing", **changes):
    """A change at the gate, with one real commit that writes these files."""
    context = factory.context
    base = context.base("shop").commit
    head = context.repository("shop").commit(base, [base], {name: text.encode() for name, text in files.items()}, title)
    number = staged(factory, "gate", title, head=head, **changes)
    context.repository("shop").keep(factory.item(number).branch, head)
    return number


def landing(factory):
    """A change that is past the point of no return."""
    number = at_gate(factory, {"landing.txt": "x\n"})
    factory("approve", number)
    factory.context.move(factory.item(number), amend({"landing": True}))
    return number
