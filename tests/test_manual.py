import re

import pytest

from tarapp.cli.main import tarapp
from tarapp.domain.resources import MANUAL

PAGES = [*sorted(MANUAL.glob("*.md")), MANUAL.parent / "README.md"]


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", page.read_text("utf-8"))
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


def options(command):
    own = {name for option in command.params for name in (*option.opts, *option.secondary_opts)}
    return own.union(*map(options, getattr(command, "commands", {}).values()))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_to_a_file_and_a_heading(page):
    for name, anchor in re.findall(r"]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / (name or page.name)
        assert target.is_file(), name
        assert not anchor or anchor in anchors(target), f"{name}#{anchor}"


def test_the_readme_lists_every_page():
    readme = PAGES[-1].read_text("utf-8")
    assert [page.name for page in PAGES[:-1] if f"(docs/{page.name})" not in readme] == []


def test_every_option_in_the_manual_exists():
    manual = "".join(page.read_text("utf-8") for page in PAGES)
    uses = re.findall(r"(?m)(?:^|`)tarapp ([a-z][a-z-]*)([^`\n]*)", manual)
    commands = {name: options(tarapp.get_command(None, name)) for name in tarapp.list_commands(None)}
    named = {(name, option) for name, rest in uses if name in commands for option in re.findall(r"--[a-z-]+", rest)}
    assert len(named) > 50
    assert {(name, option) for name, option in named if option not in commands[name]} == set()
