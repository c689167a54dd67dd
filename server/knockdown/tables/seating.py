"""Who holds which key, and which fighters."""

from collections.abc import Collection, Sequence

from msgspec.structs import replace

from knockdown.engine.errors import OVER_LIMIT, KnockdownError, unknown
from knockdown.tables import limits
from knockdown.tables.rights import forbidden, must_be_gm
from knockdown.tables.table import Change, Head, Seat, Table, with_head


def _known(table: Table, fighters: Sequence[str]) -> tuple[str, ...]:
    for index, who in enumerate(fighters):
        if who not in table.fight.fighters:
            raise unknown(f"fighters[{index}]", "fighter", who, table.fight.fighters)
    return tuple(dict.fromkeys(fighters))


def invite(table: Table, seat: Seat, guest: Seat) -> Change:
    """Two keys may hold one fighter, as when a player has two devices."""
    must_be_gm(seat, "invite a player")
    head, fighters = table.head, _known(table, guest.fighters)
    if len(head.seats) > limits.MAX_KEYS:
        raise KnockdownError(OVER_LIMIT, f"A table has at most {limits.MAX_KEYS} players' keys. Withdraw one first.")
    offered = tuple(who for who in head.offered if who not in fighters)
    return with_head(table, replace(head, seats=(*head.seats, replace(guest, fighters=fighters)), offered=offered))


def withdraw(table: Table, seat: Seat, invited: str) -> Change:
    must_be_gm(seat, "withdraw a key")
    gm, *players = table.head.seats
    if invited not in (ids := [each.id for each in players]):
        raise unknown("invite", "invite", invited, ids)
    return with_head(table, replace(table.head, seats=(gm, *(each for each in players if each.id != invited))))


def offer(table: Table, seat: Seat, fighters: Sequence[str]) -> Change:
    must_be_gm(seat, "offer fighters")
    return with_head(table, replace(table.head, offered=_known(table, fighters)))


def allow(table: Table, seat: Seat, advice: bool) -> Change:
    must_be_gm(seat, "allow advice")
    return with_head(table, replace(table.head, advice=advice))


def take(table: Table, seat: Seat, who: str) -> Change:
    """From whoever held it. The GM may take back any fighter."""
    if who not in table.fight.fighters or not (seat.is_gm or who in table.head.offered):
        raise forbidden("That fighter is not on offer. Someone else may have been quicker.")
    return with_head(table, handed(table.head, [who], seat.id))


def handed(head: Head, fighters: Collection[str], to: str) -> Head:
    """Afterwards that seat alone holds them."""

    def held(seat: Seat) -> tuple[str, ...]:
        kept = tuple(who for who in seat.fighters if who not in fighters)
        return (*kept, *fighters) if seat.id == to and not seat.is_gm else kept

    seats = tuple(replace(seat, fighters=held(seat)) for seat in head.seats)
    return replace(head, seats=seats, offered=tuple(who for who in head.offered if who not in fighters))
