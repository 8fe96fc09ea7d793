from headrace.model.verdict import Move
from tests.handbacks import blocked, kinds
from tests.listener import later, listener

__all__ = ["listener"]

ASKS_ONCE = """
grep -q "Answer: Euros" "$HEADRACE_PROMPT" && echo euros > "item-$HEADRACE_ITEM" && exit
grep -q "which you waited for" "$HEADRACE_PROMPT" && echo on > "item-$HEADRACE_ITEM" && exit
case $HEADRACE_TITLE in
  Wait) headrace report blocked --on issue --item 1;;
  *) headrace report blocked --on decision --need "$HEADRACE_TITLE" --tried "Read the docs";;
esac
"""


def test_of_five_hand_backs_only_the_new_question_reaches_a_person(factory, listener):
    factory.configure(notify=[listener.notify_url])
    factory.product()
    factory.team(script=ASKS_ONCE, workers=5)
    factory("answer", blocked(factory), "Euros", "--standing")
    factory.context.move(factory.item(1), Move("done", "merged-by-hand", by_hand=True))
    for title in ("Which currency?", "which  CURRENCY", "Wait", "Wait", "Which font?"):
        factory.add(title)

    later(factory)

    assert list(factory.states().values()) == ["done", *["gate"] * 4, "blocked/decision"]
    [question] = [entry["detail"] for entry in factory("inbox") if entry["kind"] == "decision"]
    assert question == "Which font? (tried: Read the docs)"
    assert "".join(listener.texts).count("- decision") == 1


def test_a_hand_back_must_say_what_it_needs_and_what_it_tried(factory, monkeypatch):
    monkeypatch.setenv("HEADRACE_RUN", "a-run")
    monkeypatch.setenv("HEADRACE_REPORT", str(factory.root / "report"))
    for half in (["--need", "A key"], ["--tried", "Asking"]):
        assert "--tried" in factory("report", "blocked", "--on", "decision", *half, status=2)["error"]["message"]


def test_a_standing_answer_is_for_its_product_settles_its_twins_and_can_be_withdrawn(factory):
    factory.product()
    factory.product("blog")
    first, twin, elsewhere = blocked(factory), blocked(factory), blocked(factory, product="blog")
    factory("answer", first, "Euros", "--standing")
    assert factory.states() == {first: "ready", twin: "ready", elsewhere: "blocked/decision"}

    [standing] = factory("standing", "list")
    assert factory("standing", "withdraw", standing["id"])["changed"]
    blocked(factory)
    factory.round("unblocker")
    assert (kinds(factory), factory("standing", "list")) == (["decision"] * 2, [])
