"""The effect that puts an item's branch in its repository. It only ever adds to what is there."""

import json

from headrace.context import Context
from headrace.git.port import Push
from headrace.model.effects import pushable
from headrace.model.records import Effect
from headrace.model.refusal import Refusal
from headrace.model.verdict import amend
from headrace.model.workflow import DONE


def push_branch(context: Context, effect: Effect) -> None:
    item = context.store.items.get(int(effect.subject))
    if item.product not in context.config.products:
        return
    if effect.payload:
        _push(context, item.id, item.product, *json.loads(effect.payload))
        return
    if item.head is None or not pushable(item) or item.state == DONE:
        return
    if _push(context, item.id, item.product, item.branch, item.head):
        with context.store.transaction():
            present = context.store.items.get(item.id)
            if present.branch == item.branch:
                context.move(present, amend({"pushed": item.head}))


def _push(context: Context, item: int, product: str, branch: str, commit: str) -> bool:
    """False where a person's commits are there. They are merged in first, which sends a new push."""
    repository = context.repository(product)
    theirs = repository.upstream(branch)
    if theirs and not (repository.contains(commit, theirs) or context.store.trials.made(item, theirs)):
        return False
    pushed = repository.push(branch, commit, theirs)
    if pushed.outcome is Push.MOVED:
        context.base(product, within=0)
        if repository.upstream(branch) != theirs:
            return _push(context, item, product, branch, commit)
    if pushed.outcome is not Push.DONE:
        raise Refusal("push-refused", f"{branch} was not pushed: {pushed.detail or pushed.outcome}")
    return True
