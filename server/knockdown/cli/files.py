"""knockdown import, and reading the files that other commands name."""

from typing import Any, BinaryIO

import click

from knockdown.cli.show import as_json, say, warn
from knockdown.service.limits import MAX_FILE_BYTES
from knockdown.sheets import read_character

json_option = click.option("--json", "json_out", is_flag=True, help="Print JSON, for programs.")


def contents(file: BinaryIO) -> bytes:
    data = file.read(MAX_FILE_BYTES + 1)
    if len(data) > MAX_FILE_BYTES:
        raise click.ClickException(f"the file is over the limit of {MAX_FILE_BYTES // 1024**2} MiB.")
    return data


def character_in(file: BinaryIO) -> dict[str, Any]:
    combatant, warnings = read_character(contents(file))
    warn(warnings)
    return combatant


@click.command("import")
@click.argument("file", type=click.File("rb"))
@json_option
def import_file(file: BinaryIO, json_out: bool) -> None:
    """Show what Knockdown reads from a character FILE.

    FILE is from GCS (any version), GCA5, or a Game Aid actor export. With --json the output is a combatant, ready for
    gurps.resolve.
    """
    combatant = character_in(file)
    if json_out:
        as_json(combatant)
        return
    scores = [f"{name.upper()} {combatant[name]}" for name in ("ht", "st", "dx", "iq") if name in combatant]
    traits = [" ".join(str(part) for part in trait.values() if part) for trait in combatant["traits"]]
    by_dr: dict[str, list[str]] = {}
    for part, dr in combatant["dr"].items():
        figure = " / ".join(f"{total} {kind}" for kind, total in dr.items()) if isinstance(dr, dict) else str(dr)
        by_dr.setdefault(figure, []).append(part.replace("_", " "))
    say(combatant["name"] or "(no name)", bold=True)
    say(f"  HP {combatant.get('hp', combatant['hp_max'])} of {combatant['hp_max']}, {', '.join(scores)}")
    say(f"  Traits: {', '.join(traits) or 'none that bear on injury'}")
    for figure, parts in by_dr.items():
        say(f"  DR {figure}: {', '.join(parts)}")
