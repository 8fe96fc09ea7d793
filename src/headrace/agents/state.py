"""Where a CLI keeps its login and its conversations."""

from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path


def state_folder(env: Mapping[str, str], variable: str, name: str) -> Path:
    return Path(env.get(variable) or Path(env.get("HOME") or Path.home()) / name)


def make_lasting(folder: Path) -> None:
    """A folder that is first made inside a sandbox is lost with it, and the conversation too."""
    with suppress(OSError):  # the CLI will say so if it cannot do without
        folder.mkdir(mode=0o700, exist_ok=True)
