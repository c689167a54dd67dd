"""Installs the programs that the tests drive, where they are missing: a Chromium, and nginx."""

import os
import shutil
import subprocess
import sys
from pathlib import Path


def system_browser() -> str | None:
    names = ("chromium", "chromium-browser", "google-chrome")
    return os.environ.get("KNOCKDOWN_BROWSER") or next(filter(None, map(shutil.which, names)), None)


def nginx() -> str | None:
    return shutil.which("nginx", path=os.environ.get("PATH", "") + os.pathsep + "/usr/sbin")


def _has_playwrights_browser() -> bool:
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        return Path(playwright.chromium.executable_path).exists()


def _apt(*packages: str) -> bool:
    """Only as root: a test run should not ask for a password."""
    if not shutil.which("apt-get") or os.geteuid() != 0:
        return False
    quiet = {**os.environ, "DEBIAN_FRONTEND": "noninteractive"}
    subprocess.run(["apt-get", "update", "-qq"], env=quiet, check=False)
    return subprocess.run(["apt-get", "install", "-y", "-qq", *packages], env=quiet, check=False).returncode == 0


def main() -> None:
    if not system_browser() and not _has_playwrights_browser():
        debian = Path("/etc/os-release").exists() and "ID=debian" in Path("/etc/os-release").read_text()
        install = [sys.executable, "-m", "playwright", "install", "chromium"]
        if not (debian and _apt("chromium")) and subprocess.run(install, check=False).returncode != 0:
            sys.exit("No browser could be installed. Install Chromium, or name one in KNOCKDOWN_BROWSER.")
    if not nginx() and not _apt("nginx-light"):
        print("nginx is not installed, so the test of replicas will be skipped. In CI that is a failure.")


if __name__ == "__main__":
    main()
