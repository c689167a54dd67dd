"""The Foundry module as files: a folder, a zip, and a manifest for Foundry's own installer."""

import io
import json
import zipfile
from functools import cache
from typing import Any

from knockdown.service.runtime import HOW_TO_GET, PACKAGE, files_under, runtime_files

MODULE_ID = "knockdown"
WITHOUT_RUNTIME = f"This copy of the module has no built-in rules, so it needs the service running. {HOW_TO_GET}"


@cache
def own_files() -> dict[str, bytes]:
    """From the checkout if this is one, so that edits show; a wheel carries its own copy."""
    checkout = PACKAGE.parent.parent / "foundry-module"
    return files_under(checkout if (checkout / "module.json").is_file() else PACKAGE / "foundry-module")


def with_runtime(files: dict[str, bytes], runtime: dict[str, bytes]) -> dict[str, bytes]:
    return files | {f"runtime/{name}": data for name, data in runtime.items()}


def module_files() -> dict[str, bytes]:
    return with_runtime(own_files(), runtime_files() or {"README.txt": WITHOUT_RUNTIME.encode()})


def manifest(base_url: str) -> dict[str, Any]:
    own: dict[str, Any] = json.loads(own_files()["module.json"])
    if not runtime_files():
        own["description"] += f" {WITHOUT_RUNTIME}"
    return {**own, "manifest": f"{base_url}/module.json", "download": f"{base_url}/module.zip"}


@cache
def archive() -> bytes:
    return zipped(module_files())


def zipped(files: dict[str, bytes]) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as written:
        for name, data in sorted(files.items()):
            entry = zipfile.ZipInfo(name)  # undated, so that every replica serves the same bytes
            entry.create_system = 3  # Unix, wherever it is made
            entry.external_attr = 0o100644 << 16
            written.writestr(entry, data, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()
