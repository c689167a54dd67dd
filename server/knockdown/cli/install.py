"""knockdown install-module"""

import json
import os
import shutil
import sys
from pathlib import Path

import click

from knockdown.service.module_package import MODULE_ID, WITHOUT_RUNTIME, archive, module_files
from knockdown.service.runtime import runtime_files


@click.command("install-module")
@click.option("--data-dir", type=click.Path(path_type=Path), help="Foundry's user data folder, if it is not found.")
@click.option(
    "--zip", "zip_file", type=click.Path(dir_okay=False, path_type=Path), is_flag=False, flag_value="knockdown.zip",
    help="Write the module as an archive instead, for The Forge and other hosts.  [default name: knockdown.zip]",
)  # fmt: skip
def install_module(data_dir: Path | None, zip_file: Path | None) -> None:
    """Put the module into Foundry, or update it there."""
    if zip_file and data_dir:
        raise click.UsageError("give --zip or --data-dir, not both.")
    if zip_file:
        zip_file.write_bytes(archive())
        click.echo(f"Wrote {zip_file}. Upload it to your host as a custom module.")
    else:
        target = _data_folder(data_dir) / "modules" / MODULE_ID
        _replace(target)
        click.echo(f"Installed the module in {target}")
        click.echo("Restart Foundry, then switch Knockdown on under Game Settings > Manage Modules.")
    if runtime_files():
        click.echo("The rules are built in, so there is nothing else to start.")
    else:
        click.echo(WITHOUT_RUNTIME)
        click.echo("To start the service with a double-click, run `knockdown shortcut`.")


def usual_folders(platform: str) -> list[Path]:
    home = Path.home()
    if platform == "win32":
        return [Path(os.environ.get("LOCALAPPDATA") or home / "AppData/Local") / "FoundryVTT"]
    if platform == "darwin":
        return [home / "Library/Application Support/FoundryVTT"]
    return [
        Path(os.environ.get("XDG_DATA_HOME") or home / ".local/share") / "FoundryVTT",
        home / "FoundryVTT",
        home / "foundrydata",
    ]


def _data_folder(named: Path | None) -> Path:
    """The `Data` folder. People name it, its parent or its `modules`; and Foundry lets it be moved."""
    if named:
        named = named.expanduser().resolve()
        candidates = [named / "Data", *(folder for folder in (named, named.parent) if folder.name == "Data")]
    else:
        candidates = [
            root / "Data" for usual in usual_folders(sys.platform) for root in (_moved_to(usual), usual) if root
        ]
    found = next((folder for folder in candidates if folder.is_dir()), None)
    if found is None:
        raise click.ClickException(
            f"found no Foundry data in {candidates[0].parent}. Give its User Data Path, shown in Foundry's "
            "configuration screen, with --data-dir."
        )
    return found


def _moved_to(folder: Path) -> Path | None:
    try:
        return Path(json.loads((folder / "Config/options.json").read_bytes())["dataPath"])
    except (OSError, ValueError, KeyError, TypeError):
        return None


def _replace(target: Path) -> None:
    """Written beside the old one first, so that a full disk leaves that in place."""
    if target.is_symlink() or (target.exists() and any(target.iterdir()) and not (target / "module.json").is_file()):
        raise click.ClickException(f"{target} is a link, or holds something other than the module. Move it away first.")
    fresh = target.with_name(f".{MODULE_ID}-new")
    shutil.rmtree(fresh, ignore_errors=True)
    for name, data in module_files().items():
        (fresh / name).parent.mkdir(parents=True, exist_ok=True)
        (fresh / name).write_bytes(data)
    if target.exists():
        shutil.rmtree(target)
    fresh.rename(target)
