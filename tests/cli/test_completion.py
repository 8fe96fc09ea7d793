"""Shell completion, through click's own mechanism."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from headrace.cli import main
from tests.needs import need


@pytest.fixture
def complete(tmp_path, monkeypatch, capfd):
    monkeypatch.chdir(tmp_path)  # it needs no config

    def ask(shell, verb, *words):
        """As that shell's script calls back, with the cursor in the last word."""
        monkeypatch.setenv("_HEADRACE_COMPLETE", f"{shell}_{verb}")
        monkeypatch.setenv("COMP_WORDS", " ".join(["headrace", *words]))
        monkeypatch.setenv("COMP_CWORD", "".join(words[-1:]) if shell == "fish" else str(len(words)))
        with pytest.raises(SystemExit) as ending:
            main([])
        assert not ending.value.code
        return capfd.readouterr().out

    return ask


@pytest.mark.parametrize("shell", ["bash", "zsh", "fish"])
def test_commands_subcommands_flags_and_choices_complete(complete, shell):
    def offered(*words):
        lines = complete(shell, "complete", *words).splitlines()
        return lines[1::3] if shell == "zsh" else [line.split(",")[1].split("\t")[0] for line in lines if "," in line]

    assert f"_HEADRACE_COMPLETE={shell}_complete" in complete(shell, "source")
    assert offered("led") == ["ledger"]
    assert offered("ledger", "rec") == ["recount"]
    assert offered("up", "--unt") == ["--until-idle"]
    assert offered("service", "--kind", "l") == ["launchd"]


@pytest.mark.skipif(sys.platform == "darwin", reason="its own bash is older than click supports")
def test_a_real_bash_completes_with_the_line_from_the_manual(tmp_path):
    script = """
        eval "$(_HEADRACE_COMPLETE=bash_source headrace)"
        COMP_WORDS=(headrace ledger co) COMP_CWORD=2
        _headrace_completion headrace
        echo "${COMPREPLY[@]}"
    """
    env = {"PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}", "HOME": str(tmp_path)}
    done = subprocess.run([need("bash"), "-c", script], env=env, cwd=tmp_path, capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ("compare\n", "")
