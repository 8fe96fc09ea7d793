"""Three commits an item, each a stored procedure: a job row and three events. Ten jobs run at once."""

import asyncio
import time

from procrastinate import App, PsycopgConnector


def seconds(address: str, count: int) -> float:
    return asyncio.run(_seconds(App(connector=PsycopgConnector(conninfo=address)), count))


async def _seconds(app: App, count: int) -> float:
    @app.task(name="work")
    async def work(number: int) -> int:
        return number

    async with app.open_async():
        await app.schema_manager.apply_schema_async()
        began = time.perf_counter()
        for number in range(count):
            await work.defer_async(number=number)
        await app.run_worker_async(wait=False, concurrency=10, install_signal_handlers=False)
        taken = time.perf_counter() - began
        assert len(list(await app.job_manager.list_jobs_async(status="succeeded"))) == count
    return taken
