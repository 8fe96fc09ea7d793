"""What an idle daemon costs with its board on: before any visit, after one, and with a page left open."""

import re
import time
from collections.abc import Iterator
from contextlib import ExitStack

import httpx
import psutil

from benchmarks.figures import Figure, under
from benchmarks.rig import Meter, daemon, scratch_factory, until
from headrace.board.keys import FILE

PRODUCTS = 25
ROADMAP = "".join(f"- [x] Add report {number}\n" for number in range(40))
PAGES = ("/", "/gate", "/workflow", "/items", "/fleet", "/products", "/ledger", "/jobs", "/metrics", "/openapi.json")
SETTLE = 12  # seconds, in which idle worker threads go
SECONDS = 60  # the cadence of the most frequent job that reads repositories


def measure(share: float) -> Iterator[Figure]:
    """The three daemons run side by side, since each is charged only for its own CPU time."""
    with ExitStack() as stack:
        (unvisited, _), (visited, visitor), (watched, watcher) = (_up(stack) for _ in range(3))
        for browser in (visitor, watcher):
            for path in PAGES:
                browser.get(path).raise_for_status()
        time.sleep(SETTLE)
        daemons = {"Board never opened": unvisited, "After a visit to every page": visited, "A page left open": watched}
        meters = {label: Meter(process) for label, process in daemons.items()}
        for second in range(round(SECONDS * share)):
            watcher.get("/api/revision" if second % 20 else "/").raise_for_status()  # as the page's script does
            time.sleep(1)
        for label, process in daemons.items():
            idle = process is not watched
            yield under(f"{label}: CPU", meters[label].percent(), 0.5 if idle else None, "% of a core")
            yield under(f"{label}: resident memory", process.memory_info().rss / 1e6, 120, " MB")


def _up(stack: ExitStack) -> tuple[psutil.Process, httpx.Client]:
    factory = stack.enter_context(scratch_factory())
    for number in range(PRODUCTS):
        factory.product(f"product-{number}", ROADMAP)
    process = stack.enter_context(daemon(factory, "--port", "0"))
    address = until(lambda: re.search(r"Board: (\S+)", (factory.root / "up.log").read_text()))[1]
    token = (factory.context.config.state_dir / FILE).read_text().strip()
    browser = httpx.Client(base_url=address, headers={"authorization": f"Bearer {token}"}, trust_env=False, timeout=60)
    return process, stack.enter_context(browser)
