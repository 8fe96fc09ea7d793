import pytest

from headrace.roadmap import read


def waits(text):
    milestones = read(text.encode()).milestones
    titles = {m.key: m.title for m in milestones}
    return {m.title: "".join(sorted(titles[key] for key in m.waits_for)) for m in milestones if m.waits_for}


def test_bullets_build_in_parallel_and_numbers_in_sequence():
    assert waits("- [ ] A\n- [ ] B\n\n1. [ ] C\n2. [ ] D\n3. [ ] E") == {"D": "C", "E": "D"}


def test_a_numbered_list_goes_on_past_a_paragraph():
    assert waits("1. [ ] A\n\nA remark.\n\n2. [ ] B") == {"B": "A"}


def test_a_step_waits_for_every_leaf_of_the_step_before():
    assert waits("1. [ ] P\n   - [ ] A\n   - [ ] B\n2. Q\n   - [ ] C\n   - [ ] D") == {"C": "AB", "D": "AB"}


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("## Phase 1: Core", "## 🚀 Phase 2"),
        ("## Phase 0a", "## Phase 0b"),
        ("## Stage IV", "## Stage IX"),
        ("## Phase B", "## Phase C"),
        ("## v0.9", "## Next: v0.10"),
        ("## 1. Core", "## 2. Polish"),
        ("## Q4 2026", "## Q1 2027"),
        ("**Week 1**", "**Week 2**"),
    ],
)
def test_numbered_headings_build_by_number_whichever_is_on_top(first, second):
    early, late = f"{first}\n- [ ] A\n- [ ] B\n\n", f"{second}\n- [ ] C\n\n"
    assert waits(early + late + "## Chores\n- [ ] D") == waits(late + early) == {"C": "AB"}


@pytest.mark.parametrize("middle", ["[x] B", "[-] B", "[~] B", "[ ] Publish to PyPI"])
def test_order_passes_through_what_is_closed_skipped_or_gated(middle):
    assert waits(f"1. [ ] A\n2. {middle}\n3. [ ] C")["C"] == "A"


def test_markers_override_the_form_of_a_list():
    assert waits("## X <!-- headrace: sequence -->\n- [ ] A\n- [ ] B") == {"B": "A"}
    assert waits("Intro.\n\n<!-- headrace: sequence -->\n- [ ] A\n- [ ] B") == {"B": "A"}
    assert waits("- [ ] A <!-- headrace: sequence -->\n- [ ] B") == {"B": "A"}
    assert waits("<!-- headrace: parallel -->\n1. [ ] A\n2. [ ] B") == {}
    assert waits("# X <!-- headrace: parallel -->\n## Phase 1\n- [ ] A\n## Phase 2\n- [ ] B") == {}


def test_after_replaces_a_place_and_what_follows_still_waits_for_all():
    assert waits("1. [ ] A\n2. [ ] B\n3. [ ] C <!-- headrace: after a -->\n4. [ ] D") == {"B": "A", "C": "A", "D": "BC"}


def test_after_can_name_a_later_heading_by_its_first_part():
    assert waits("- [ ] A <!-- headrace: after Data -->\n## Data: tables\n- [ ] B\n- [ ] C") == {"A": "BC"}


@pytest.mark.parametrize(
    ("text", "expected", "cause"),
    [
        ("1. [ ] A\n2. [ ] B <!-- headrace: after Z -->", {"B": "A"}, "names no other"),
        ("1. [ ] A <!-- headrace: after B -->\n2. [ ] B", {"B": "A"}, "cycle"),
        ("- [ ] A <!-- headrace: after B -->\n- [ ] B <!-- headrace: after A -->", {"B": "A"}, "cycle"),
        ("- [ ] P\n  - [ ] A <!-- headrace: after P -->", {}, "cycle"),
    ],
)
def test_an_after_that_cannot_hold_is_ignored_with_a_note(text, expected, cause):
    (note,) = read(text.encode()).notes
    assert cause in note
    assert waits(text) == expected


def test_a_phase_shares_one_tuple_that_names_only_the_phase_before():
    text = "".join(f"## Phase {p}\n- [x] Done\n" + "".join(f"- [ ] T{n}\n" for n in range(200)) for p in range(3))
    last = read(text.encode()).milestones[-200:]
    assert len({id(m.waits_for) for m in last}) == 1
    assert last[0].waits_for == tuple(f"phase-1/t{n}" for n in range(200))
