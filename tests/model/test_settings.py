from dataclasses import replace

from tests.model.floors import IMPLEMENT, config


def test_products_in_one_repository_share_it():
    products = config().products
    shared = replace(config(), products={**products, "twin": replace(products["shop"], name="twin")})

    assert (shared.sharing_with("shop"), shared.sharing_with("blog")) == (["shop", "twin"], ["blog"])


def test_no_team_serves_a_product_that_has_left_the_config():
    assert not config().teams_for("gone", IMPLEMENT)
