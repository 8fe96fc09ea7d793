"""From a config to a working context, on the real machine."""

import os
from collections.abc import Mapping
from functools import partial

from headrace.clock import Clock, SystemClock
from headrace.config.secrets import reveal
from headrace.context import Context
from headrace.context.world import Machine
from headrace.model.refusal import BadInput, Refusal
from headrace.model.settings import Config
from headrace.store import Store
from headrace.store.database import Database
from headrace.store.migrate import migrate
from headrace.store.sqlite import Sqlite
from headrace.store.wake import poke

STORE_FILE = "headrace.db"


def open_factory(
    config: Config, actor: str, clock: Clock | None = None, environ: Mapping[str, str] = os.environ
) -> Context:
    _make_state_dir(config)
    machine = Machine(config.state_dir, environ)
    database, its_clock = _database(config, machine)
    migrate(database)
    store = Store(database, config, clock or its_clock)
    store.products.enrol()
    if database.shared:
        from headrace.context.sharing import SharingMachine

        machine = SharingMachine(store, environ)
    return Context(store, machine, actor)


def reconfigured(context: Context, config: Config) -> Context:
    """The same store and machine under another config."""
    if (config.state_dir, config.store) != (context.config.state_dir, context.config.store):
        raise BadInput("bad-config", "`state_dir` and `store` cannot change under a running daemon. Restart it.")
    store = Store(context.store.database, config, context.clock)
    store.products.enrol()
    return Context(store, context.world, context.actor)


def _database(config: Config, machine: Machine) -> tuple[Database, Clock]:
    on_commit, clock = partial(poke, machine.wake), SystemClock()
    if config.store is None:
        return Sqlite(config.state_dir / STORE_FILE, on_commit), clock
    try:
        from headrace.store.postgres import Postgres
    except ImportError as error:
        message = "`store` names PostgreSQL, whose driver is missing. Run: pip install 'headrace[postgres]'"
        raise Refusal("no-postgres", message) from error
    address = reveal(config.store, machine.environ)
    database = Postgres(address, on_commit, node=machine.node, folder=config.state_dir, clock=clock)
    return database, database.clock


def _make_state_dir(config: Config) -> None:
    if config.state_dir.is_dir():
        return
    try:
        config.state_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
        # It may lie inside a checkout, which should not see it.
        (config.state_dir / ".gitignore").write_text("*\n")
    except OSError as error:
        message = f"Cannot make the state folder {config.state_dir}: {error.strerror}. Set `state_dir` to another."
        raise BadInput("bad-config", message) from error
