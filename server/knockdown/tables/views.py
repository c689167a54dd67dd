"""What each key is shown. Whatever several keys share, or several views in a row, is encoded once."""

from collections.abc import Collection, Sequence
from functools import cached_property

from msgspec import Raw, json
from msgspec.structs import asdict, replace

from knockdown.engine.tactics import Json, Move
from knockdown.fight.entries import Entry
from knockdown.fight.game import Game
from knockdown.fight.state import Fighter
from knockdown.rpc.tables import TableAsking, TableKey, TableView
from knockdown.tables import rights, secrecy
from knockdown.tables.table import Numbered, Pending, Seat, Table

_encode = json.Encoder().encode


def _numbered(number: int, entry: Entry | None) -> Raw | None:
    return Raw(b'{"number":%d,%b' % (number, _encode(entry)[1:])) if entry else None


class _Portraits:
    """One fighter as the GM sees them, as their player does, and as everyone else does."""

    def __init__(self, game: Game, fighter: Fighter) -> None:
        self.game, self.fighter = game, fighter

    @cached_property
    def whole(self) -> Raw:
        return Raw(_encode(self.fighter))

    @cached_property
    def inside(self) -> Raw:
        return Raw(_encode(secrecy.from_inside(self.fighter)))

    @cached_property
    def outside(self) -> Raw:
        return Raw(_encode(secrecy.from_outside(self.game, self.fighter)))


class Views:
    """Of one table at one moment. `online` has the seats that are watching."""

    def __init__(self, table: Table, online: Collection[str] = (), earlier: "Views | None" = None) -> None:
        self.table, self._online = table, online
        self._encoded: dict[str, bytes] = {}
        # A move leaves most fighters the very objects that they were.
        kept = earlier._portraits if earlier else {}
        self._portraits: dict[str, _Portraits] = {
            who: kept[who] if who in kept and kept[who].fighter is fighter else _Portraits(table.game, fighter)
            for who, fighter in table.fight.fighters.items()
        }

    def encoded(self, seat: Seat) -> bytes:
        if seat.id not in self._encoded:
            self._encoded[seat.id] = self.with_entries(seat, self.table.recent)
        return self._encoded[seat.id]

    def with_entries(self, seat: Seat, entries: Sequence[Numbered]) -> bytes:
        table, head = self.table, self.table.head
        yours, pending = table.yours(seat), head.pending
        view = TableView(
            table=table.id,
            revision=head.revision,
            serial=head.serial,
            role="gm" if seat.is_gm else "player",
            yours=yours,
            offered=[who for who in head.offered if who in table.fight.fighters],
            fight=Raw(_encode(self._whole_fight() if seat.is_gm else self._fight_for(yours))),
            legal=[] if pending else list(table.legal) if seat.is_gm else self._legal_for(yours),
            log=self._log(None if seat.is_gm else frozenset(seat.fighters), entries),
            entries=table.count,
            added=head.news.entries,
            line=head.news.line if seat.is_gm else self._line_for(seat),
            ask=pending.ask if pending and rights.may_answer(table, seat, pending.ask) else None,
            asking=self._asking(seat, pending) if pending else None,
            rolled=pending.rolls if pending else [],
            asks=seat.asks,
            advice=head.advice,
        )
        if seat.is_gm:
            view.undo, view.redo = table.undo, table.redo
            view.keys = [TableKey(s.id, s.name, table.yours(s), s.id in self._online) for s in head.seats[1:]]
        else:
            game = table.game
            view.rolled = secrecy.own_rolls(game, view.rolled, seat.fighters)
            view.ask = view.ask and secrecy.own_ask(game, view.ask)
        return _encode(view)

    @cached_property
    def _movers(self) -> set[str]:
        return {move.command.get("who") or str(self.table.fight.acting) for move in self.table.legal}

    def _legal_for(self, yours: Sequence[str]) -> list[Move]:
        game, acting = self.table.game, self.table.fight.acting
        if self._movers.isdisjoint(yours):
            return []
        return [move for move in self.table.legal if rights.is_own_move(game, move.command, yours, acting)]

    def _whole_fight(self) -> Json:
        return {**asdict(self.table.fight), "fighters": {who: each.whole for who, each in self._portraits.items()}}

    def _fight_for(self, yours: Sequence[str]) -> Json:
        seen = {who: each.inside if who in yours else each.outside for who, each in self._portraits.items()}
        return {**secrecy.public_fight(self.table.fight), "fighters": seen}

    def _log(self, held: frozenset[str] | None, entries: Sequence[Numbered]) -> list[Raw]:
        for each in (each for each in entries if held not in each.shown):
            entry = (
                replace(each.entry, change=None, seed="", given={})
                if held is None
                else secrecy.entry_for(self.table.game, each.entry, held)
            )
            each.shown[held] = _numbered(each.number, entry)
        return [shown for each in entries if (shown := each.shown[held]) is not None]

    def _line_for(self, seat: Seat) -> str:
        table, news = self.table, self.table.head.news
        last = table.recent[-news.entries :] if news.entries else ()
        lines = (secrecy.line_for(table.game, each.entry, seat.fighters) for each in last)
        return " ".join(filter(None, (news.public, *lines)))

    def _asking(self, seat: Seat, pending: Pending) -> TableAsking:
        """That an NPC must roll at all can tell how hurt it is, so players hear only that the GM is asked."""
        table, who = self.table, str(pending.ask.who)
        is_players = any(rights.may_answer(table, each, pending.ask) for each in table.head.seats[1:])
        if not is_players:
            return TableAsking(who if seat.is_gm else None, "Waiting for the GM.")
        fighter = table.fight.fighters.get(who)
        return TableAsking(who, f"Waiting for {fighter.name if fighter else 'a new fighter'}.")
