"""Puts the built-in rules into the package, and writes the Foundry module with them in it to dist/."""

import json
import shutil
import sys

from knockdown.service.module_package import own_files, with_runtime, zipped
from knockdown.service.runtime import PACKAGE, files_under
from tools.build_runtime import ROOT, Files, build, write


def release_files(runtime: Files, repository: str | None = None) -> Files:
    """With the address of a GitHub repository, the manifest says where Foundry finds this release and the newest."""
    files = with_runtime(own_files(), runtime)
    if repository:
        manifest = json.loads(files["module.json"])
        manifest["url"] = repository
        manifest["manifest"] = f"{repository}/releases/latest/download/module.json"
        manifest["download"] = f"{repository}/releases/download/v{manifest['version']}/knockdown.zip"
        files["module.json"] = json.dumps(manifest, indent=2).encode()
    return {"knockdown.zip": zipped(files), "module.json": files["module.json"]}


if __name__ == "__main__":
    built = files_under(build())
    shutil.rmtree(PACKAGE / "runtime", ignore_errors=True)
    write(built, PACKAGE / "runtime")
    release = release_files(built, *sys.argv[1:])
    write(release, ROOT / "dist")
    print(f"Wrote dist/knockdown.zip ({len(release['knockdown.zip']) / 1e6:.1f} MB).")
