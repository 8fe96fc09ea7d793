"""Codex, headless."""

import shlex
import tomllib
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from headrace.agents.codex.transcript import lines_for
from headrace.agents.codex.watch import CodexWatch
from headrace.agents.events import events_of, table
from headrace.agents.port import Brief, Invocation, Watch
from headrace.agents.state import make_lasting, state_folder

_SETTINGS = (
    "allow_login_shell=false",  # a login shell would replace PATH, and bring back what was scrubbed
    'shell_environment_policy.inherit="all"',  # `headrace report` needs the run's variables
    'shell_environment_policy.exclude=["CODEX_API_KEY"]',
    "features.apps=false",  # these act in the person's name, as their MCP servers do
    "features.plugins=false",
)
_SANDBOX_FLAGS = ("-s", "--sandbox", "--approve-for-me", "--dangerously-bypass-approvals-and-sandbox")


class Codex:
    speaks_events = True

    def invocation(self, brief: Brief, env: Mapping[str, str]) -> Invocation:
        home, args = _home(env), brief.team.args
        if brief.team.sandbox:
            make_lasting(home)
        # Without -C, a resumed conversation works in the folder where it began.
        argv = ["codex", "exec", "--json", "-C", str(brief.workspace)]
        # Its own sandbox can neither commit nor report. The boundary is the team's `sandbox`.
        if not any(arg.startswith(_SANDBOX_FLAGS) for arg in args):
            argv += ["--sandbox", "danger-full-access"]
        for setting in (*_SETTINGS, *(f"mcp_servers.{name}.enabled=false" for name in _mcp_servers(home))):
            argv += ["-c", setting]
        if brief.model and not any(arg.startswith(("-m", "--model")) for arg in args):  # it refuses a second one
            argv += [f"--model={brief.model}"]
        resume = ("resume", brief.session) if brief.session else ()
        return Invocation((*argv, *args, *resume, "-"), state=(home,))

    def watch(self, brief: Brief, env: Mapping[str, str]) -> Watch:
        return CodexWatch(brief, _home(env))

    def transcript(self, output: Iterable[bytes]) -> Iterator[str]:
        return (line for event in events_of(output) for line in lines_for(event))

    def reopen(self, session: str) -> str | None:
        return shlex.join(["codex", "-C", ".", "resume", session])


def _home(env: Mapping[str, str]) -> Path:
    return state_folder(env, "CODEX_HOME", ".codex")


def _mcp_servers(home: Path) -> list[str]:
    """Codex has no one switch for them all."""
    config = home / "config.toml"
    try:
        return list(table(tomllib.loads(config.read_text("utf-8")).get("mcp_servers"))) if config.is_file() else []
    except (OSError, ValueError):  # Codex will say what is wrong with it
        return []
