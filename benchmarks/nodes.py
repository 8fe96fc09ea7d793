"""Three daemons and a PostgreSQL finish N items while a node and the database get `kill -9`.

From the root of a checkout: python -m benchmarks.nodes --items 500
"""

import argparse
import json
import signal
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable
from contextlib import ExitStack, closing, suppress
from dataclasses import asdict, dataclass
from pathlib import Path
from subprocess import Popen
from unittest.mock import patch

from headrace.model.admission import Filing
from headrace.model.item import Source
from headrace.model.refusal import Unreachable
from tests.factory import Factory, git
from tests.postgres import Cluster

NAMES = ("one", "two", "three")
QUEUED = 9  # a person keeps this many items open, so that agents are at work when each fault comes
STALLED = 180.0  # seconds without progress before it gives up, and counts what is left as lost


@dataclass(frozen=True)
class Count:
    items: int
    seconds: float
    nodes_that_built: int
    runs_written_off: int
    late_results_refused: int
    lost: int
    doubled_results: int
    doubled_merges: int
    unapproved_merges: int

    @property
    def broken(self) -> int:
        return self.lost + self.doubled_results + self.doubled_merges + self.unapproved_merges


class Fleet:
    def __init__(self, root: Path, cluster: Cluster, lease: int, stack: ExitStack) -> None:
        self.cluster, self.stack, self.root = cluster, stack, root
        stack.enter_context(patch.dict("os.environ", STORE_PASSWORD=cluster.password))
        self.nodes: dict[str, Factory] = {}
        for name in ("person", *NAMES):
            (root / name / "state").mkdir(parents=True)
            (root / name / "state/node").write_text(name)
            self.nodes[name] = stack.enter_context(closing(Factory(root / name)))
        self.person = self.nodes["person"]
        self.repo = self.person.product(checks=["ls item-*.txt"], roadmap=None)
        self.stall = root / "stall"  # while it exists, agents wait
        script = f'echo "$HEADRACE_RUN" >> "item-$HEADRACE_ITEM.txt"; while [ -e "{self.stall}" ]; do sleep 0.2; done'
        self.person.team(script=script, workers=6)
        store = cluster.url(cluster.new_schema()).replace(cluster.password, "${STORE_PASSWORD}")
        self.person.configure(store=store, limits={"lease": f"{lease}s"})
        for name in NAMES:
            self.nodes[name].configure(**self.person.settings)
        self.store = self.person.store
        self.approved: dict[int, set[str]] = {}
        self.daemons: dict[str, Popen[bytes]] = {}

    def start(self, name: str) -> None:
        command = [sys.executable, "-m", "headrace", "--config", str(self.nodes[name].path), "up", "--no-board"]
        with (self.root / f"{name}.log").open("a") as log:
            daemon = self.daemons[name] = Popen(command, stdout=log, stderr=log)
        self.stack.callback(lambda: (daemon.kill(), daemon.wait()))

    def file(self, key: str) -> None:
        self.store.admit(Filing("shop", key, Source.PERSON, "person", key, asked=True, assignees=("dev",)), "person")

    def work_until(self, condition: Callable[[], object], filed: int) -> bool:
        """Play the person: file up to `filed` items, and approve all but the control."""
        progress, since = None, time.monotonic()
        while time.monotonic() - since < STALLED:
            with suppress(Unreachable):
                if condition():
                    return True
                count, unfinished = self.store.items.count(), self.store.items.unfinished()
                for number in range(count, min(filed + 1, count + QUEUED - len(unfinished))):
                    self.file(f"item {number}")
                for item in unfinished:
                    if item.state == "gate" and item.key != "control" and item.head:
                        self.approved.setdefault(item.id, set()).add(item.head)
                        self.person.cli("approve", f"{item.id}@{item.head}")
                if progress != (progress := self.done()):
                    since = time.monotonic()
            time.sleep(0.2)
        return False

    def done(self) -> int:
        return self.store.items.finished_counts().get("done", 0)

    def building(self) -> list[str]:
        """The nodes whose agents are at work, the one that leads first."""
        started = {
            run.node
            for run in self.store.runs.live()
            if (self.nodes[run.node].root / f"state/workspaces/{run.item}/item-{run.item}.txt").exists()
            and run.kind == "agent"
        }
        return [node.name for node in sorted(self.store.nodes.all(), key=lambda n: not n.leads) if node.name in started]

    def count(self, items: int, seconds: float) -> Count:
        runs = self.store.runs.started_between(0, time.time() + 3600)
        journal = self.store.journal.after(0, limit=10**9)
        results = {run.id: run for run in runs if run.code == "implemented"}
        merges = git(
            self.repo.path, "log", "--first-parent", "--min-parents=1", "--reverse", "--format=%P"
        ).splitlines()
        landed, files = self.repo.landed(), self.repo.files()
        wanted = [item for item in self.store.items.everything() if item.key != "control"]
        finished = [item.id for item in wanted if item.state == "done" and f"item-{item.id}.txt" in files]
        # Each agent signs its file, so the base shows whose work went in.
        signed = [self.repo.read(f"item-{number}.txt").split() for number in finished]
        return Count(
            items=items,
            seconds=round(seconds, 1),
            nodes_that_built=len({run.node for run in results.values()}),
            runs_written_off=sum(run.code == "node-silent" for run in runs),
            late_results_refused=sum(line.code == "late-result" for line in journal),
            lost=items - len(finished),
            doubled_results=_repeats([line.run for line in journal if line.event == "ended"])
            + _repeats([run.item for run in results.values()])
            + sum(len(names) != 1 or names[0] not in results for names in signed),
            doubled_merges=_repeats(landed) + _repeats([line.item for line in journal if line.event == "merged"]),
            unapproved_merges=abs(len(merges) - len(landed))
            + sum(
                parents.split()[-1] not in self.approved.get(number, ())
                for number, parents in zip(landed, merges, strict=False)
            ),
        )


