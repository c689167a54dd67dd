"""knockdown shortcut"""

import re
import shlex
import sys
from pathlib import Path

import click
from platformdirs import user_desktop_path


@click.command()
@click.option(
    "--folder", type=click.Path(file_okay=False, path_type=Path), help="Where to put it.  [default: the desktop]"
)
@click.option("--lan", is_flag=True, help="Start the service with --lan, for phones and other computers.")
def shortcut(folder: Path | None, lan: bool) -> None:
    """Make an icon that starts the service with a double-click."""
    name, text = launcher(sys.platform, sys.executable, "-m knockdown serve" + " --lan" * lan)
    path = (folder or user_desktop_path()) / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text.encode())
    path.chmod(0o755)
    click.echo(f"Wrote {path}. Double-click it before each game, and leave its window open.")
    if path.suffix == ".desktop":
        click.echo("Your desktop may first ask you to allow it to launch.")


def launcher(platform: str, python: str, arguments: str) -> tuple[str, str]:
    """The file's name and text. Its window stays open after a failure, so that the reason can be read."""
    if platform == "win32":
        lines = [
            "@echo off",
            "chcp 65001 >nul",
            "title Knockdown",
            f'"{python.replace("%", "%%")}" {arguments} || pause',
        ]
        return "Knockdown.bat", "\r\n".join([*lines, ""])
    if platform == "darwin":
        return "Knockdown.command", f"#!/bin/sh\nexec {shlex.quote(python)} {arguments}\n"
    script = f"{shlex.quote(python)} {arguments} || read -r _"
    escaped = (
        re.sub(r'["`$\\]', r"\\\g<0>", script).replace("\\", "\\\\").replace("%", "%%")
    )  # quoted, then a string value
    lines = ["[Desktop Entry]", "Type=Application", "Name=Knockdown", "Terminal=true", f'Exec=sh -c "{escaped}"']
    return "Knockdown.desktop", "\n".join([*lines, ""])
