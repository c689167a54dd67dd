"""Reading the files that commands name."""

from typing import Any, BinaryIO

import click

from knockdown.cli.show import warn
from knockdown.rpc.limits import MAX_FILE_BYTES
from knockdown.sheets import Sheets
from knockdown.sheets.own import own_combatant

json_option = click.option("--json", "json_out", is_flag=True, help="Print JSON, for programs.")


def contents(file: BinaryIO) -> bytes:
    data = file.read(MAX_FILE_BYTES + 1)
    if len(data) > MAX_FILE_BYTES:
        raise click.ClickException(f"the file is over the limit of {MAX_FILE_BYTES // 1024**2} MiB.")
    return data


def character_in(file: BinaryIO, ruleset: str = "gurps", or_else: str = "") -> dict[str, Any]:
    """The combatant in a character file, or in what a command printed with --json, wounds and all."""
    data = contents(file)
    printed = own_combatant(data, ruleset)
    if printed is not None:
        return printed
    sheets = Sheets(data)
    refuse_a_list(sheets, "Save one with `knockdown import FILE --name NAME --json`, and use that")
    return sheet_from(sheets, or_else=or_else)


def refuse_a_list(sheets: Sheets, advice: str) -> None:
    if len(sheets.names) > 1 and not sheets.is_party:
        every = ", ".join(map(repr, sheets.names))
        raise click.ClickException(f"The file holds {len(sheets.names)} characters. {advice}: {every}.")


def sheet_from(sheets: Sheets, name: str | None = None, or_else: str = "") -> dict[str, Any]:
    """With a `name` to pick, or one to go by if the sheet has none, each warning says whose it is."""
    combatant, warnings = sheets.read(name)
    warn([f"{combatant.get('name') or or_else}: {each}" for each in warnings] if name or or_else else warnings)
    return combatant
