"""What some events cannot tell apart in a state, so that the odds need not. See `Bout.look_ahead`."""

from collections.abc import Sequence

from msgspec import Struct

from knockdown.engine.bout import Blurs
from knockdown.engine.wire import Event, RoundEnd, Time
from knockdown.rules.traveller.stats import DEX, END, STR, Triple
from knockdown.rules.traveller.wire import Blow, Heal, Options, Treat

CLOCKS = ("bleed", "fresh_bleed", "stun_rounds", "unaware_rounds", "delayed_stun", "wake_in", "aid_window")


class Reorder(Struct, frozen=True):
    """Damage goes to the highest stat, so 7/3/5 fares just as 3/5/7 does, until a rule asks for a stat by name."""

    full: Triple
    unnamed: tuple[int, ...]  # from the lowest full value up, so none is put above its own, and full stats stay put
    cepheus: bool  # which asks whether every stat is damaged

    def __call__(self, stats: Triple) -> Triple:
        if self.cepheus and any(map(int.__eq__, stats, self.full)):
            return stats
        moved = list(stats)
        for index, value in zip(self.unnamed, sorted(map(stats.__getitem__, self.unnamed)), strict=True):
            moved[index] = value
        return moved[STR], moved[DEX], moved[END]


def blurs(events: Sequence[Event]) -> Blurs:
    """Blows only wind the clocks, and read none."""
    return dict.fromkeys(CLOCKS, lambda _: 0) if all(isinstance(event, Blow) for event in events) else {}


def reordering(options: Options, full: Triple, wakes_in: int, events: Sequence[Event]) -> Reorder | None:
    """`wakes_in` is the soonest that they could come round, in seconds."""
    unnamed = sorted(_unnamed(options, wakes_in, events), key=full.__getitem__)
    return Reorder(full, tuple(unnamed), options.base == "cepheus") if unnamed else None


def _unnamed(options: Options, wakes_in: int, events: Sequence[Event]) -> set[int]:
    """END wins ties, so a roll against it leaves the others alike. One to keep hold, by DEX, changes no condition."""
    cepheus, seconds = options.base == "cepheus", 0
    if options.allocation != "highest":
        return set()
    for event in events:
        if isinstance(event, Heal | Treat) or (isinstance(event, Blow) and (event.lost or seconds >= wakes_in)):
            return set()  # these go stat by stat, and so does the healing that comes with waking
        seconds += event.seconds if isinstance(event, Time) else options.round_seconds * isinstance(event, RoundEnd)
    rolls_end = options.stopping_power or (cepheus and seconds >= wakes_in)
    return {STR, DEX} if rolls_end else {STR, DEX, END}
