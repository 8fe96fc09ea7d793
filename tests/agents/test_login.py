import re
import subprocess

import pytest

from headrace.agents.login import probe, version
from headrace.model.settings import Team


@pytest.mark.parametrize(("agent", "key"), [("claude", "ANTHROPIC_API_KEY"), ("codex", "CODEX_API_KEY")])
def test_a_login_is_judged_under_the_given_environment_with_no_model_call(agent, key, cli_env, model, monkeypatch):
    team = Team("dev", agent)
    monkeypatch.setenv(key, cli_env.pop(key))
    assert re.fullmatch(r"\d+\.\d+\.\d+", version(team, cli_env))
    assert re.search(f"not logged in .*{key}", probe(team, cli_env))
    assert probe(team, cli_env | {key: "dummy"}) is None
    assert model.requests == []


def test_a_stored_codex_login_is_found(cli_env):
    del cli_env["CODEX_API_KEY"]
    subprocess.run(["codex", "login", "--with-api-key"], input=b"dummy", env=cli_env, check=True, capture_output=True)
    assert probe(Team("dev", "codex"), cli_env) is None


def test_a_missing_or_broken_cli_is_named_with_its_mend(tmp_path):
    team, env = Team("dev", "codex"), {"PATH": str(tmp_path)}
    assert "npm install -g @openai/codex" in probe(team, env)
    (tmp_path / "codex").write_text("#!/bin/sh\necho 'needs node 20.0.0' >&2; exit 1\n")
    (tmp_path / "codex").chmod(0o755)
    assert "failed: needs node 20.0.0" in probe(team, env)
    assert version(team, env) is None


def test_a_command_agent_needs_only_its_program(tmp_path):
    def fault(program):
        return probe(Team("dev", "command", command=(program,)), {"PATH": str(tmp_path)})

    assert fault("/bin/sh") is fault("./in-the-workspace") is None
    assert "`gone` is not a program" in fault("gone")
