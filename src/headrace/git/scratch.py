"""Throwaway repositories, for the demo."""

from collections.abc import Mapping
from pathlib import Path

from headrace.git.command import Git


def new_repository(folder: Path, files: Mapping[str, str]) -> None:
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    git = Git(folder)
    git("init", "--quiet", "--initial-branch=main")
    git("add", "--all")
    git("commit", "--quiet", "--message=Start")


def landings(folder: Path) -> list[str]:
    return Git(folder)("log", "--first-parent", "--oneline").text.splitlines()
