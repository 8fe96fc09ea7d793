"""What goes wrong on forges in the field, through the real jobs."""

from tests.forges.hosted import LABEL, shop
from tests.forges.servers import github
from tests.standins.forge_server import Response

__all__ = ["github", "shop"]


def test_a_required_check_that_has_not_reported_is_awaited_by_name(factory, shop):
    shop.site.protect(checks=["unit", "e2e"])
    issue = shop.labelled()
    factory.settle()
    shop.site.status(shop.item(issue).head, "unit", "success")
    factory.settle()

    assert shop.item(issue).state == "checking"
    assert [each["detail"] for each in factory("why", 1) if each["code"] == "awaits-checks"] == ["waiting for e2e"]


def test_a_squash_by_hand_during_rework_finishes_the_item_and_its_deleted_branch_stays_gone(factory, shop):
    latch = factory.latch()
    issue, pull = shop.at_the_gate()
    waiting = factory.add("Next", "--after", 1)
    factory("hold", waiting)
    factory.team(script=f"echo more > more.txt; {latch.wait}")
    factory("reject", 1, "--reason", "More")
    factory.working(1)

    shop.site.merge(pull, "squash", delete_branch=True)
    factory.settle()

    assert (shop.item(issue).state, shop.item(issue).landed) == ("done", shop.site.tip("main"))
    assert shop.site.tip("headrace/1") is None
    factory("release", waiting)
    assert "waits-for-item" not in factory.why(waiting)


def test_a_persons_label_between_the_read_and_the_write_survives(factory, shop, github):
    issue = shop.labelled()
    github.intercept = lambda request: shop.site.label(issue, "urgent") if request.target.endswith("/labels") else None
    shop.poll()

    assert shop.tracker.issue(issue).labels == {LABEL, "urgent", f"{LABEL}:triage-request"}


def test_174_issues_are_all_seen_and_a_page_that_fails_withdraws_nothing(factory, shop, github):
    github.page_cap = 50
    for _ in range(174):
        shop.labelled()
    factory.round("poller")
    assert len(factory.states()) + sum(each.code == "waits-its-turn" for each in factory.store.reasons.all()) == 174

    failures = [Response(502)]
    github.intercept = lambda request: failures.pop() if failures and request.target.endswith("&page=3") else None
    before = factory.store.items.everything()
    factory.round("poller")
    assert (factory.store.items.everything(), failures) == (before, [])
    assert "unreachable" in factory.why("shop")

    factory.round("poller")
    assert [item.holds for item in factory.store.items.everything()] == [()] * 6


def test_an_older_snapshot_that_arrives_late_changes_nothing(factory, shop, github):
    issue = shop.labelled()
    shop.poll()
    shop.site.unlabel(issue, LABEL)
    github.seen.clear()
    shop.poll()
    old = {
        request.target: response
        for request, response in github.seen
        if response.status == 200 and request.method == "GET" and "comments" not in request.target
    }
    shop.site.label(issue, LABEL)
    shop.poll()
    before = shop.item(issue)

    github.intercept = lambda request: old.get(request.target)
    assert not shop.tracker.issue(issue).carries(LABEL)
    factory.round("poller")

    assert (shop.item(issue), before.holds) == (before, ())


def test_the_prompt_has_the_text_as_labelled_and_trusted_comments_only(factory, shop):
    factory.team(script='cp "$HEADRACE_PROMPT" prompt.txt')
    issue = shop.labelled(body="Mend the cart.", by="stranger")
    factory("pause")
    shop.poll()
    shop.site.edit_issue(issue, "Rewritten by its author.", by="stranger")
    shop.site.comment(issue, "Said by a stranger.", by="stranger")
    shop.site.comment(issue, "Keep the totals.")
    factory("resume")
    factory.settle()

    prompt = factory("diff", 1)["diff"]
    assert all(text in prompt for text in ("Mend the cart.", "Keep the totals."))
    assert not any(text in prompt for text in ("Rewritten by", "Said by"))
