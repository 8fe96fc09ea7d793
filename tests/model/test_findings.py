import pytest

from headrace.model.findings import MAX_FINDINGS, MAX_OUTPUT, Finding, parse

GOOD = b'{"key": 7, "title": " Fix\\nit ", "body": null, "more": 1}\r\n'


@pytest.mark.parametrize(
    ("line", "fault"),
    [
        (b"\xff\xfe", "is not JSON"),
        (b"[" * 100_000, "is not JSON"),
        (b"[]", "is not a JSON object"),
        (b'{"key": true, "title": "T"}', "has no `key`"),
        (b'{"key": "' + b"k" * 301 + b'", "title": "T"}', "has no `key`"),
        (b'{"key": "k", "title": " "}', "has no `title`"),
        (b'{"key": "k", "title": "T", "body": [1]}', "has a `body` that is not text"),
    ],
    ids=range(7),
)
def test_a_bad_line_is_named_and_costs_no_good_one(line, fault):
    findings, words = parse(b"\n" + line + b"\n" + GOOD)
    assert findings == (Finding("7", "Fix it"),)
    assert f"line 2 {fault}" in words


def test_output_is_bounded_and_says_so():
    many = b"".join(b'{"key": %d, "title": "T"}\n' % number for number in range(MAX_FINDINGS + 1))
    findings, words = parse(many)
    assert (len(findings), words) == (MAX_FINDINGS, "only its first 1,000 findings are read")
    assert parse(GOOD + b"x" * MAX_OUTPUT) == ((Finding("7", "Fix it"),), "only the first 4 MB of its output are read")