def _repeats(values: list[int] | list[int | None] | list[str | None]) -> int:
    return sum(count - 1 for count in Counter(values).values())


def trial(root: Path, cluster: Cluster, items: int, lease: int, *, freeze: bool = False) -> Count:
    with ExitStack() as stack:
        fleet, began, third = Fleet(root, cluster, lease, stack), time.monotonic(), items // 3
        fleet.file("control")  # it is never approved, so it must never land
        for name in NAMES:
            fleet.start(name)
        fleet.work_until(lambda: len(fleet.store.nodes.all()) == 3 and fleet.done() >= third - QUEUED, third)

        fleet.stall.touch()
        fleet.work_until(fleet.building, 2 * third)
        victim = fleet.building()[0]
        fleet.daemons[victim].send_signal(signal.SIGSTOP if freeze else signal.SIGKILL)
        fleet.stall.unlink()
        fleet.work_until(lambda: fleet.store.nodes.find(victim) is None, 2 * third)
        if freeze:
            fleet.daemons[victim].send_signal(signal.SIGCONT)
        else:
            fleet.start(victim)

        fleet.work_until(lambda: fleet.done() > third, items)
        cluster.kill()
        cluster.start()

        fleet.work_until(lambda: fleet.done() == items and not fleet.store.runs.adrift(victim), items)
        return fleet.count(items, time.monotonic() - began)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--items", type=int, default=500, help="at least 3")
    parser.add_argument("--lease", type=int, default=15, help="seconds")
    parser.add_argument("--freeze", action="store_true", help="stop the node and wake it later, instead of killing it")
    parser.add_argument("--keep", type=Path, help="a new folder in which to keep the state folders and the logs")
    options = parser.parse_args()
    if options.items < 3:
        parser.error("--items must be at least 3")
    with tempfile.TemporaryDirectory() as scratch, closing(Cluster(durable=True)) as cluster:
        root = (options.keep or Path(scratch)).resolve()
        count = trial(root, cluster, options.items, options.lease, freeze=options.freeze)
    print(json.dumps(asdict(count), indent=2))
    return 1 if count.broken else 0


if __name__ == "__main__":
    sys.exit(main())
