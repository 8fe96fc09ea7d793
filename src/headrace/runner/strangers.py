"""Occupancy: the agent sessions on this machine that are not ours. Nothing here leads to a signal."""

from collections.abc import Collection
from pathlib import Path

import psutil

from headrace.model.sighting import Session
from headrace.runner.proofs import marker_of, proof_of
from headrace.runner.supervisor import processes
from headrace.runner.supervisor.folder import Folder
from headrace.runner.supervisor.processes import Process

AGENTS = {"claude", "claude.exe", "codex"}
LAUNCHERS = {"node", "bun", "MainThread", "node-MainThread"}  # Node names its process for its first thread
PACKAGES = ("@anthropic-ai/claude-code/", "@openai/codex/")
KERNEL = 2  # on Linux, the parent of the kernel's threads


def sessions(runs: Collection[str], folders: Path, node: str) -> list[Session]:
    """The topmost process of each tree that is an agent or carries a marker, leaving out the trees that are ours."""
    table = processes.snapshot()
    pids = {process.birth.pid for process in table}
    children: dict[int, list[Process]] = {}
    for process in table:
        children.setdefault(process.parent, []).append(process)
    unvisited = [process for process in table if process.parent not in pids or process.parent == process.birth.pid]
    found = []
    while unvisited:
        process = unvisited.pop()
        pid = process.birth.pid
        if pid == KERNEL and process.name == "kthreadd":
            continue
        marker = marker_of(pid)
        if marker and _is_ours(process, Folder(str(folders / Path(marker).name)), marker in runs, node):
            continue
        if (marker or _is_agent(process)) and (folder := _folder(pid)):
            found.append(Session(pid, folder, marker))
        else:
            unvisited += children.pop(pid, ())
    return sorted(found, key=lambda session: session.pid)


def _is_ours(process: Process, folder: Folder, live: bool, node: str) -> bool:
    try:
        record = folder.record()
        if record is None:
            return live and folder.supervised()  # its supervisor is only just starting
        # A supervisor outlives its exit status by a moment.
        return (live or folder.status() is not None) and bool(proof_of(process.birth, folder.run, record, node))
    except OSError:  # anyone can set a marker, to anything
        return False


def _is_agent(process: Process) -> bool:
    # Claude Code's own installer names the program for its version.
    if process.name not in AGENTS | LAUNCHERS and not process.name.replace(".", "").isdigit():
        return False
    try:
        argv = psutil.Process(process.birth.pid).cmdline()
    except (psutil.Error, OSError):
        return False
    if "app-server" in argv[1:4]:
        return False
    return process.name in AGENTS or any(
        Path(word).name in AGENTS or any(package in word for package in PACKAGES) for word in argv[:2]
    )


def _folder(pid: int) -> Path | None:
    try:
        folder = psutil.Process(pid).cwd()
    except (psutil.Error, OSError):
        return None
    return Path(folder) if folder else None
