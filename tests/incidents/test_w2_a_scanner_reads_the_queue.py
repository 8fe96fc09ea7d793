from tests.scanning import Lint


def test_28_findings_in_10_days_stop_at_the_backlog_and_go_on_when_it_drains(factory):
    lint = Lint(factory, backlog=10)
    for day in range(1, 11):
        lint.next_day(*range(min(3 * day, 28)))

    assert len(lint.filed) == 10
    assert "backlog-deep" in factory.why("shop")

    factory("cancel", 1, 2)
    lint.mend(3)
    factory.settle()

    assert (lint.filed, lint.scans) == ([str(number) for number in range(13)], 10)
    [line] = [line for line in factory("audit")["producers"] if line["producer"] == "scanner:lint"]
    assert (line["filed"], line["closed"], line["open"]) == (13, 3, 10)
