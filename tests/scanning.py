"""A scanner that prints whatever the test last gave it."""

import json

from headrace.model.times import DAY
from headrace.model.verdict import Move


class Lint:
    def __init__(self, factory, *keys, **product):
        self.factory, self.path = factory, factory.root / "findings"
        factory.product(**product)
        factory.team(workers=0)
        command = f"echo noise >&2; cat {self.path}"
        factory.configure(scanners={"lint": {"product": "shop", "command": command}})
        self.finds(*keys)

    def finds(self, *keys):
        self.path.write_text("".join(json.dumps({"key": key, "title": f"Fix {key}"}) + "\n" for key in keys))

    def next_day(self, *keys):
        self.finds(*keys)
        self.factory.clock.advance(DAY + 1)
        self.factory.settle()

    def mend(self, number):
        self.factory.context.move(self.factory.item(number), Move("done", "merged-by-hand", by_hand=True))

    @property
    def filed(self):
        return [item.title.removeprefix("Fix ") for item in self.factory.store.items.everything()]

    @property
    def scans(self):
        return len(self.factory.events("spawned"))
