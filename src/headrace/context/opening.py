"""From a config to a working context, on the real machine."""

import os
from collections.abc import Mapping

from headrace.clock import Clock, SystemClock
from headrace.context import Context
from headrace.context.world import Machine
from headrace.model.refusal import BadInput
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
    database = _database(config, machine)
    migrate(database)
    store = Store(database, config, clock or SystemClock())
    store.products.enrol()
    return Context(store, machine, actor)


def reconfigured(context: Context, config: Config) -> Context:
    """The same store and machine under another config."""
    if (config.state_dir, config.store) != (context.config.state_dir, context.config.store):
        raise BadInput("bad-config", "`state_dir` and `store` cannot change under a running daemon. Restart it.")
    store = Store(context.store.database, config, context.clock)
    store.products.enrol()
    return Context(store, context.world, context.actor)


def _database(config: Config, machine: Machine) -> Database:
    return Sqlite(config.state_dir / STORE_FILE, lambda topics: poke(machine.wake, topics))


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
