"""`knockdown simulate`"""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import click
from msgspec import json, to_builtins

from knockdown.cli.fight.store import FightFile
from knockdown.cli.files import json_option
from knockdown.cli.hit import option_value, pairs
from knockdown.cli.show import as_json, say, warn
from knockdown.cli.simulate import views
from knockdown.cli.simulate.lineup import SAMPLE_FIGHT, Lineups, with_options
from knockdown.cli.simulate.retelling import retell
from knockdown.cli.simulate.running import BATCH, Cores, SetUp, Tally, all_cores, simulation_of
from knockdown.engine.limits import MAX_NUMBER, MAX_ROUNDS
from knockdown.engine.tactics import Json
from knockdown.fight.simulation import comparing, evening
from knockdown.fight.simulation.wire import USUAL_ROUNDS, USUAL_RUNS, Simulated
from knockdown.rpc.seeds import new_seed
from knockdown.rules import RULESETS

MOST_RUNS, MOST_CORES, RUNS_TO_SCOUT = 1_000_000, 256, 100
TAKING_SEVERAL = ("--vs", "--or", "--or-vs")


class _Command(click.Command):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """Click's options take a fixed number of values, and `--vs foes/*.gcs` has any number."""
        spread: list[str] = []
        flag = ""
        for argument in args:
            if argument.startswith("--") or argument == "-h":
                flag = argument.partition("=")[0] if argument.partition("=")[0] in TAKING_SEVERAL else ""
            elif flag and spread[-1] != flag:
                spread.append(flag)
            spread.append(argument)
        return super().parse_args(ctx, spread)


