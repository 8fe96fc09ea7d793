"""Items and floors for the pure rules, with no store behind them."""

from dataclasses import replace
from pathlib import Path

from headrace.config.states import default_workflow
from headrace.model.admission import Filing, new_item
from headrace.model.floor import Floor
from headrace.model.item import Source
from headrace.model.run import Run, RunKind
from headrace.model.settings import Config, Limits, Product, Team

NOW = 1_800_000_000.0
WORKFLOW = default_workflow()


def config(teams=None, products=("shop",), limits=None, **keys):
    teams = {team.name: team for team in teams or [Team("dev", "command", workers=2)]}
    defaults = {"backlog": 10, "slots": sum(team.workers for team in teams.values())}
    made = {name: Product(name, f"/{name}", name, tuple(teams), **{**defaults, **keys}) for name in products}
    return Config(Path("/headrace.yaml"), "", Path("/state"), WORKFLOW, made, teams, limits=limits or Limits())


def item(number=1, state="ready", product="shop", **fields):
    filing = Filing(product, f"Item {number}", Source.PERSON, "person", str(number), assignees=("dev",))
    return replace(new_item(filing, 1, config(), NOW), id=number, state=state, **fields)


def run(number=1, team="dev", product="shop", **fields):
    return replace(Run(f"run-{number}", "node", RunKind.AGENT, product, "c0", NOW, number, team), **fields)


def floor(*items, settings=None, **fields):
    return Floor(settings or config(), fields.pop("now", NOW), {each.id: each for each in items}, **fields)
