from dataclasses import replace
from pathlib import Path

import pytest

from headrace.model.checks import Proof, proof, recipe
from headrace.model.sighting import Exit
from tests.model.floors import config, run, team


@pytest.mark.parametrize(
    ("exits", "proven"),
    [
        ([], Proof.OPEN),
        (["ok"], Proof.GREEN),
        (["failed"], Proof.OPEN),
        (["failed", "ok"], Proof.GREEN),
        (["failed", "timed-out"], Proof.RED),
        (["setup-failed", "log-full"], Proof.RED),
        (["failed", "stopped", "never-started", *["lost"] * 4], Proof.OPEN),
        (["lost"] * 5, Proof.RED),
    ],
)
def test_a_red_check_runs_once_more_and_a_lost_one_not_for_ever(exits, proven):
    assert proof([run(exit=Exit(each)) for each in exits]) is proven


def test_no_result_outlives_a_change_to_how_it_was_checked():
    shop = config().products["shop"]
    products = [shop, replace(shop, setup=("make",)), replace(shop, checks=("make",)), replace(shop, copy=(Path("a"),))]
    teams = [team(), team(env=("TOKEN",)), team(sandbox=True)]

    assert len({recipe(product, each) for product in products for each in teams}) == 12
    assert recipe(replace(shop, backlog=1), team("ops", workers=9)) == recipe(shop, None)
