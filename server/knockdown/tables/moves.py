"""Changes to a table's fight: from a key's request to the next table, or to an ask that is left open."""

from collections.abc import Sequence
from itertools import islice

from msgspec import json
from msgspec.structs import replace

from knockdown.engine.errors import ILLEGAL, OVER_LIMIT, STALE, KnockdownError, illegal
from knockdown.engine.ruleset import Job
from knockdown.engine.wire import Waiting
from knockdown.fight.dice import check_ask
from knockdown.fight.entries import Entry
from knockdown.fight.log import Log, Result
from knockdown.fight.wire import Dicing, Played
from knockdown.rpc.tables import (
    TableAmend,
    TableChange,
    TableCorrect,
    TablePlay,
    TableRemove,
    TableReroll,
    TableRolling,
)
from knockdown.tables import limits, rights, seating, secrecy
from knockdown.tables.rights import forbidden, must_be_gm
from knockdown.tables.table import GM, Attempt, Change, Head, News, Pending, Seat, Table, joined, numbered, with_head

NAMES_LISTED = 6
_PUBLIC = {"undo": "The GM took back the last change.", "redo": "The GM put back what was undone."}


def names_in(log: Log) -> tuple[str, ...]:
    return tuple(fighter.name for fighter in islice(log.fight.fighters.values(), NAMES_LISTED))


def check_size(log: Log) -> None:
    if len(json.encode(log.fight)) > limits.MAX_FIGHT_BYTES:
        most = limits.MAX_FIGHT_BYTES // limits.MIB
        raise KnockdownError(OVER_LIMIT, f"The sheets at one table may come to {most} MiB. Remove some fighters.")


def stale(table: Table) -> KnockdownError:
    problem = "The fight has moved on since you last saw it, so this was not done."
    return KnockdownError(STALE, problem, {"revision": table.head.revision})


def must_be_current(table: Table, params: TableChange) -> None:
    if params.revision not in (None, table.head.revision):
        raise stale(table)


def _waiting_for_an_answer() -> KnockdownError:
    problem = "The table is waiting for an answer. The GM can give it, or cancel that move."
    return KnockdownError(ILLEGAL, problem, {"code": "ask_open"})


def cancel(table: Table, seat: Seat, params: TableChange) -> Change:
    """Not even whoever made the move may, for they may have seen how its dice fell."""
    must_be_gm(seat, "cancel a move")
    must_be_current(table, params)
    if not table.head.pending:
        raise illegal("No move is waiting for an answer.")
    news = "The GM cancelled the move that was waiting."
    return with_head(table, replace(table.head, pending=None, news=News(news, news)))


def with_wishes(table: Table, seat: Seat, params: TableChange) -> Table:
    """Notes which rolls this key wants to be asked for."""
    if not isinstance(params, TableRolling) or params.ask is None or params.ask == seat.asks:
        return table
    check_ask(table.game, Dicing(ask=params.ask))
    if isinstance(params.ask, dict) and not seat.is_gm and not params.ask.keys() <= set(seat.fighters):
        raise forbidden("A player can ask to throw only their own fighters' dice.")
    return replace(table, head=table.head.with_seat(replace(seat, asks=params.ask)))


def attempt_of(table: Table, seat: Seat, verb: str, params: TableChange, seed: str) -> Attempt | None:
    """What the request comes to, if this key may make it now. None if it asks nothing of the fight."""
    if not seat.is_gm:
        _vet(table, seat, verb, params)
    if not isinstance(params, TablePlay) or params.commands or params.given or params.options is not None:
        must_be_current(table, params)
    pending = table.head.pending
    if isinstance(params, TablePlay) and not params.commands and params.options is None:
        if params.given:
            return _answered(table, params)
        if pending or not (seat.is_gm and table.is_unfinished):
            return None
    if pending:
        raise _waiting_for_an_answer()
    return _begun(table, seat, verb, params, seed)


def _begun(table: Table, seat: Seat, verb: str, params: TableChange, seed: str) -> Attempt:
    attempt = Attempt(verb=verb, seat=seat.id, seed=seed)
    if isinstance(params, TableRolling):
        attempt = replace(
            attempt, seed=params.seed or seed, given=params.given, wishes=params.ask if seat.is_gm else None
        )
    match params:
        case TablePlay():
            commands = params.commands if seat.is_gm else rights.vetted(table, seat, params.commands)
            return replace(attempt, commands=commands, options=params.options)
        case TableAmend():
            return replace(attempt, entry=params.entry, commands=params.commands)
        case TableRemove():
            return replace(attempt, entry=params.entry)
        case TableReroll():
            return replace(attempt, name=params.roll)
        case TableCorrect():
            return replace(attempt, name=params.who, combatant=params.combatant)
    return attempt


def _vet(table: Table, seat: Seat, verb: str, params: TableChange) -> None:
    if not isinstance(params, TablePlay):
        raise forbidden(f"Only the GM can {verb}.")
    if params.seed is not None or params.options is not None:
        must_be_gm(seat, "change the house rules" if params.seed is None else "choose the seed")
    if params.given and params.commands:
        raise forbidden("A player gives a roll only when the table asks for it.")
    pending = table.head.pending
    if params.given and pending:
        if not rights.may_answer(table, seat, pending.ask):
            raise forbidden("That is not yours to answer.")
        # A client of `resolve` is used to sending its earlier answers again.
        own = {roll.key: pending.attempt.given.get(roll.key) for roll in pending.rolls if roll.who in seat.fighters}
        new = [key for key, answer in params.given.items() if own.get(key) != answer]
        if len(new) > 1 and pending.ask.key in new:
            raise forbidden("A player gives a roll only when the table asks for it.")
    if table.is_unfinished and params.commands:
        raise illegal("The GM has yet to finish the last move of the saved fight.")


