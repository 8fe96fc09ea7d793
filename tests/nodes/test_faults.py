from contextlib import ExitStack

import pytest

from benchmarks.faults import disk
from benchmarks.faults.count import Broken
from benchmarks.faults.fleet import Fleet
from benchmarks.faults.ordeals import Ordeal
from tests import postgres
from tests.factory import git


def test_real_kills_break_nothing_and_each_count_can_tell(factory):
    with ExitStack() as stack:
        fleet = Fleet(factory.root, stack, postgres.cluster(), nodes=2, lease=4)
        fleet.stall.touch()
        ordeal = Ordeal(fleet)
        person, store = ordeal.person, fleet.store
        person.work_until(lambda: len(store.nodes.all()) == 2 and fleet.at_work())
        [orphan] = fleet.at_work()
        assert ordeal.usurp(orphan)
        person.say("tell", orphan.item, "Go on.")
        person.work_until(lambda: not store.runs.find(orphan.id).live and fleet.at_work())
        ordeal.silence_a_node(freeze=False)
        person.wanted = 1
        person.work_until(lambda: person.filed)
        ordeal.kill_database()
        ordeal.drain()

        assert ordeal.broken() == Broken()
        assert (ordeal.faults.total(), ordeal.happenings()["late_results_refused"] > 0) == (3, True)

        [number], decoy = fleet.repo.landed(), ordeal.strangers.decoys[0]
        person.filed.append("one that the store forgot")
        fleet.starts.write_text("\n".join([*fleet.started(), orphan.id, "one-that-was-not-adopted"]))
        fleet.repo.commit({"slipped-in.txt": ""})
        git(fleet.repo.clone, "merge", "--no-ff", f"origin/headrace/{person.control}", "-m", _naming(number))
        git(fleet.repo.clone, "push", "origin", "HEAD:main")
        decoy.terminate()
        decoy.wait()

        assert ordeal.broken() == Broken(1, 1, 1, 1, unapproved_merges=2, signals_to_strangers=1)


def _naming(number):
    return f"Again\n\nHeadrace-Item: {number}"


def test_the_harness_fills_no_file_system_but_its_own(tmp_path):
    with pytest.raises(AssertionError, match="not the harness's own"), disk.full(tmp_path, 0):
        pass
    assert not list(tmp_path.iterdir())
