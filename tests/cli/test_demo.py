import os
import subprocess
import sys


def test_the_demo_shows_a_whole_factory_and_ends_with_the_log_and_the_next_command(tmp_path):
    env = {"PATH": os.environ["PATH"], "HOME": str(tmp_path), "TMPDIR": str(tmp_path)}
    command = [sys.executable, "-m", "headrace", "demo"]

    shown = subprocess.run(
        command, env=env, stdin=subprocess.DEVNULL, capture_output=True, text=True, check=True
    ).stdout

    for words in ("stands in for the person", "product-killed", "publish-gated", "item 2 is red", "as 1, 2, 3, 4.\n"):
        assert words in shown
    log = shown.partition("--oneline\n")[2].splitlines()
    assert [line.partition(" ")[2] for line in log[:2]] == ["Search products by name", "Show cents as dollars"]
    assert log[-1].strip() == "headrace init"
