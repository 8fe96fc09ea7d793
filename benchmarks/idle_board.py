"""What an idle daemon costs with its board on: before any visit, after one, and with a page left open.

python benchmarks/idle_board.py [SECONDS]
"""

import sys
import time
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

import httpx
import psutil

sys.path.insert(0, str(Path(__file__).parent.parent))
from tests.factory import Factory

PAGES = ("/", "/gate", "/workflow", "/items", "/fleet", "/products", "/ledger", "/jobs", "/metrics", "/openapi.json")
SETTLE = 12  # seconds, in which the first passes end and idle worker threads go


def measure(label, process, seconds, each_second=lambda second: None):
    time.sleep(SETTLE)
    began, used = time.monotonic(), sum(process.cpu_times()[:4])
    for second in range(seconds):
        each_second(second)
        time.sleep(1)
    share = (sum(process.cpu_times()[:4]) - used) / (time.monotonic() - began)
    print(f"{label:<14} {share:.2%} of a core, {process.memory_info().rss / 1e6:.0f} MB", flush=True)


def main(seconds):
    with TemporaryDirectory() as scratch, closing(Factory(Path(scratch))) as factory:
        factory.product()
        daemon = factory.daemon("--port", "0")
        link = next(line.split()[1] for line in daemon.stdout if line.startswith("Board:"))
        address, _, token = link.partition("/?token=")
        process, headers = psutil.Process(daemon.pid), {"authorization": f"Bearer {token}"}
        measure("never opened", process, seconds)
        with httpx.Client(base_url=address, headers=headers, trust_env=False, timeout=60) as browser:
            for path in PAGES:
                browser.get(path).raise_for_status()
            measure("after a visit", process, seconds)
            measure(
                "a page open", process, seconds, lambda second: browser.get("/api/revision" if second % 20 else "/")
            )


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 60)
