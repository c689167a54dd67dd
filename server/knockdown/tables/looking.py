"""`fight.preview` and `fight.advise` for one key."""

from functools import partial

from msgspec import to_builtins

from knockdown.engine.errors import KnockdownError
from knockdown.engine.ruleset import Job
from knockdown.fight.chances.advice import Advice, Advise, advise
from knockdown.fight.preview import Preview, preview
from knockdown.rpc.tables import TableAdvise, TablePreview
from knockdown.tables import rights, secrecy
from knockdown.tables.table import Seat, Table


def previewed(table: Table, seat: Seat, params: TablePreview) -> Job[Preview]:
    if seat.is_gm:
        return preview(table.fight, params.commands, params.who)
    for command in params.commands:
        rights.vetted(table, seat, [command])
    yours = table.yours(seat)
    censored = partial(secrecy.error_for, fight=table.fight, yours=yours)
    return preview(table.fight, params.commands, params.who, params.who in yours, censored)


def advised(table: Table, seat: Seat, params: TableAdvise) -> Job[Advice]:
    """The chances come from the foe's sheet, so a player has them only by the GM's leave."""
    fight, yours = table.fight, table.yours(seat)
    if not (seat.is_gm or table.head.advice):
        raise rights.forbidden("The GM has not allowed advice at this table.")
    if not (seat.is_gm or fight.acting in yours):
        raise rights.forbidden("It is not your turn.")
    try:
        advice = yield from advise(Advise(to_builtins(fight), params.target, params.thorough, params.situation))
    except KnockdownError as error:
        raise secrecy.error_for(error, fight, yours) from None
    if not seat.is_gm:
        advice.options = [
            each for each in advice.options if rights.is_own_move(table.game, each.command, yours, fight.acting)
        ]
    return advice
