"""One commit to file an item. Claims and results are committed in batches, with a log row for each step."""

import asyncio
import time

import asyncpg
from pgqueuer import AsyncpgDriver, Job, Queries, QueueManager
from pgqueuer.types import QueueExecutionMode


def seconds(address: str, count: int) -> float:
    return asyncio.run(_seconds(address, count))


async def _seconds(address: str, count: int) -> float:
    connection = await asyncpg.connect(address)
    queries = Queries(AsyncpgDriver(connection))
    await queries.install()
    manager = QueueManager(queries)

    @manager.entrypoint("work")
    async def work(job: Job) -> None:
        pass

    began = time.perf_counter()
    for number in range(count):
        await queries.enqueue("work", str(number).encode())
    await manager.run(mode=QueueExecutionMode.drain)
    taken = time.perf_counter() - began
    assert await connection.fetchval("SELECT count(*) FROM pgqueuer_log WHERE status = 'successful'") == count
    await connection.close()
    return taken
