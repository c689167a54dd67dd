"""The Foundry module as files: a folder, a zip, and a manifest for Foundry's own installer."""

import io
import json
import zipfile
from functools import cache
from pathlib import Path
from typing import Any

MODULE_ID = "knockdown"
_PACKAGE = Path(__file__).parent.parent


def files_under(folder: Path) -> dict[str, bytes]:
    return {
        path.relative_to(folder).as_posix(): path.read_bytes() for path in sorted(folder.rglob("*")) if path.is_file()
    }


@cache
def module_files() -> dict[str, bytes]:
    """From the checkout if this is one, so that edits show; a wheel carries its own copy."""
    checkout = _PACKAGE.parent.parent / "foundry-module"
    return files_under(checkout if (checkout / "module.json").is_file() else _PACKAGE / "foundry-module")


def manifest(base_url: str) -> dict[str, Any]:
    own: dict[str, Any] = json.loads(module_files()["module.json"])
    return {**own, "manifest": f"{base_url}/module.json", "download": f"{base_url}/module.zip"}


@cache
def archive() -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as zipped:
        for name, data in module_files().items():
            entry = zipfile.ZipInfo(name)  # undated, so that every replica serves the same bytes
            entry.external_attr = 0o100644 << 16
            zipped.writestr(entry, data, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()
