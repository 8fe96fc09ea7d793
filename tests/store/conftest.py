from contextlib import closing

import pytest

from tests.store.bench import Bench


@pytest.fixture(params=["sqlite", "postgres"])
def bench(request, tmp_path):
    with closing(Bench(request.param, tmp_path)) as made:
        yield made
