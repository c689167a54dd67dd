import io
import json
import os
import shlex
import subprocess
import sys
import zipfile

import pytest

from knockdown.cli.install import usual_folders
from knockdown.cli.shortcut import launcher
from knockdown.service.module_package import module_files
from tests.support import run_cli


@pytest.fixture
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("LOCALAPPDATA", str(tmp_path / "Local"))
    monkeypatch.delenv("XDG_DATA_HOME", raising=False)
    return tmp_path


@pytest.mark.parametrize(
    ("platform", "folder"),
    [
        ("win32", "Local/FoundryVTT"),
        ("darwin", "Library/Application Support/FoundryVTT"),
        ("linux", ".local/share/FoundryVTT"),
    ],
)
def test_where_each_system_keeps_foundrys_data(home, platform, folder):
    assert usual_folders(platform)[0] == home / folder


def test_it_follows_a_moved_data_folder_and_replaces_an_old_version(home):
    config, module = usual_folders(sys.platform)[0] / "Config", home / "elsewhere/Data/modules/knockdown"
    for folder in (config, module, config.parent / "Data"):
        folder.mkdir(parents=True)
    (config / "options.json").write_text(json.dumps({"dataPath": str(home / "elsewhere")}), "utf-8-sig")
    for name in ("module.json", "gone.js"):
        (module / name).write_text("old")
    assert run_cli("install-module").returncode == 0
    assert {path.relative_to(module).as_posix(): path.read_bytes() for path in module.rglob("*.*")} == module_files()


@pytest.mark.parametrize("named", [".", "Data", "Data/modules"])
def test_data_dir_may_be_any_of_the_folders_people_name(home, named):
    (home / "Data/modules").mkdir(parents=True)
    run_cli("install-module", "--data-dir", home / named)
    assert (home / "Data/modules/knockdown/scripts/main.js").is_file()


def test_it_says_when_there_is_no_foundry_and_removes_nothing_that_is_not_ours(home):
    result = run_cli("install-module")
    assert (result.returncode, result.stderr.count("\n")) == (1, 1)
    assert "--data-dir" in result.stderr
    (home / "Data/modules/knockdown").mkdir(parents=True)
    (notes := home / "Data/modules/knockdown/notes.txt").write_text("mine")
    assert run_cli("install-module", "--data-dir", home).returncode == 1
    assert notes.exists()


def test_the_service_serves_the_manifest_and_the_same_zip(home, service):
    run_cli("install-module", "--zip", cwd=home)
    manifest = json.loads(service.get("/module.json"))
    assert (manifest["id"], manifest["download"]) == ("knockdown", f"{service.url}/module.zip")
    assert service.get("/module.zip") == (home / "knockdown.zip").read_bytes()
    names = zipfile.ZipFile(io.BytesIO(service.get("/module.zip"))).namelist()
    assert {"module.json", *manifest["esmodules"], *manifest["styles"], "lang/en.json"} <= set(names)


def test_the_shortcut_is_an_executable_that_names_this_python(home):
    run_cli("shortcut", "--lan", "--folder", home / "Desktop")
    (made,) = (home / "Desktop").iterdir()
    assert os.access(made, os.X_OK)
    assert f"{sys.executable} -m knockdown serve --lan" in made.read_text()


@pytest.mark.parametrize("platform", ["darwin", "linux"])
def test_a_launcher_runs_from_a_path_with_spaces(tmp_path, platform):
    (python := tmp_path / "My Games").write_text('#!/bin/sh\necho "$@"\n')
    python.chmod(0o755)
    _, text = launcher(platform, str(python), "serve")
    command = shlex.split(text.partition("Exec=")[2]) if platform == "linux" else ["sh", "-c", text]
    assert subprocess.check_output(command, text=True) == "serve\n"


def test_the_windows_launcher_quotes_its_path_and_stays_open_on_failure():
    assert (
        '"C:\\Program Files\\py.exe" serve || pause\r\n' in launcher("win32", "C:\\Program Files\\py.exe", "serve")[1]
    )
