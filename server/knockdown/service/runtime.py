"""The built-in rules: this package's upper layers with a Python for browsers. tools/build_runtime.py makes them."""

import hashlib
import json
import os
from functools import cache
from pathlib import Path

PACKAGE = Path(__file__).parent.parent
HOW_TO_GET = (
    "For built-in rules, use the zip or the wheel of a release, or run `make module` in a checkout (it needs Node)."
)
_IN_A_BROWSER = ("engine", "rules", "fight", "sheets", "rpc", "samples")


def files_under(folder: Path) -> dict[str, bytes]:
    found = {path.relative_to(folder).as_posix(): path for path in folder.rglob("*") if path.is_file()}
    return {name: found[name].read_bytes() for name in sorted(found) if "__pycache__" not in name}


def rules_files() -> dict[str, bytes]:
    """What a browser runs."""
    return {
        f"knockdown/{layer}/{name}": data
        for layer in _IN_A_BROWSER
        for name, data in files_under(PACKAGE / layer).items()
        if name.endswith((".py", ".json"))
    }


def fingerprint(files: dict[str, bytes]) -> str:
    digest = hashlib.sha256()
    for name, data in files.items():
        digest.update(f"{name}\0{len(data)}\0".encode() + data)
    return digest.hexdigest()[:20]


@cache
def runtime_files() -> dict[str, bytes]:
    """Empty if this install has none, or if they were built from other rules than these, as after a `git pull`."""
    folder = Path(os.environ.get("KNOCKDOWN_RUNTIME") or PACKAGE / "runtime")
    try:
        built_from = json.loads((folder / "runtime.json").read_bytes())["rules"]
    except (OSError, ValueError, KeyError):
        return {}
    return files_under(folder) if built_from == fingerprint(rules_files()) else {}
