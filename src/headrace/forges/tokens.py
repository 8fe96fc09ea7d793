"""Finding a product's forge token."""

import os
import subprocess

from headrace.config import reveal
from headrace.forges.address import locate
from headrace.model.refusal import BadInput
from headrace.model.settings import Product

GH_TIMEOUT = 10.0


def token_for(product: Product) -> str | None:
    if product.forge.token is not None:
        token = reveal(product.forge.token)
    elif product.forge.kind == "github":
        token = os.environ.get("GH_TOKEN") or os.environ.get("GITHUB_TOKEN") or _ask_gh(locate(product).host)
    else:
        return None
    token = token.strip()
    # An HTTP library's complaint about a bad header would quote it.
    if not all("!" <= character <= "~" for character in token):
        raise BadInput("forge-token", f"The forge token of {product.name} holds more than a token. Copy it again.")
    return token or None


def _ask_gh(host: str) -> str:
    try:
        return subprocess.run(
            ["gh", "auth", "token", "--hostname", host],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=GH_TIMEOUT,
            check=True,
        ).stdout
    except (OSError, subprocess.SubprocessError):
        return ""
