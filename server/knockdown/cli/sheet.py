"""knockdown import: a character, laid out for a GM to check."""

from typing import Any

import click

from knockdown.cli.arms import show_arms
from knockdown.cli.files import contents, json_option, refuse_a_list, sheet_from
from knockdown.cli.samples import character_called, is_sample
from knockdown.cli.show import as_json, say
from knockdown.engine.reading import read
from knockdown.rules.gurps.cards import dr_rows, layer_row, trait_label
from knockdown.rules.gurps.combat.weapons import read_mode
from knockdown.rules.gurps.wire import Combatant, Weapon
from knockdown.sheets import Sheets


@click.command("import")
@click.argument("file")
@click.option("--name", "names", multiple=True, help="Which character, if FILE holds several. May be repeated.")
@json_option
@click.pass_context
def import_file(context: click.Context, file: str, names: tuple[str, ...], json_out: bool) -> None:
    """Show what Knockdown reads from a character FILE.

    FILE is from GCS (any version), GCA4 or GCA5, or is their XML export, a Game Aid actor, a list of actors, or a
    sample such as sample:orc. With --json the output is a combatant, ready for gurps.resolve, or a list of them for
    several names.
    """
    if is_sample(file):
        if names:
            raise click.UsageError("a sample holds one character, so it takes no --name.")
        combatants = [character_called(file)]
    else:
        opened: Any = click.File("rb").convert(file, context.command.params[0], context)
        combatants = _chosen(Sheets(contents(opened)), names)
    if json_out:
        as_json(combatants if len(combatants) > 1 else combatants[0])
        return
    for combatant in combatants:
        _show(combatant)


def _chosen(sheets: Sheets, names: tuple[str, ...]) -> list[dict[str, Any]]:
    if not names:
        refuse_a_list(sheets, "Choose with --name")
    return [sheet_from(sheets, name) for name in names] or [sheet_from(sheets)]


def _show(combatant: dict[str, Any]) -> None:
    sheet = read(combatant, Combatant)
    scores = [f"{name.upper()} {combatant[name]}" for name in ("ht", "st", "dx", "iq") if name in combatant]
    scores += ["no FP"] * (combatant.get("fp_max") == 0)
    say(combatant.get("name") or "(no name)", bold=True)
    say(f"  HP {combatant.get('hp', combatant['hp_max'])} of {combatant['hp_max']}, {', '.join(scores)}")
    say(f"  Traits: {', '.join(map(trait_label, sheet.traits)) or 'none that bear on injury'}")
    _show_armor(sheet)
    weapons = [each | {"by": read_mode(read(each, Weapon)).by} for each in combatant.get("weapons", ())]
    show_arms(combatant | {"weapons": weapons})


def _show_armor(sheet: Combatant) -> None:
    for figure, parts in dr_rows(sheet):
        say(f"  {figure}: {parts}")
    if sheet.armor:
        say("  Layers, outermost first:")
    for name, figures in map(layer_row, sheet.armor):
        say(f"    {name}: {figures}")
