"""`fight.preview` for one key."""

from functools import partial

from knockdown.engine.ruleset import Job
from knockdown.fight.preview import Preview, preview
from knockdown.rpc.tables import TablePreview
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
