"""Claude Code, headless."""

import shlex
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from headrace.agents.claude.transcript import lines_for
from headrace.agents.claude.watch import ClaudeWatch
from headrace.agents.events import events_of
from headrace.agents.port import Brief, Invocation, Watch
from headrace.agents.state import make_lasting, state_folder

RETRIES = 5  # about 15 seconds. Its own 10 take three minutes, in which another model or team could work


class Claude:
    speaks_events = True

    def invocation(self, brief: Brief, env: Mapping[str, str]) -> Invocation:
        argv = ["claude", "-p", "--output-format", "stream-json", "--verbose"]
        # Unlike the skip flag this works as root, and the person's deny rules still hold.
        argv += ["--permission-mode", "acceptEdits", "--allowedTools", "Bash,WebFetch,WebSearch"]
        # A workspace's settings would run its hooks unasked. Without them, its CLAUDE.md needs --add-dir.
        argv += ["--add-dir", str(brief.workspace), "--setting-sources", "user"]
        # The person's MCP servers act in their name, and headrace's own may be among them.
        argv += ["--strict-mcp-config"]
        if brief.model:
            argv += [f"--model={brief.model}"]
        if brief.budget is not None:
            argv += [f"--max-budget-usd={max(brief.budget, 0.0001):.4f}"]
        if brief.session:
            argv += [f"--resume={brief.session}"]
        variables = {
            "CLAUDE_CODE_MAX_RETRIES": str(RETRIES),
            "CLAUDE_CODE_ADDITIONAL_DIRECTORIES_CLAUDE_MD": "1",
            "DISABLE_AUTOUPDATER": "1",
            "CLAUDE_ENV_FILE": str(Path(__file__).with_name("scrub.sh")),
            "HEADRACE_SHELL_NAMES": " ".join(sorted(env.keys() - {"ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN"})),
        }
        unset = {name: value for name, value in variables.items() if name not in env}
        folder = state_folder(env, "CLAUDE_CONFIG_DIR", ".claude")
        if brief.team.sandbox:
            make_lasting(folder)
        state = (folder,) if env.get("CLAUDE_CONFIG_DIR") else (folder, folder.with_name(".claude.json"))
        return Invocation((*argv, *brief.team.args), unset, state)

    def watch(self, brief: Brief, env: Mapping[str, str]) -> Watch:
        return ClaudeWatch(brief)

    def transcript(self, output: Iterable[bytes]) -> Iterator[str]:
        return (line for event in events_of(output) for line in lines_for(event))

    def reopen(self, session: str) -> str | None:
        return shlex.join(["claude", "--resume", session])
