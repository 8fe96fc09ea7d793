import psutil

from headrace.model.times import DAY


def test_one_transaction_cancels_work_in_every_state_and_nothing_touches_it_again(factory):
    shop, latch = factory.product(roadmap=["Publish the report"]), factory.latch()
    script = f"""
        echo work > "item-$HEADRACE_ITEM.txt"
        case $HEADRACE_TITLE in
          Fails) exit 1 ;;
          Blocks) headrace report blocked --on decision --need Which --tried Both ;;
          Runs) {latch.wait} ;;
        esac"""
    factory.team(script=script)
    approved = factory.add("Approved")
    factory.add("Fails")
    factory.add("Blocks")
    factory.settle()
    running = factory.add("Runs")
    agent = psutil.Process(factory.context.runner.look(factory.working(running).id).pid)
    factory.add("Queued", "--assign", "dev")
    factory("approve", approved)
    before = ["approved", "failed/implement", "blocked/decision", "picked-up", "ready"]
    assert list(factory.states().values()) == before

    factory("product", "kill", "shop", "--reason", "No demand")

    assert set(factory.states().values()) == {"cancelled"}
    spawned = len(factory.events("spawned"))
    factory.settle()
    factory.clock.advance(30 * DAY)
    factory.settle()
    assert not agent.is_running()
    assert list(factory.states().values()) == ["cancelled"] * 5
    assert (len(factory.events("spawned")), shop.landed(), factory("inbox")) == (spawned, [], [])
    assert shop.read("ROADMAP.md") == "- [ ] ~~Publish the report~~"
    assert {"headrace/1", "headrace/2", "headrace/3"} <= set(shop.branches())
    assert factory.refused("retry", approved) == "product-killed"
