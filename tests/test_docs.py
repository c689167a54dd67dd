"""The docs' examples run, and their links lead somewhere."""

import os
import re
import shlex
import subprocess
import sys

import pytest

from tests.support import ROOT, run_cli

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
EXAMPLES = [
    example
    for name in ("examples", "tables")
    for example in re.findall(r"```(\w+)\n(.*?)```", (ROOT / f"docs/{name}.md").read_text("utf-8"), re.DOTALL)
]
RUNNERS = {"sh": ["sh", "-c"], "python": [sys.executable, "-c"], "js": ["node", "--input-type=module", "-e"]}


def test_the_readmes_wound():
    command, _, output = re.search(r"```\w+\n\$ (knockdown hit .*?)```", PAGES[0].read_text("utf-8"), re.DOTALL)[
        1
    ].partition("\n")
    assert run_cli(*shlex.split(command)[1:]).stdout == output


@pytest.mark.parametrize(("language", "code"), EXAMPLES, ids=[language for language, _ in EXAMPLES])
def test_an_example_prints_what_its_comments_say(service, language, code):
    command = [*RUNNERS[language], code.replace("http://127.0.0.1:3420", service.url)]
    output = subprocess.check_output(command, text=True, timeout=60, env={**os.environ, "no_proxy": "*"})
    promised = re.findall(r"^\s*(?:#|//) (.*)", code, re.MULTILINE)
    assert promised
    assert [line for line in promised if line not in output] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for link in re.findall(r'(?:\]\(|src=")(?!http)([^)"]+)', page.read_text("utf-8")):
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        assert target.exists(), link
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings], link