def _answered(table: Table, params: TablePlay) -> Attempt:
    pending = table.head.pending
    if not pending or pending.ask.key not in params.given:
        problem = "That is not the roll that the table is waiting for." if pending else "Nothing is being asked."
        raise KnockdownError(ILLEGAL, problem, {"code": "not_asked"})
    return replace(pending.attempt, given={**pending.attempt.given, **params.given})


def needs_whole_log(table: Table, attempt: Attempt) -> bool:
    return attempt.verb != "play" or table.is_unfinished


def run(table: Table, seat: Seat, attempt: Attempt, whole: Log | None = None) -> Job[Change]:
    """`seat` sent this request, which may be the answer to another's move. `whole` is used up."""
    log = whole or Log.after(table.fight, table.count, table.text_ids)
    before = list(log.saved.entries)
    asks = rights.asked(table, attempt)
    try:
        result = yield from _carried_out(attempt, log, Dicing(given=attempt.given, ask=asks))
    except KnockdownError as error:
        raise (error if seat.is_gm else secrecy.error_for(error, table.fight, seat.fighters)) from None
    if isinstance(result, Waiting):
        head = replace(table.head, pending=Pending(attempt, result.ask, result.rolls))
        # A newcomer who rolls for initiative is their sender's already.
        rolling = {str(roll.who) for roll in (result.ask, *result.rolls) if attempt.verb == "play"}
        return with_head(table, seating.handed(head, sorted(rolling - table.fight.fighters.keys()), attempt.seat))
    if any(command.get("kind") not in ("act", "next") for command in attempt.commands or ()) or attempt.combatant:
        check_size(log)
    return _rewritten(table, attempt, log, result, before) if whole else _appended(table, attempt, log, result)


def _carried_out(attempt: Attempt, log: Log, dicing: Dicing) -> Job[Result]:
    match attempt.verb:
        case "undo":
            return (yield from log.undo())
        case "redo":
            return log.redo()
        case "amend":
            return (yield from log.amend(attempt.entry, attempt.commands, dicing))
        case "remove":
            return (yield from log.remove(attempt.entry, dicing))
        case "reroll":
            return (yield from log.reroll(attempt.name, dicing, attempt.seed))
        case "correct":
            return (yield from log.correct(attempt.name, attempt.combatant, dicing))
    commands = attempt.commands or []
    # Some moves pass the turn by themselves, and then a player's `next` would end another's.
    one_turn = attempt.seat != GM and not attempt.brought
    return (yield from log.play(commands, dicing, attempt.seed, attempt.options, one_turn))


def _head_after(table: Table, attempt: Attempt, log: Log, news: News, newcomers: Sequence[str]) -> Head:
    """A newcomer is their sender's alone, even under an id that another's fighter once had."""
    head = seating.handed(table.head, newcomers, attempt.seat) if newcomers else table.head
    revision = head.revision + max(1, news.entries)
    return replace(head, options=log.saved.options, revision=revision, pending=None, news=news, names=names_in(log))


def _appended(table: Table, attempt: Attempt, log: Log, result: Played) -> Change:
    entries = log.saved.entries
    if not entries and log.saved.options == table.head.options:
        return Change(table)
    newcomers, rules = list(joined(entries)), "The house rules have changed."
    news = News(result.line, entries=len(entries)) if entries else News(rules, rules)
    texts = [entry.id for entry in entries if isinstance(entry.id, str)]
    after = replace(
        table,
        head=_head_after(table, attempt, log, news, newcomers),
        fight=log.fight,
        legal=result.legal,
        count=table.count + len(entries),
        recent=(*table.recent, *numbered(entries, table.count + 1))[-limits.RECENT_ENTRIES :],
        undo=log.undo_text if entries else table.undo,
        redo=None if entries else table.redo,
        text_ids=table.text_ids.union(texts) if texts else table.text_ids,
        ever=table.ever.union(newcomers) if newcomers else table.ever,
    )
    forgets, ends = bool(entries) and table.redo is not None, all(entry.only_ends for entry in entries)
    return Change(after, table.count, entries, forgets_undone=forgets, may_overflow=ends)


def _rewritten(table: Table, attempt: Attempt, log: Log, result: Played, before: Sequence[Entry]) -> Change:
    entries = log.saved.entries
    same = (old is new for old, new in zip(before, entries, strict=False))
    at = next((index for index, kept in enumerate(same) if not kept), min(len(before), len(entries)))
    were = set(joined(before[at:]))
    newcomers = [who for who in joined(entries[at:]) if who not in were] if attempt.commands else []
    news = News(result.line, _PUBLIC.get(attempt.verb, "The GM corrected the log."))
    after = Table.of(table.id, _head_after(table, attempt, log, news, newcomers), log)
    return Change(after, at, entries[at:], replace(log.saved, entries=[]), may_overflow=attempt.verb in _PUBLIC)
