"""Forges: plain git, GitHub and Gitea, behind one port."""

from headrace.clock import Clock
from headrace.forges.git import PlainGit
from headrace.forges.port import Forge
from headrace.git.port import Repository
from headrace.model.refusal import BadInput
from headrace.model.settings import Product


def forge_for(product: Product, repository: Repository, clock: Clock) -> Forge:
    if product.forge.kind != "git":
        raise BadInput("unknown-forge", f"There is no forge called {product.forge.kind}. Use git.")
    return PlainGit(repository)


def credential(product: Product) -> tuple[str, str] | None:
    """The user and token for git over http(s)."""
    return None
