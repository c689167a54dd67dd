"""Copies what the table page and the Foundry module share into the module, which must load from its own folder."""

import json
from pathlib import Path

ROOT = Path(__file__).parent.parent
SHARED = ROOT / "server/knockdown/shared_js"
MODULE = ROOT / "foundry-module"
SCRIPTS = MODULE / "scripts/shared"
NOTE = "/* A copy. Edit server/knockdown/shared_js/{name}, then run tools/copy_shared.py. */\n\n"


def _copy(path: Path) -> str:
    return NOTE.format(name=path.name) + path.read_text("utf-8")


def _words() -> str:
    """The module's language file, with the shared words among its own."""
    words = json.loads((MODULE / "lang/en.json").read_text("utf-8"))
    for group, texts in json.loads((SHARED / "en.json").read_text("utf-8")).items():
        words["KNOCKDOWN"].setdefault(group, {}).update(texts)
    return json.dumps(words, indent=2, ensure_ascii=False) + "\n"


def copies() -> dict[Path, str]:
    scripts = {SCRIPTS / path.name: _copy(path) for path in sorted(SHARED.glob("*.js"))}
    styles = {MODULE / "styles" / path.name: _copy(path) for path in sorted(SHARED.glob("*.css"))}
    return {**scripts, **styles, MODULE / "lang/en.json": _words()}


if __name__ == "__main__":
    for old in SCRIPTS.iterdir():
        old.unlink()
    for path, text in copies().items():
        path.write_text(text, "utf-8", newline="\n")
