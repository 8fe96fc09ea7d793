"""Three commits an item: add it, take it, store its result. Taking deletes it, so a crash mid-task loses it."""

import time

from huey import SqliteHuey


def seconds(address: str, count: int) -> float:
    queue = SqliteHuey(filename=address, fsync=True)

    @queue.task()
    def work(number: int) -> int:
        return number

    began = time.perf_counter()
    for number in range(count):
        work(number)
    while task := queue.dequeue():
        queue.execute(task)
    taken = time.perf_counter() - began
    assert queue.result_count() == count
    return taken
