"""Commands that write and check a config. None of them opens the store."""

import json
import os
from dataclasses import asdict
from pathlib import Path

import click

from headrace import config
from headrace.clock import SystemClock

_json = click.option("--json", "as_json", is_flag=True, help="Print one JSON value.")
_config = click.option("--config", "named", metavar="FILE", help="The config file.")


@click.command()
@click.option("--agent-command", metavar="COMMAND", help="A shell command or script to use as the agent.")
@_config
@_json
def init(agent_command: str | None, named: str | None, as_json: bool) -> None:
    """Write a config for this repository, or for each one in this folder.

    \b
    Examples:
      headrace init
      headrace init --agent-command ./agent.sh
    """
    from headrace.actions.init import init as found

    target = named or os.environ.get("HEADRACE_CONFIG")
    founded = found(Path.cwd(), os.environ, SystemClock(), agent_command, Path(target) if target else None)
    if as_json:
        click.echo(json.dumps(asdict(founded), default=str))
        return
    sections = [*founded.products.items(), ("The factory", founded.findings)]
    for heading, findings in sections:
        click.echo("\n".join([heading, *(f"  {each.subject:<9}{each.detail}" for each in findings), ""]))
    click.echo("\n  ".join([f"Wrote {founded.config}. Next, see what would start, and start it:", *founded.next]))


@click.command()
@_config
@_json
def check(named: str | None, as_json: bool) -> None:
    """Validate the config and its workflow, and list every error."""
    loaded = config.load(config.find(named, os.environ, Path.cwd()))
    parts = {"products": list(loaded.products), "teams": list(loaded.teams), "states": list(loaded.workflow.states)}
    if as_json:
        click.echo(json.dumps({"valid": True, "config": str(loaded.path), **parts}))
        return
    click.echo(f"{loaded.path} is valid, and every state has a consumer.")
    for subject, names in parts.items():
        click.echo(f"  {subject:<9}{', '.join(names) or 'none'}")


@click.command()
@click.option("--json", is_flag=True, expose_value=False, help="The schema is JSON with or without this.")
def schema() -> None:
    """Print the config's JSON Schema, for completion in an editor.

    \b
    Example:
      headrace schema > headrace.schema.json
    """
    click.echo(json.dumps(config.json_schema(), indent=2))
