from contextlib import ExitStack, closing

import pytest

from tests import postgres
from tests.factory import Factory


@pytest.fixture
def join(factory, monkeypatch):
    """Puts `factory` on PostgreSQL. `join(name)` then gives another machine with the same config and clock."""
    factory.product()
    postgres.move_in(factory, monkeypatch)
    with ExitStack() as stack:

        def join(name):
            state = factory.root / name / "state"
            state.mkdir(parents=True)
            (state / "node").write_text(f"{name}-0a1b2c")
            node = stack.enter_context(closing(Factory(state.parent)))
            node.clock, node.repos = factory.clock, factory.repos
            node.configure(**factory.settings)
            stack.callback(lambda: node.store.database.resign())
            return node

        yield join
