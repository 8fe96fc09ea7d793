"""K4: a change to a protected path is validated on fresh clones, and waits for a person's hand."""

CONFIG = """\
version: 1
state_dir: {state}
store: postgresql://${{STORE_LOGIN}}@/factory?host={state}
products:
  shop: {{repo: .}}
  other: {{repo: {other}}}
teams:
  dev: {{agent: {{command: touch {ran}}}, workers: 1, env: [API_KEY]}}
"""


def test_a_changed_config_is_validated_apart_from_the_factory_and_lands_only_by_pack_apply(factory):
    named = {name: factory.root / f"named-{name}" for name in ("state", "other", "ran")}
    files = {"headrace.yaml": CONFIG.format(**named)}
    shop = factory.product(roadmap=["Add search"], files=files, checks=["grep -o 'workers: .' headrace.yaml"])
    factory.settings["products"]["shop"]["roadmap"] = False  # only the changed config reads it
    factory.team(script="sed 's/workers: 1/workers: 9/' headrace.yaml > new && mv new headrace.yaml")
    number = factory.add("Add workers")
    factory.settle()

    assert [(entry["kind"], entry["subject"]) for entry in factory("inbox")] == [("pack", "1")]
    assert [item["pack"] for item in factory("pack", "list")] == [["headrace.yaml"]]
    assert factory.refused("approve", number) == "protected-path"
    assert shop.branches() == ["main"]

    shown = factory("pack", "show", number)
    before, after, config = shown["evidence"]["exhibits"]
    assert (before["output"][-10:], after["output"][-10:]) == ("workers: 1", "workers: 9")
    assert config["passed"]
    assert 'start  shop/"Add search"' in config["output"]
    assert "other repositories: other" in config["output"]
    assert not [path for path in named.values() if path.exists()]
    assert "workers: 9" in shown["diff"]
    assert f"headrace pack apply 1@{shown['item']['head'][:12]}" in factory.cli("pack", "show", number).out

    assert factory.refused("pack", "apply", f"{number}@0000000") == "stale-approval"
    factory("pack", "apply", f"{number}@{shown['item']['head']}")
    factory.settle()

    assert shop.landed() == [number]
    assert factory("pack", "list") == []
