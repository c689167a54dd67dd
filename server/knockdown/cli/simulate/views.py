"""A simulation's results on a terminal."""

from collections.abc import Mapping, Sequence

from knockdown.cli.fight.columns import width
from knockdown.cli.show import say
from knockdown.fight.simulation import comparing, evening
from knockdown.fight.simulation.report import percent
from knockdown.fight.simulation.wire import Chance, Report, Simulated

BAR, SHORT_BAR, LONGEST_NAME, MOST_ROUND_ROWS = 30, 10, 22, 8


def _table(*rows: Sequence[str]) -> None:
    """The first row is the heading."""
    widths = [max(width(row[column]) for row in rows) for column in range(len(rows[0]))]
    say("")
    for index, row in enumerate(rows):
        cells = (cell + " " * (most - width(cell)) for cell, most in zip(row, widths, strict=True))
        say("  ".join(cells).rstrip(), bold=not index)


def _bar(share: float, length: int) -> str:
    return "#" * round(share * length)


def _figure(chance: Chance) -> str:
    return f"{chance.text:>4} ({chance.interval})"


def _name(name: str) -> str:
    return f"  {name}" if len(name) <= LONGEST_NAME else f"  {name[: LONGEST_NAME - 6]}...{name[-3:]}"


def outcome(found: Simulated) -> None:
    report = found.report
    say(report.verdict, bold=True)
    say(report.length)
    wins = [(side.label, side.wins) for side in report.sides] + [("Draw", report.draws)] * bool(found.draws)
    _table(("Wins", "", ""), *((_name(label), _figure(each), _bar(each.share, BAR)) for label, each in wins))
    _fighters(report)
    _rounds(report)
    say("")
    say(report.setting)
    say("Brackets hold the true chance 19 times in 20. Down includes dying and dead.")


def _fighters(report: Report) -> None:
    """With a row for a side as a whole, since losing anyone is what a GM fears."""
    rows = [("Fighter", "Down", "", "Dying", "Dead")]
    for side in report.sides:
        members = [each for each in report.fighters if each.side == side.side]
        for each in members:
            bar = _bar(each.down.share, SHORT_BAR)
            rows.append((_name(each.name), _figure(each.down), bar, f"{each.dying.text:>4}", _figure(each.dead)))
        if len(members) > 1:
            bar = _bar(side.any_down.share, SHORT_BAR)
            rows.append((_name(f"(any of {side.label})"), _figure(side.any_down), bar, "", _figure(side.any_dead)))
    _table(*rows)


def _rounds(report: Report) -> None:
    """The slowest twentieth share the last row, so that a few long fights do not flatten the rest."""
    shares = [each.share for each in report.rounds]
    first = next(index for index, share in enumerate(shares) if share)
    last = next(index for index in range(first, len(shares)) if sum(shares[index + 1 :]) < 0.05)
    step = (last - first) // MOST_ROUND_ROWS + 1
    rows = {}
    for start in range(first, last + 1, step):
        end = min(start + step, len(shares))
        rows[f"{start + 1}-{end}" if end > start + 1 else str(end)] = sum(shares[start:end])
    if end < len(shares):
        rows[f"{end + 1}+"] = sum(shares[end:])
    scale = BAR / max(rows.values())
    lines = (
        (f"  {label}", f"{percent(round(share, 5)):>4}", "#" * round(share * scale)) for label, share in rows.items()
    )
    _table(("Rounds", "", ""), *lines)


def comparison(first: Simulated, second: Simulated, change: Mapping[str, float]) -> None:
    one, other, label = first.report, second.report, first.report.sides[0].label
    say(comparing.verdict(change, label), bold=True)
    columns = [{side.label: side.wins for side in each.sides} | {"Draw": each.draws} for each in (one, other)]
    _side_by_side("Wins", [each if first.draws or second.draws else dict(list(each.items())[:-1]) for each in columns])
    _side_by_side("Down", [{each.name: each.down for each in report.fighters} for report in (one, other)])
    _side_by_side("Dead", [{each.name: each.dead for each in report.fighters} for report in (one, other)])
    say("")
    for ours, theirs in ((one.length, other.length), (one.setting, other.setting)):
        for line in (ours,) if ours == theirs else (f"First:  {ours}", f"Second: {theirs}"):
            say(line)
    say("Both met the same dice. Brackets hold the true figure 19 times in 20.")


def _side_by_side(title: str, columns: Sequence[Mapping[str, Chance]]) -> None:
    def cells(chance: Chance | None) -> tuple[str, str]:
        return (_figure(chance), f"{_bar(chance.share, SHORT_BAR):<{SHORT_BAR}}") if chance else ("   -", "")

    one, other = columns
    rows = ((_name(name), *cells(one.get(name)), *cells(other.get(name))) for name in {**one, **other})
    _table((title, "First", "", "Second", ""), *rows)


def search(tried: Mapping[int, Simulated], best: int, foe: str) -> None:
    ours = tried[best].report.sides[0]
    say(evening.verdict(tried, best, foe), bold=True)
    sides = ((copies, tried[copies].report.sides[0]) for copies in sorted(tried))
    rows = (
        (f"  x{copies}", _figure(side.wins), _bar(side.wins.share, 20), _figure(side.any_dead))
        for copies, side in sides
    )
    _table(("Foes", f"Wins for {ours.label}", "", "One of them dies"), *rows)
    say("")
