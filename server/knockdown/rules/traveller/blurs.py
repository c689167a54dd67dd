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
    unnamed: tuple[int, ...]  # from the lowest full value up, so that none is put above its own
    cepheus: bool  # which asks whether every stat is damaged

    def __call__(self, stats: Triple) -> Triple:
        if stats == self.full or (self.cepheus and any(map(int.__eq__, stats, self.full))):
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
    unnamed = sorted(_unnamed(options, full, wakes_in, events), key=full.__getitem__)
    return Reorder(full, tuple(unnamed), options.base == "cepheus") if len(unnamed) > 1 else None


def _unnamed(options: Options, full: Triple, wakes_in: int, events: Sequence[Event]) -> set[int]:
    """Ties go to END, STR and DEX in turn, so either end of that list may be named without telling the rest apart."""
    cepheus, seconds = options.base == "cepheus", 0
    if options.allocation != "highest":
        return set()
    for event in events:
        if isinstance(event, Heal | Treat) or (isinstance(event, Blow) and (event.lost or seconds >= wakes_in)):
            return set()  # these go stat by stat, and so does the healing that comes with waking
        seconds += event.seconds if isinstance(event, Time) else options.round_seconds * isinstance(event, RoundEnd)
    may_wake = seconds >= wakes_in
    if may_wake and 1 in full:  # waking may make that stat whole
        return set()
    reads = {STR: False, DEX: options.drop_check, END: options.stopping_power or (cepheus and may_wake)}
    return {stat for stat, is_read in reads.items() if not is_read}
