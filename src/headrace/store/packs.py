"""The evidence for each apply pack, kept as a memo."""

from dataclasses import asdict

from headrace.model.item import Item
from headrace.model.pack import Evidence, Exhibit
from headrace.store.memos import Memos

TOPIC = "pack"


def keep_evidence(memos: Memos, item: Item, evidence: Evidence) -> None:
    memos.put(TOPIC, item.subject, asdict(evidence))


def evidence_for(memos: Memos, item: Item) -> Evidence | None:
    """None unless it is of the item's present head."""
    kept = memos.get(TOPIC, item.subject)
    if kept is None or kept["head"] != item.head:
        return None
    return Evidence(kept["head"], kept["base"], tuple(Exhibit(**exhibit) for exhibit in kept["exhibits"]))
