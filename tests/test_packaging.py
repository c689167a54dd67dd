"""What a user installs works away from the checkout."""

import io
import shutil
import site
import subprocess
import sys
import zipfile

import pytest

from knockdown.service.module_package import module_files
from tests.support import HJALMARR, ROOT, TWO_BLOWS, Service


def run(*command, **options):
    return subprocess.run(list(map(str, command)), check=True, capture_output=True, text=True, **options).stdout


def as_wheel(folder):
    run(sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", folder, cwd=ROOT)
    return next(folder.glob("*.whl"))


def as_git_repository(folder):
    """Of the files as they are now, committed or not."""
    for name in run("git", "ls-files", "-co", "--exclude-standard", "-z", cwd=ROOT).split("\0"):
        if (ROOT / name).is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, folder / name)
    for command in (
        ["init"],
        ["add", "."],
        ["-c", "user.name=Test", "-c", "user.email=test@example.com", "commit", "-m", "."],
    ):
        run("git", *command, cwd=folder)
    return f"git+{folder.as_uri()}"


@pytest.mark.parametrize("package", [as_wheel, as_git_repository])
def test_an_installed_copy_serves_the_page_and_the_module_and_resolves_a_blow(package, tmp_path):
    venv, source = tmp_path / "venv", tmp_path / "source"
    run(sys.executable, "-m", "venv", "--without-pip", venv)
    # It borrows the libraries installed here, so that nothing is downloaded. A path line runs no other .pth file.
    (next(venv.glob("lib/*/site-packages")) / "libraries.pth").write_text(site.getsitepackages()[0])
    run(
        venv / "bin/python",
        "-m",
        "pip",
        "install",
        "--no-deps",
        "--no-build-isolation",
        "--ignore-installed",
        package(source),
    )
    shutil.rmtree(source)
    assert run(venv / "bin/python", "-c", "import knockdown; print(knockdown.__file__)", cwd=tmp_path).startswith(
        str(venv)
    )
    with Service(command=[venv / "bin/knockdown"], cwd=tmp_path) as service:
        assert b"/web/main.js" in service.get("/")
        assert b"DeviceRules" in service.get("/web/desk/rules.js") and service.get("/module/scripts/shared/client.js")  # noqa: PT018
        assert set(zipfile.ZipFile(io.BytesIO(service.get("/module.zip"))).namelist()) == set(module_files())
        assert service.call("gurps.resolve", combatant=HJALMARR, events=TWO_BLOWS)["combatant"]["hp"] == 6
