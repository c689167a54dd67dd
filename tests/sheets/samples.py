"""Our own small files, all of one ogre; and real ones from ../shared/characters, when that folder is there."""

import json

import pytest

from tests.support import ROOT

FIXTURES = sorted((ROOT / "tests/sheets/fixtures").iterdir())
SHARED = ROOT.parent / "shared/characters"
EXPECTED = json.loads((SHARED / "expected.json").read_text("utf-8")) if SHARED.is_dir() else {}
REAL = [SHARED / name for name in EXPECTED]

every_file = pytest.mark.parametrize("path", FIXTURES + REAL, ids=lambda path: path.name)
