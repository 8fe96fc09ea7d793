import os
from dataclasses import replace
from graphlib import TopologicalSorter

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from headrace.model.milestone import Mark
from headrace.roadmap import RoadmapError, follow, read, strike, tick, unstrike
from headrace.roadmap.markdown import _parsed, phrase

seeded = settings(
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=int(os.environ.get("ROADMAP_EXAMPLES", "80")),
    suppress_health_check=[HealthCheck.too_slow],
)

WORDS = ["cart", "tax", "café", "Ship", "**bold**", "**a_b:**", "`x`", "`*`", "[link](a.md)", "~~old~~", "#12", "a_b"]
NOISE = [*" \t\n\r\xa0\u2028\x0c*_`~[]()<>|\\&#-=!:⬜✅", "```", "<!--", "-->", "- [ ] ", "1. ", "|-|-|\n", "&amp;"]
MARKERS = [f" <!-- headrace: {word} -->" for word in ("gated", "sequence", "parallel", "after cart", "after tax")]


def joined(pieces, separator, size):
    return st.lists(st.sampled_from(pieces), min_size=1, max_size=size).map(separator.join)


items = st.tuples(
    st.sampled_from(["", "", "  ", "    ", "\t", "> "]),
    st.sampled_from(["- ", "* ", "1. ", "-\t"]),
    st.sampled_from(["[ ] ", "[ ] ", "[ ]\xa0", "[x] ", "[-] ", ""]),
    joined(WORDS, " ", 3),
    st.sampled_from(["", "", "  ", "\n   more", *MARKERS]),
).map("".join)
others = st.sampled_from(["", "## Phase 1", "## Phase 2", "## Someday", "Prose."])
roadmaps = st.builds(
    lambda lines, end, codec: end.join(lines).encode(codec),
    st.lists(st.one_of(items, items, others), min_size=3, max_size=12),
    st.sampled_from(["\n", "\r\n"]),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
)
noise = joined(WORDS + NOISE + MARKERS + ["\n- [ ] "] * 6, "", 40).map(str.encode)


def unordered(data):
    return [replace(m, waits_for=()) for m in read(data).milestones]


@seeded
@given(roadmaps)
def test_a_tick_changes_one_status_and_at_most_its_parents(data):
    before = unordered(data)
    for leaf in [m for m in before if m.leaf and m.status is Mark.OPEN]:
        ticked = tick(data, [leaf.key])
        changed = [(old, new) for old, new in zip(before, unordered(ticked), strict=True) if old != new]

        assert changed[-1][0] == leaf
        assert all(new == replace(old, status=Mark.DONE) for old, new in changed)
        assert all(old.title in leaf.parents for old, _ in changed[:-1])
        assert sum(a != b for a, b in zip(data, ticked, strict=True)) == len(changed)


@seeded
@given(roadmaps)
def test_a_strike_keeps_every_key_and_unstrike_restores_every_byte(data):
    before = read(data).milestones
    keys = {m.key for m in before if m.status in (Mark.OPEN, Mark.SKIPPED)}
    struck = strike(data, keys)

    assert [(m.key, m.status) for m in read(struck).milestones] == [
        (m.key, Mark.STRUCK if m.key in keys else m.status) for m in before
    ]
    assert unstrike(struck, keys) == data


@seeded
@given(roadmaps)
def test_order_never_deadlocks(data):
    milestones = read(data).milestones
    holding = {m.key for m in milestones if m.leaf and m.status is Mark.OPEN and not m.gated}

    assert all(holding.issuperset(m.waits_for) for m in milestones)
    assert len(list(TopologicalSorter({m.key: m.waits_for for m in milestones}).static_order())) == len(milestones)


@seeded
@given(roadmaps, roadmaps)
def test_every_vanished_key_is_accounted_for_once(old, new):
    before, now = {m.key: m.title for m in read(old).milestones}, {m.key for m in read(new).milestones}
    result = follow(list(before.items()), read(new))
    targets = [*result.moved.values(), *result.doubtful.values()]

    assert sorted([*result.moved, *result.doubtful, *result.gone]) == sorted(before.keys() - now)
    assert len(targets) == len((now - before.keys()).intersection(targets))


@seeded
@given(st.one_of(noise, noise, st.binary()))
def test_any_bytes_give_milestones_a_note_or_a_refusal(data):
    try:
        roadmap = read(data)
    except RoadmapError:
        return
    keys = [m.key for m in roadmap.milestones]
    live = [m.key for m in roadmap.milestones if m.status is Mark.OPEN]

    assert keys or roadmap.notes
    assert len(keys) == len(set(keys))
    assert unstrike(strike(data, live), live) == data
    assert all(m.status is not Mark.OPEN for m in read(tick(data, live)).milestones)


@seeded
@given(joined([*WORDS, *"    *_`[]()!:.&\\"], "", 8))
def test_the_short_cut_for_simple_titles_agrees_with_the_parser(title):
    assert phrase(title, 0, {}) == _parsed(title, 0, {})