@click.command(cls=_Command)
@click.argument("heroes", nargs=-1, metavar="FILE...")
@click.option("--vs", "foes", multiple=True, metavar="FILE...", help="The other side.")
@click.option("--or", "other_heroes", multiple=True, metavar="FILE...", help="Compare with these as the first side.")
@click.option("--or-vs", "other_foes", multiple=True, metavar="FILE...", help="Compare with these as the other side.")
@click.option("--even", is_flag=True, help="Find how many of the last foe make an even fight.")
@click.option("--show", type=click.IntRange(1, MOST_RUNS), metavar="N", help="Print fight number N, blow by blow.")
@click.option("--runs", type=click.IntRange(1, MOST_RUNS), default=USUAL_RUNS, metavar="N", help="[default: 1000]")
@click.option("--seed", help="The same seed throws the same dice, on any number of cores.")
@click.option("--distance", type=click.IntRange(0, MAX_NUMBER), metavar="YARDS", help="Between the sides, in GURPS.")
@click.option(
    "--max-rounds",
    type=click.IntRange(1, MAX_ROUNDS),
    default=USUAL_ROUNDS,
    metavar="N",
    help=f"A longer fight is a draw.  [default: {USUAL_ROUNDS}]",
)
@click.option("--game", type=click.Choice(list(RULESETS), case_sensitive=False), default="gurps", show_default=True)
@click.option("--option", "options", multiple=True, metavar="NAME=VALUE", help="A house rule. Repeatable.")
@click.option("--cores", type=click.IntRange(1, MOST_CORES), metavar="N", help="[default: all]")
@json_option
def simulate(**flags: Any) -> None:
    """Who wins this fight, how soon, and who goes down?

    Words after a file change that fighter: x5, dr 4 on torso, style cunning. The styles are stands ground, retreats,
    reckless and cunning. With no --vs, FILE is a saved fight, which is played on from where it stands.

    \b
      knockdown simulate heroes/*.gcs --vs ogre.gcs
      knockdown simulate sample:brenna sample:cole --vs sample:orc --even
      knockdown simulate sample:brenna --vs sample:orc x2 --or sample:brenna dr 6 on torso
      knockdown simulate sample:fight --game d6 --seed a --show 1
    """
    _check(flags)
    options = {name.replace("-", "_"): option_value(value) for name, value in pairs(flags["options"], "--option")}
    lineups, seed = Lineups(flags["game"], options), flags["seed"] or new_seed()[:6]

    def set_up(fight: Json) -> SetUp:
        return SetUp(json.encode(fight), flags["distance"], flags["max_rounds"])

    heroes = lineups.side(flags["heroes"], "heroes") if flags["foes"] else []
    foes = lineups.side(flags["foes"], "foes")
    set_ups = [set_up(lineups.fight(heroes + foes) if foes else _whole_fight(lineups, flags["heroes"][0]))]
    if flags["other_heroes"] or flags["other_foes"]:
        others = (
            lineups.side(flags["other_heroes"], "heroes") or heroes,
            lineups.side(flags["other_foes"], "foes") or foes,
        )
        set_ups.append(set_up(lineups.fight([*others[0], *others[1]])))
    if flags["distance"] is not None and simulation_of(set_ups[0]).styles.distance is None:
        warn(["--distance counts only in GURPS."])
    if flags["show"]:
        retell(simulation_of(set_ups[0]), flags["show"] - 1, seed, flags["json_out"])
        return
    runs = flags["runs"]
    with Cores(min(flags["cores"] or all_cores(), -(-runs // BATCH))) as cores:
        if flags["even"]:
            _even(cores, lambda copies: set_up(lineups.fight([*heroes, *foes[:-1], foes[-1] | {"copies": copies}])),
                  foes[-1]["combatant"]["name"], seed, runs, flags["json_out"])  # fmt: skip
        else:
            _report(cores.play(set_ups, seed, runs), set_ups, flags["json_out"])


def _check(flags: dict[str, Any]) -> None:
    compares = bool(flags["other_heroes"] or flags["other_foes"])
    if not flags["heroes"]:
        raise click.UsageError("Name both sides, such as: knockdown simulate sample:brenna --vs sample:orc x2")
    if not flags["foes"] and (len(flags["heroes"]) > 1 or compares or flags["even"]):
        raise click.UsageError("Name the other side after --vs.")
    if compares + flags["even"] + bool(flags["show"]) > 1:
        raise click.UsageError("Give only one of --or, --even and --show.")


def _whole_fight(lineups: Lineups, name: str) -> Json:
    if name.lower() == SAMPLE_FIGHT:
        return lineups.sample()
    try:
        saved = FightFile(Path(name)).load()
    except click.ClickException as error:
        problem = error.format_message().removesuffix(" It was left as it is.")
        raise click.UsageError(f"With no --vs, the file must be a saved fight. {problem}") from None
    return with_options(saved.view().fight, lineups.options)


def _report(tally: Tally, set_ups: Sequence[SetUp], json_out: bool) -> None:
    first, *rest = tally.results(set_ups)
    warn(dict.fromkeys(warning for each in (first, *rest) for warning in each.warnings))
    change = comparing.difference(tally.gained, tally.lost, first.runs)
    if json_out:
        as_json(to_builtins({"first": first, "second": rest[0], "difference": change} if rest else first))
    elif rest:
        views.comparison(first, rest[0], change)
        say(f"Seed: {first.seed}")
    else:
        views.outcome(first)
        _offer_examples(tally, first)


def _offer_examples(tally: Tally, found: Simulated) -> None:
    sides = found.report.sides[:2]
    wanted = [(("wins", side.side), f"a win for {side.label}") for side in sides]
    wanted.append((("death", sides[0].side), f"a death among {sides[0].label}"))
    examples = [f"{tally.examples[key] + 1} is {what}" for key, what in wanted if key in tally.examples]
    say(f"To read one fight, add --seed {found.seed} --show N" + (":" if examples else "."))
    if examples:
        say(f"  {'; '.join(examples)}.")


def _even(cores: Cores, against: Callable[[int], SetUp], foe: str, seed: str, runs: int, json_out: bool) -> None:
    """A few runs find the place, and then all of them are spent on the numbers to either side of it."""

    def attempt(copies: int, count: int = min(runs, RUNS_TO_SCOUT)) -> Simulated:
        set_ups = [against(copies)]
        return cores.play(set_ups, seed, count, f"Against {copies}").results(set_ups)[0]

    tried, nearest = evening.bracket(attempt)
    if runs > RUNS_TO_SCOUT:
        tried |= {copies: attempt(copies, runs) for copies in nearest}
    best = min(nearest, key=lambda copies: abs(evening.lead(tried[copies])))
    warn(tried[best].warnings)
    if json_out:
        as_json(to_builtins({"copies": best, "tried": dict(sorted(tried.items()))}))
    else:
        views.search(tried, best, foe)
        views.outcome(tried[best])
        say(f"Seed: {seed}")
