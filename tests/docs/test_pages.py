"""The docs say what the code does."""

import ast
import re
import shlex
from importlib import import_module
from pathlib import Path

import click
import pytest
import yaml

from headrace.cli import headrace
from headrace.config import load
from tests.docs import commands_page

ROOT = Path(__file__).parents[2]
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])
SOURCES = sorted((ROOT / "src/headrace").rglob("*.py"))
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def blocks(page, *languages):
    found = re.findall(r"(?ms)^```(\w*)\n(.*?)^```", page.read_text())
    return [text for language, text in found if language in languages]


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", page.read_text())
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_the_commands_page_is_what_the_commands_say():
    assert commands_page.PAGE.read_text() == commands_page.page(), "run ./dev docs"


def test_the_readme_lists_every_page():
    readme = (ROOT / "README.md").read_text()

    assert [page.name for page in ROOT.glob("docs/*.md") if f"(docs/{page.name})" not in readme] == []


@each_page
def test_every_link_leads_somewhere(page):
    links = re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text())
    targets = [(page.parent / path if path else page, anchor) for path, anchor in links]

    assert [(to, at) for to, at in targets if not to.exists() or (at and at not in anchors(to))] == []


def parses(words):
    command, context = headrace, click.Context(headrace)
    while isinstance(command, click.Group) and words and command.get_command(context, words[0]):
        command, words = command.get_command(context, words[0]), words[1:]
    try:
        command.make_parser(click.Context(command)).parse_args(words)
    except click.UsageError:
        return False
    return command is not headrace


@each_page
def test_every_command_in_an_example_exists_with_its_flags(page):
    lines = re.findall(
        r"(?m)^(?:\$ )?headrace (.*?)(?:\s{3,}\(.*| [>|] .*)?$", "".join(blocks(page, "sh", "console", "text", ""))
    )

    assert [line for line in lines if not parses(shlex.split(line, comments=True))] == []


def test_a_wrong_example_would_be_caught():
    assert [parses(words) for words in (["pack", "list"], ["pack", "list", "--all"], ["lsit"])] == [True, False, False]


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "yaml")], ids=lambda page: page.name)
def test_every_config_in_an_example_loads(page, tmp_path):
    least = {"version": 1, "products": {"shop": {"repo": "."}}, "teams": {"dev": {"agent": "claude"}}}
    for text in blocks(page, "yaml"):
        example = least | yaml.safe_load(text)
        (tmp_path / "headrace.yaml").write_text(yaml.safe_dump(example))

        assert list(load(tmp_path / "headrace.yaml").teams) == sorted(example["teams"])


def test_the_readmes_five_commands_reach_a_merge(factory, monkeypatch):
    checkout = factory.product(files={"Makefile": "test:\n\ttest -e README.md\n"}).clone
    factory.path.unlink()
    factory.path = checkout / "headrace.yaml"
    monkeypatch.chdir(checkout)
    init, *rest = (shlex.split(line, comments=True)[1:] for line in blocks(ROOT / "README.md", "sh")[1].splitlines())

    factory(*init, "--agent-command", "echo Changes > CHANGELOG.md")
    for words in rest:
        factory(*words)

    assert (len(rest), (checkout / "CHANGELOG.md").read_text()) == (4, "Changes\n")


def test_the_reasons_page_has_every_wait_and_nothing_that_the_source_lacks():
    listed = set(
        re.findall(r"`([a-z-]+)`", " ".join(re.findall(r"(?m)^\| (`.*?) \|", (ROOT / "docs/reasons.md").read_text())))
    )
    waits, strings = set(), set()
    for path in SOURCES:
        for node in ast.walk(ast.parse(path.read_text())):
            match node:
                case ast.Constant(str(text)):
                    strings.add(text)
                case ast.Call(ast.Name("Wait"), [ast.Constant(code), *_]):
                    waits.add(code)
                case ast.Call(ast.Name("Wait"), [ast.Name(name), *_]) if name.isupper():
                    module = ".".join(path.relative_to(ROOT / "src").with_suffix("").parts)
                    waits.add(getattr(import_module(module), name))

    assert waits - listed == {"done", "cancelled"}
    assert listed - strings == {"product-killed", "product-archived"}  # which are made from the status
