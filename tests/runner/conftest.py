import pytest

from tests.runner.bench import Bench, make_checkout


@pytest.fixture(scope="session")
def checkout(tmp_path_factory):
    return make_checkout(tmp_path_factory.mktemp("product"))


@pytest.fixture
def local(tmp_path, checkout):
    bench = Bench(tmp_path.resolve(), checkout)
    yield bench
    bench.close()
