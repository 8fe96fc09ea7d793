"""A workflow with no steps, on a queue. It stores the input, the status and the output, and claims in batches."""

import sqlite3
import time
from contextlib import closing

from dbos import DBOS

from benchmarks.rig import until


@DBOS.workflow()
def work(number: int) -> int:
    return number


def seconds(address: str, count: int) -> float:
    if "://" not in address:
        # DBOS leaves SQLite's slower rollback journal on. The file remembers WAL, and commits are still synced.
        with closing(sqlite3.connect(address)) as file:
            file.execute("PRAGMA journal_mode = WAL")
        address = f"sqlite:///{address}"
    DBOS(config={"name": "bench", "system_database_url": address, "log_level": "ERROR"})
    DBOS.launch()
    queue = DBOS.register_queue("work", polling_interval_sec=0.1)
    queue.enqueue(work, 0).get_result()  # its worker takes a second to notice a new queue
    began = time.perf_counter()
    for number in range(count):
        queue.enqueue(work, number)
    until(lambda: not DBOS.list_workflows(status=["ENQUEUED", "PENDING"], limit=1, load_input=False))
    taken = time.perf_counter() - began
    assert len(DBOS.list_workflows(status="SUCCESS")) == count + 1
    DBOS.destroy()
    return taken
