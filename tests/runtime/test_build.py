"""What is built, and which installs hand it out."""

import io
import json
import os
import re
import shutil
import sys
import tomllib
import zipfile
from urllib.error import HTTPError

import pytest

from knockdown.rpc.methods import VERSION
from knockdown.service.runtime import files_under, rules_files
from tests.support import ROOT, run_cli
from tests.test_packaging import as_git_repository, run
from tools.build_module import release_files
from tools.build_runtime import UNUSED, pinned


def unzipped(data):
    archive = zipfile.ZipFile(io.BytesIO(data))
    return {name: archive.read(name) for name in archive.namelist()}


def installed(folder, runtime):
    said = run_cli("install-module", "--zip", cwd=folder, env={**os.environ, "KNOCKDOWN_RUNTIME": str(runtime)}).stdout
    return said, (folder / "knockdown.zip").read_bytes()


def test_a_release_is_small_has_every_licence_and_tells_foundry_where_to_update(runtime):
    release = release_files(files_under(runtime), "https://example.com/knockdown")
    files, manifest = unzipped(release["knockdown.zip"]), json.loads(release["module.json"])
    assert len(release["knockdown.zip"]) < 10**7
    assert files["module.json"] == release["module.json"]
    assert manifest["download"] == f"https://example.com/knockdown/releases/download/v{VERSION}/knockdown.zip"
    assert manifest["manifest"] == "https://example.com/knockdown/releases/latest/download/module.json"
    licensed = ("knockdown", "python", *json.loads(files["runtime/runtime.json"])["versions"])
    assert {"runtime/worker.js", *(f"runtime/licenses/{name}.txt" for name in licensed)} <= set(files)


def test_versions_agree():
    locked = dict(re.findall(r"^(\S+)==(\S+)", (ROOT / "requirements.txt").read_text(), re.MULTILINE))
    assert pinned() == {name: locked[name] for name in ("defusedxml", "msgspec", "rapidfuzz")}
    assert tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"] == VERSION
    assert f'VERSION = "{VERSION}"' in (ROOT / "server/knockdown/shared_js/protocol.js").read_text()


def test_an_install_with_the_runtime_hands_it_out(runtime, service_with_runtime, tmp_path):
    said, archive = installed(tmp_path, runtime)
    assert "nothing else to start" in said
    assert archive == service_with_runtime.get("/module.zip") == release_files(files_under(runtime))["knockdown.zip"]


async def test_a_browser_that_has_a_file_is_not_sent_it_again(service_with_runtime, window):
    url = f"{service_with_runtime.url}/runtime/msgspec.wasm"
    first = await window.request.get(url)
    again = await window.request.get(url, headers={"If-None-Match": first.headers["etag"]})
    assert (first.status, first.headers["content-type"], again.status) == (200, "application/wasm", 304)


def test_an_install_without_it_says_how_to_get_it(service):
    assert "make module" in json.loads(service.get("/module.json"))["description"]
    assert b"make module" in unzipped(service.get("/module.zip"))["runtime/README.txt"]
    with pytest.raises(HTTPError, match="404") as refused:
        service.get("/runtime/worker.js")
    assert b"make module" in refused.value.read()


def test_a_runtime_built_from_other_rules_is_not_handed_out(runtime, tmp_path):
    stale = shutil.copytree(runtime, tmp_path / "stale")
    (stale / "runtime.json").write_text('{"rules": "others"}')
    said, archive = installed(tmp_path, stale)
    assert "make module" in said
    assert "runtime/worker.js" not in unzipped(archive)


def test_a_wheel_built_after_make_module_carries_it(runtime, tmp_path):
    source, site = tmp_path / "source", tmp_path / "site"
    as_git_repository(source)
    shutil.copytree(runtime, source / "server/knockdown/runtime")
    run(sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path, cwd=source)
    shutil.unpack_archive(next(tmp_path.glob("*.whl")), site, "zip")
    away = {**os.environ, "PYTHONPATH": str(site), "KNOCKDOWN_RUNTIME": ""}
    run_cli("install-module", "--zip", cwd=tmp_path, env=away)
    files = unzipped((tmp_path / "knockdown.zip").read_bytes())
    assert files["runtime/rules.zip"] == (runtime / "rules.zip").read_bytes()


def test_the_rules_import_nothing_that_is_left_out_of_the_standard_library():
    imports = re.findall(r"^\s*(?:import|from) (\w+)", b"\n".join(rules_files().values()).decode(), re.MULTILINE)
    assert "msgspec" in imports
    assert set(imports) & set(UNUSED.split()) == set()
