"""Public roadmaps against what cmark-gfm finds in them. They keep their own licences, so they are not in this repo."""

import json
import re
from pathlib import Path

import pytest

from headrace.model.milestone import Mark
from headrace.roadmap import read, strike, unstrike

CORPUS = Path(__file__).resolve().parents[3] / "shared" / "roadmaps"
FILES = sorted(CORPUS.glob("*--*.md"))
GFM_TASK = re.compile(r"[\s>]*(?:[-*+]|\d+[.)])\s+\[[ xX]\]")

pytestmark = pytest.mark.skipif(not FILES, reason="the corpus of public roadmaps is not here")


@pytest.fixture(scope="module")
def expected():
    return json.loads((CORPUS / "expected.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.stem)
def test_a_public_roadmap_is_read_as_github_reads_it(path, expected):
    data = path.read_bytes()
    roadmap, lines = read(data), data.decode("utf-8-sig").split("\n")
    tasks = [m for m in roadmap.milestones if GFM_TASK.match(lines[m.line - 1])]

    assert [(m.title, m.depth, m.leaf, m.status is Mark.DONE, m.status is Mark.STRUCK) for m in tasks] == [
        (item["text"], item["depth"], item["leaf"], item["checked"] and not item["struck"], item["struck"])
        for item in expected.get(path.name, [])
    ]
    assert roadmap.milestones or roadmap.notes


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.stem)
def test_a_public_roadmap_survives_a_kill_and_a_revival(path):
    data = path.read_bytes()
    keys = {m.key for m in read(data).milestones if m.status in (Mark.OPEN, Mark.SKIPPED)}
    struck = strike(data, keys)

    assert {m.key for m in read(struck).milestones if m.status is Mark.STRUCK} >= keys
    assert unstrike(struck, keys) == data
