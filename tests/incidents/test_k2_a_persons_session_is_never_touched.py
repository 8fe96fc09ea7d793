"""K2: the watchdog switches the model under a person's session."""

import shutil
import subprocess

from tests.agents.staffing import prints, replay_team
from tests.agents.streams import Claude


def test_a_change_of_model_ends_our_run_and_not_a_persons_session_with_its_marker(factory, monkeypatch):
    shop, latch = factory.product(slots=3), factory.latch()
    limited = prints({"type": "system", "subtype": "api_retry", "error_status": 429, "retry_delay_ms": 60_000})
    script = f"""
        {prints(*Claude.start())}
        case "$*" in *--model=big*) {latch.wait}; {limited}; {latch.wait};; esac
        touch cart; {prints(*Claude.end())}
    """
    replay_team(factory, monkeypatch, script, models=["big", "small"])
    number = factory.add()
    ours = factory.working(number)

    # As alike as can be: the same name, in the product's repository, even with the run's marker.
    program = shutil.copy(shutil.which("sh"), factory.root / "claude")
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([program], cwd=shop.path, env={"HEADRACE_RUN": ours.id}, **pipes) as session:
        (seen,) = [each for each in factory("fleet") if each["pid"] == session.pid]
        assert (seen["owned"], seen["run"], seen["product"]) == (False, None, "shop")

        latch.open()
        factory.settle()

        assert session.communicate(b"echo untouched")[0] == b"untouched\n"
    runs = factory.store.runs.of_item(number)
    assert [(run.model, run.reaped) for run in runs] == [("big", "rate-limited"), ("small", None)]
    assert (factory.item(number).state, factory.item(number).failures) == ("gate", 0)
