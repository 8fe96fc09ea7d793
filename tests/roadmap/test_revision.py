import pytest

from headrace.roadmap import Followed, follow, read


def followed(before, after):
    return follow([(m.key, m.title) for m in read(before.encode()).milestones], read(after.encode()))


def test_reordering_emphasis_ticks_and_markers_change_no_key():
    result = followed("- [ ] Cart\n- [ ] Tax", "\n1. [x] **TAX**\n2. [ ] ~~Cart~~ <!-- headrace: gated -->")
    assert result == Followed({}, {}, frozenset())


def test_a_line_is_followed_to_another_heading():
    assert followed("# Next\n- [ ] Cart", "# Now\n- [ ] Cart").moved == {"next/cart": "now/cart"}


def test_equal_titles_follow_their_own_renamed_headings():
    result = followed("# API\n- [ ] Tests\n# Web\n- [ ] Tests", "# Web app\n- [ ] Tests\n# API v2\n- [ ] Tests")
    assert result.moved == {"api/tests": "api-v2/tests", "web/tests": "web-app/tests"}


@pytest.mark.parametrize(
    ("old", "new", "verdict"),
    [
        ("Add CSV export", "Implement the CSV exports", "moved"),
        ("Add CSV exprot", "Add CSV export", "moved"),
        ("Add CSV export", "Add CSV export for orders (#12)", "moved"),
        ("E-mail alerts", "Email alerts", "moved"),
        ("Add CSV export", "Add PDF export", "doubtful"),
        ("Add CSV export", "Remove CSV export", "doubtful"),
        ("Add CSV export", "Test CSV export", "doubtful"),
        ("Convert CSV to JSON", "Convert JSON to CSV", "doubtful"),
        ("Add CSV export", "Add CSV import", "gone"),
        ("Support Python 3.12", "Support Python 3.13", "gone"),
        ("Add CSV export", "Add dark mode", "gone"),
    ],
)
def test_a_changed_title_is_the_same_work_other_work_or_a_doubt(old, new, verdict):
    result = followed(f"- [ ] {old}", f"- [ ] {new}")
    assert [name for name, keys in vars(result).items() if keys] == [verdict]


def test_it_is_no_rewording_while_the_old_title_stands():
    assert followed("- [ ] CSV export", "- [ ] CSV export\n- [ ] CSV exports") == Followed({}, {}, frozenset())


def test_a_deleted_line_is_not_taken_for_one_that_was_always_there():
    assert followed("- [ ] CSV export\n- [ ] CSV exports", "- [ ] CSV exports").gone == {"csv-export"}


def test_a_line_split_in_two_is_a_doubt():
    result = followed("- [ ] CSV export", "- [ ] CSV export of orders\n- [ ] CSV export of users")
    assert (result.moved, list(result.doubtful)) == ({}, ["csv-export"])
