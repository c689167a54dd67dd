"""The JavaScript that the page and the module share."""

import json
import re

import pytest

from tests.support import ROOT
from tools.copy_shared import SCRIPTS, SHARED, copies

RELEASED = ["client", "dom", "fields", "protocol", "working"]


def test_the_modules_copy_is_fresh_and_holds_nothing_else():
    stale = [path.name for path, text in copies().items() if not path.is_file() or path.read_text("utf-8") != text]
    extra = [path.name for path in SCRIPTS.iterdir() if path not in copies()]
    assert stale + extra == [], "Edit server/knockdown/shared_js, then run `python tools/copy_shared.py`."


def test_the_shared_words_are_all_that_the_page_needs():
    words = json.loads((SHARED / "en.json").read_text("utf-8"))
    scripts = [*SHARED.glob("*.js"), *(ROOT / "server/knockdown/web").rglob("*.js")]
    keys = {key for path in scripts for key in re.findall(r'\bt\("(\w+)\.(\w+)"', path.read_text("utf-8"))}
    assert len(keys) > 5
    assert [(group, name) for group, name in keys if name not in words.get(group, {})] == []


@pytest.mark.parametrize("path", ["lang/en.json", "styles/shared.css", *(f"scripts/shared/{n}.js" for n in RELEASED)])
def test_the_released_addresses_still_answer(service, path):
    assert service.get(f"/module/{path}") == (ROOT / "foundry-module" / path).read_bytes()
