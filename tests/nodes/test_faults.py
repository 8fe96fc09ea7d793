from benchmarks.nodes import trial
from tests import postgres


def test_three_daemons_finish_their_items_while_a_node_and_the_database_are_killed(factory):
    count = trial(factory.root, postgres.cluster(), items=3, lease=4)

    assert count.broken == 0, count
    assert count.late_results_refused == count.runs_written_off > 0
