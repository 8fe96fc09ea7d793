import pytest

from headrace.roadmap import strike, tick, unstrike


@pytest.mark.parametrize("codec", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_tick_changes_one_character_whatever_the_encoding(codec):
    text = "* [ ] Café  \r\n\n> 1.\xa0[{}] Crème [ ]\r"
    assert tick(text.format(" ").encode(codec), ["crème", "unknown"]) == text.format("x").encode(codec)


def test_parents_are_ticked_with_their_last_open_child():
    data = b"- [ ] A\n  - [ ] B\n    - [ ] C\n    - [ ] D\n    - [-] E\n- [ ] F\n  - [x] G\n"
    once = tick(data, ["a/b/c"])

    assert once == data.replace(b"[ ] C", b"[x] C")
    assert tick(once, ["a/b/d"]) == data.replace(b"[ ]", b"[x]", 4)


def test_a_child_in_progress_keeps_its_parent_open():
    assert tick(b"- [ ] A\n  - [ ] B\n  - [~] C", ["a/b"]) == b"- [ ] A\n  - [x] B\n  - [~] C"


def test_a_table_is_ticked_in_its_own_style():
    table = "| Task | Status |\n|-|-|\n| Cart | {} |\n"
    assert tick(table.format("⬜").encode(), ["cart"]) == table.format("✅").encode()


@pytest.mark.parametrize("data", [b"- [X] A", b"- [-] A", b"- [ ] ~~A~~"])
def test_what_is_closed_is_neither_ticked_nor_struck(data):
    assert tick(data, ["a"]) == strike(data, ["a"]) == data


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("- [ ] Add cart \r\n", "- [ ] ~~Add cart~~ \r\n"),
        ("- [ ] **Add** cart <!-- headrace: gated -->", "- [ ] ~~**Add** cart~~ <!-- headrace: gated -->"),
        ("> - [ ] Add\n>   cart\n>\n>   Text.", "> - [ ] ~~Add\n>   cart~~\n>\n>   Text."),
        ("- [ ] ~~Add~~ cart", "- [-] ~~Add~~ cart"),
        ("- [ ] Add cart\\", "- [-] Add cart\\"),
        ("| a | b |\n|-|-|\n| ☐ | Add cart |", "| a | b |\n|-|-|\n| ☐ | ~~Add cart~~ |"),
    ],
)
def test_a_strike_marks_the_title_and_can_be_taken_back(before, after):
    assert strike(before.encode(), ["add-cart"]) == after.encode()
    assert unstrike(after.encode(), ["add-cart"]) == before.encode()
