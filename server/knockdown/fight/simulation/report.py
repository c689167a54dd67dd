"""Counts of runs, as chances and sentences."""

from collections.abc import Mapping
from itertools import accumulate
from math import sqrt

from knockdown.engine.names import counted, listed
from knockdown.fight.simulation.runs import Simulation, style_labels
from knockdown.fight.simulation.wire import Chance, Counts, FighterReport, Report, RoundReport, SideReport

Z = 1.96  # standard errors, for 19 times in 20


def percent(share: float) -> str:
    """Nothing that can happen is rounded to 0%, nor anything that can fail to 100%."""
    if 0 < share < 0.0005 or 0.9995 <= share < 1:
        return "<0.1%" if share < 0.5 else ">99.9%"
    return f"{100 * share:.{int(0 < share < 0.00995 or 0.99005 < share < 1)}f}%"


def chance(count: int, runs: int) -> Chance:
    """With Wilson's interval, which holds up near 0 and 1."""
    share, pull = count / runs, Z * Z / runs
    middle, half = share + pull / 2, sqrt(pull * share * (1 - share) + pull * pull / 4)
    low = (middle - half) / (1 + pull) if count else 0.0
    high = (middle + half) / (1 + pull) if count < runs else 1.0
    interval = f"{percent(low).strip('<>%')}-{percent(high).strip('<>')}"
    return Chance(round(share, 6), round(low, 6), round(high, 6), percent(share), interval)


def quantile(runs_by_rounds: Mapping[str, int], share: float) -> int | None:
    rounds, enough = sorted(runs_by_rounds, key=int), share * sum(runs_by_rounds.values())
    so_far = accumulate(runs_by_rounds[each] for each in rounds)
    return next((int(each) for each, runs in zip(rounds, so_far, strict=True) if runs >= enough), None)


def side_labels(simulation: Simulation) -> dict[str, str]:
    fighters = simulation.fight.fighters
    return {
        side: side[0].upper() + side[1:] if fighters[who].side else fighters[who].name
        for who, side in simulation.sides.items()
    }


def report(simulation: Simulation, counts: Counts) -> Report:
    runs, fighters, styles = counts.runs, simulation.fight.fighters, style_labels(simulation.fight.ruleset)
    sides = [
        SideReport(
            side=side,
            label=label,
            wins=chance(counts.wins[side], runs),
            any_down=chance(counts.any_down[side], runs),
            any_dead=chance(counts.any_dead[side], runs),
            median_rounds=quantile(counts.won_in[side], 0.5),
        )
        for side, label in side_labels(simulation).items()
    ]
    each_fighter = [
        FighterReport(
            who=who,
            name=fighters[who].name,
            side=simulation.sides[who],
            style=styles[simulation.styles.style[who]],
            down=chance(runs - fates.up, runs),
            dying=chance(counts.dying[who], runs),
            dead=chance(fates.dead, runs),
        )
        for who, fates in counts.fighters.items()
    ]
    rounds = [
        RoundReport(
            each,
            round(counts.rounds.get(str(each), 0) / runs, 6),
            {side: round(won.get(str(each), 0) / runs, 6) for side, won in counts.won_in.items()},
        )
        for each in range(1, max(map(int, counts.rounds)) + 1)
    ]
    draws = chance(counts.draws, runs)
    return Report(
        _verdict(sides, draws), _length(counts), _setting(simulation, runs), sides, draws, each_fighter, rounds
    )


def _verdict(sides: list[SideReport], draws: Chance) -> str:
    best, second = sorted(sides, key=lambda each: -each.wins.share)[:2]
    if draws.share > best.wins.share:
        return f"Usually a draw: {draws.text} of fights have no winner."
    lead, overlap = best.wins.share - second.wins.share, best.wins.low <= second.wins.high
    if overlap or lead < 0.1:
        how = "Too few fights to tell" if overlap and best.wins.high - best.wins.low > 0.25 else "Close"
        return f"{how}: {listed([f'{each.wins.text} for {each.label}' for each in (best, second)])}."
    if best.wins.low >= 0.8:
        return f"One-sided: {best.wins.text} for {best.label}."
    return f"The edge is with {best.label}: {best.wins.text} of fights won."


def _length(counts: Counts) -> str:
    short, usual, long = (quantile(counts.rounds, share) or 1 for share in (0.1, 0.5, 0.9))
    spread = f", and 8 in 10 take {short} to {long}" if short < long else ""
    return f"A typical fight takes {counted(usual, 'round')}{spread}."


def _setting(simulation: Simulation, runs: int) -> str:
    yards = simulation.styles.distance
    apart = "" if yards is None else ", starting " + ("within reach" if yards <= 1 else f"{yards:g} yards apart")
    fights = f"{runs:,} fight{'s' * (runs != 1)}"
    return f"{fights}{apart}. It is a draw after {counted(simulation.max_rounds, 'round')}."


def doubts(simulation: Simulation) -> list[str]:
    """What a GM should know before trusting the figures."""
    opening = simulation.opening
    able = filter(opening.can_act, simulation.sides)
    return [f"{opening.name(who)} {doubt}." for who in able for doubt in simulation.styles.doubts(who)]
