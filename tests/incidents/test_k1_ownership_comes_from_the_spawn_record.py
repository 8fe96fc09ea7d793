"""The predicate's own cases are in tests/model and tests/runner. These put the keeper itself in front of strangers."""

import os
import subprocess
from dataclasses import replace

import psutil
import pytest

from headrace.model.times import DAY


@pytest.fixture
def sessions(factory):
    """Starts processes in the product's checkout that carry a run's label, and that no record names."""
    started = []

    def start(folder, marker):
        env = {"PATH": os.environ["PATH"], "HEADRACE_RUN": marker}
        started.append(subprocess.Popen(["cat"], stdin=subprocess.PIPE, cwd=folder, env=env))
        return started[-1]

    yield start
    for process in started:
        process.kill()
        process.communicate()


def test_the_keeper_ends_its_one_quiet_worker_and_none_of_eight_labelled_sessions(factory, sessions):
    shop = factory.product()
    factory.settings["products"]["shop"]["repo"] = str(shop.clone)
    factory.team(script=factory.latch().wait)
    number = factory.add()
    run = factory.working(number)
    worker = psutil.Process(factory.context.runner.look(run.id).pid)
    people = [sessions(shop.clone, run.id if each < 4 else "default") for each in range(8)]
    factory("pause")
    factory.configure(limits={"quiet": "1s"})

    factory.settle()

    assert not worker.is_running()
    assert (factory.item(number).state, factory.item(number).code) == ("failed/implement", "quiet")
    assert [person.poll() for person in people] == [None] * 8
    assert (len(factory.events("spawned")), len(factory.events("reaped"))) == (1, 1)
    shown = {seen["pid"]: seen for seen in factory("fleet")}
    assert all((shown[person.pid]["owned"], shown[person.pid]["run"]) == (False, None) for person in people)


def test_an_empty_store_owns_nothing_and_a_stranger_still_takes_a_slot(factory, sessions):
    shop = factory.product(slots=1)
    factory.settings["products"]["shop"]["repo"] = str(shop.clone)
    factory.configure()
    person = sessions(shop.clone, "default")
    number = factory.add()

    factory.clock.advance(DAY)
    factory.settle()
    assert (factory.why(number), person.poll()) == (["occupied"], None)

    person.communicate()
    factory.settle()
    assert factory.item(number).state == "gate"


def test_a_run_that_is_still_resuming_past_the_limit_is_ours_to_end(factory):
    factory.product()
    factory.team(script=factory.latch().wait)
    number = factory.add()
    run = factory.working(number)
    factory.store.runs.update(run, replace(run, resumes="a-conversation"))
    assert [seen["state"] for seen in factory("fleet") if seen["owned"]] == ["resuming"]
    factory.configure(limits={"resuming": "1s"})

    factory.settle()

    assert (factory.item(number).state, factory.item(number).code) == ("failed/implement", "stuck-resuming")
