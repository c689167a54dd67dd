"""Writes the table page with the built-in rules to dist/site, as files for any static host."""

import json
import shutil

from knockdown.service.pages import index_for, page_files
from knockdown.service.runtime import files_under, fingerprint
from tools.build_runtime import ROOT, Files, build, integrity, write
from tools.site_icon import ACCENT, PAPER, icon

# A static host may send no headers of ours, so the page carries its own policy.
_POLICY = "default-src 'self'; base-uri 'none'; form-action 'none'"
_HEAD = f"""<meta http-equiv="Content-Security-Policy" content="{_POLICY}" />
    <link rel="icon" href="./icon-192.png" />
    <link rel="apple-touch-icon" href="./icon-192.png" />
    <link rel="manifest" href="./manifest.json" />"""
_SIZES = (192, 512)
# With no `id`, a browser knows an installed site by its address, so two on one origin are two apps.
_MANIFEST = {
    "name": "Knockdown",
    "description": "A combat tracker for GURPS, Traveller and D6.",
    "start_url": "./",
    "scope": "./",
    "display": "standalone",
    "theme_color": f"#{bytes(ACCENT).hex()}",
    "background_color": f"#{bytes(PAPER).hex()}",
    "icons": [
        {"src": f"icon-{size}.png", "sizes": f"{size}x{size}", "type": "image/png", "purpose": purpose}
        for size in _SIZES
        for purpose in ("any", "maskable")
    ],
}


def site_files(runtime: Files) -> Files:
    """The code goes in a folder named for its content, so that no cache can mix two versions."""
    code = {name: data for name, data in page_files().items() if not name.endswith(".html")}
    code |= {f"runtime/{name}": data for name, data in runtime.items()}
    top = {f"icon-{size}.png": icon(size) for size in _SIZES}
    top["manifest.json"] = json.dumps(_MANIFEST, indent=2).encode()
    page = index_for("built-in").decode()
    worker = (ROOT / "site/service-worker.js").read_text("utf-8")
    folder = f"app-{fingerprint({**code, **top, 'page': (page + _HEAD).encode(), 'worker': worker.encode()})}"

    page = _replaced(page, '="./', f'="./{folder}/')
    top["index.html"] = _replaced(page, '<link rel="icon" href="data:," />', _HEAD).encode()
    files = top | {f"{folder}/{name}": data for name, data in code.items()}
    kept = {name: integrity(data) for name, data in files.items() if "/licenses/" not in name}
    version = json.dumps({"folder": folder, "files": kept}, indent=2)
    return files | {"service-worker.js": _replaced(worker, '{ folder: "", files: {} }', version).encode()}


def _replaced(text: str, old: str, new: str) -> str:
    if old not in text:
        raise ValueError(f"The site's source no longer has {old}")
    return text.replace(old, new)


if __name__ == "__main__":
    site = site_files(files_under(build()))
    shutil.rmtree(ROOT / "dist/site", ignore_errors=True)
    write(site, ROOT / "dist/site")
    print(f"Wrote dist/site ({sum(map(len, site.values())) / 1e6:.1f} MB).")
