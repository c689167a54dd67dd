"""What a player's key may send, and who is asked for which roll."""

from collections.abc import Collection, Iterator, Sequence
from functools import cache
from itertools import count
from typing import Any

from msgspec import Struct
from msgspec.structs import FieldInfo, fields, replace

from knockdown.engine.errors import UNAUTHORIZED, KnockdownError, invalid, quoted
from knockdown.engine.tactics import Act, Command, Json
from knockdown.engine.wire import Ask
from knockdown.fight.faults import blamed
from knockdown.fight.game import Game
from knockdown.fight.naming import free_id
from knockdown.fight.play import Umpire
from knockdown.fight.state import Fight
from knockdown.fight.typed import read_line
from knockdown.fight.wire import COMMANDS, Asking, Dicing, Join, NextTurn, Say
from knockdown.rpc.tables import Wishes
from knockdown.tables import limits
from knockdown.tables.table import Attempt, Seat, Table

_fields: Any = cache(fields)
_THE_GMS = [each.__struct_config__.tag for each in COMMANDS if each not in (Join, NextTurn, Say)]
_NOT_A_PLAYERS = "Only the GM can do that. A player can bring a fighter, act, and end their own turn."


def forbidden(why: str) -> KnockdownError:
    return KnockdownError(UNAUTHORIZED, why, {"code": "forbidden"})


def must_be_gm(seat: Seat, deed: str) -> None:
    if not seat.is_gm:
        raise forbidden(f"Only the GM can {deed}.")


def _rulings(part: Struct, allowed: Collection[str]) -> Iterator[str]:
    """The fields that are set, and that only the GM may set. A form may send the default of any."""
    info: FieldInfo
    for info in _fields(type(part)):
        value = getattr(part, info.name)
        if info.encode_name not in allowed:
            if value != info.default and value not in ((), []):
                yield info.encode_name
            continue
        for each in value if isinstance(value, tuple | list) else (value,):
            yield from _rulings(each, allowed) if isinstance(each, Struct) else ()


def _why_not(game: Game, command: Command, yours: Collection[str], acting: str | None) -> str | None:
    if isinstance(command, Act):
        if (command.who or acting) not in yours:
            return "That is not your fighter." if command.who else "It is not your turn."
        ruling = next(_rulings(command, game.tactics.PLAYERS.fields), None)
        return ruling and f"Only the GM can set `{ruling}`."
    if not isinstance(command, NextTurn):
        return _NOT_A_PLAYERS
    return (
        "Only the GM can set `id`." if command.id is not None else None if acting in yours else "It is not your turn."
    )


def _names_only(part: object, allowed: Collection[str]) -> bool:
    if isinstance(part, dict):
        return all((name in allowed or name == "kind") and _names_only(value, allowed) for name, value in part.items())
    return not isinstance(part, list | tuple) or all(_names_only(each, allowed) for each in part)


def is_own_move(game: Game, sent: Json, yours: Collection[str], acting: str | None) -> bool:
    """Whether the holder of these fighters could send it."""
    if sent.get("kind") not in ("act", "next") or str(sent.get("who") or acting) not in yours:
        return False
    if sent["kind"] == "act" and _names_only(sent, game.tactics.PLAYERS.fields):
        return True  # as nearly all are, and reading each of the legal moves would be a seventh of a move's work
    try:
        return _why_not(game, game.read_command(sent), yours, acting) is None
    except KnockdownError:
        return False


def _with_blank_sheets(table: Table, yours: Collection[str]) -> Fight:
    """To read a player's typed line against, since a line that cannot be read is answered with what would fit."""
    fight, blank = table.fight, table.game.description.example
    return replace(
        fight,
        fighters={
            who: each if who in yours else replace(each, combatant={**blank, "name": each.name}, marks={})
            for who, each in fight.fighters.items()
        },
    )


def _read(table: Table, yours: Collection[str], commands: Sequence[Json]) -> Iterator[tuple[Json, Command]]:
    game = table.game
    for index, sent in enumerate(commands):
        try:
            command = game.read_command(sent)
            if not isinstance(command, Say):
                yield sent, command
                continue
            scene = Umpire(game, Dicing(), "").scene(_with_blank_sheets(table, yours))
            yield from ((each, game.read_command(each)) for each in read_line(scene, command.text))
        except KnockdownError as error:
            if sent.get("kind") == "say" and table.fight.acting not in yours:
                raise forbidden("It is not your turn.") from None
            if sent.get("kind") in _THE_GMS:
                raise forbidden(_NOT_A_PLAYERS) from None
            scene = Umpire(game, Dicing(), "").scene(_with_blank_sheets(table, yours))
            raise blamed(error, scene, sent, index, typed=sent.get("kind") == "say") from None


def vetted(table: Table, seat: Seat, commands: Sequence[Json]) -> list[Json]:
    """A player's commands as they are to be run, all judged before a die is thrown.

    Were a later one refused for how an earlier one fell, a player could throw away every bad roll.
    """
    yours = table.yours(seat)
    read = list(_read(table, yours, commands))
    joins = [(sent, command) for sent, command in read if isinstance(command, Join)]
    if len(joins) == len(read):
        return _brought(table, seat, joins)
    for _, command in read:
        if not isinstance(command, Join) and (why := _why_not(table.game, command, yours, table.fight.acting)):
            raise forbidden(why)
    if len(read) > 1 and [sent["kind"] for sent, _ in read] != ["act", "next"]:
        raise forbidden("A player sends one move at a time, which may be followed by the end of their turn.")
    return [sent for sent, _ in read]


def _brought(table: Table, seat: Seat, joins: Sequence[tuple[Json, Join]]) -> list[Json]:
    """Each gets an id that nobody has had, or its player would be shown that fighter's past."""
    if len(table.yours(seat)) + sum(join.copies for _, join in joins) > limits.MAX_BROUGHT:
        raise forbidden(f"A player can bring up to {limits.MAX_BROUGHT} fighters. The GM can add more.")
    taken, commands = set(table.ever), []
    for index, (_, join) in enumerate(joins):
        if join.id is not None or join.copies > 1:
            raise forbidden(f"Only the GM can set `{'copies' if join.id is None else 'id'}`.")
        if join.who in taken:
            raise invalid(f"commands[{index}].who", f"{quoted(join.who)} is taken at this table.", word="duplicate")
        stem = join.who or free_id(Fight(""), str(join.combatant.get("name", "")))
        who = next(each for each in (f"{stem}-{n}" if n > 1 else stem for n in count(1)) if each not in taken)
        taken.add(who)
        commands.append({"kind": "join", "who": who, "side": join.side, "combatant": join.combatant})
    return commands


def may_answer(table: Table, seat: Seat, ask: Ask) -> bool:
    return seat.is_gm or (ask.who in seat.fighters and not table.game.purposes[ask.purpose].referee)


def _wished(game: Game, wishes: Wishes | None, who: str) -> Collection[str]:
    wish = wishes.get(who, False) if isinstance(wishes, dict) else wishes
    return game.purposes if wish is True else wish or ()


@cache
def _for_the_referee(game: Game) -> frozenset[str]:
    return frozenset(name for name, each in game.purposes.items() if each.referee)


def asked(table: Table, attempt: Attempt) -> dict[str, Asking]:
    """By fighter, the purposes to stop for. A player who has not said which follows the `ask` sent with a GM's move."""
    game, (gm, *players) = table.game, table.head.seats
    referees, choices = _for_the_referee(game), set(game.description.questions)
    named = (each.get("who") for each in attempt.commands or () if each.get("kind") == "join")
    held: dict[str, list[Seat]] = {}
    for seat in players:
        for who in (*seat.fighters, *(attempt.brought if seat.id == attempt.seat else ())):
            held.setdefault(who, []).append(seat)
    asks: dict[str, Asking] = {}
    for who in (*table.fight.fighters, *(who for who in named if isinstance(who, str))):
        purposes = set(_wished(game, gm.asks, who))
        if holders := held.get(who):
            wishes = (attempt.wishes if seat.asks is None else seat.asks for seat in holders)
            purposes = (purposes & referees) | choices.union(*(_wished(game, each, who) for each in wishes)) - referees
        if purposes:
            asks[who] = True if len(purposes) == len(game.purposes) else sorted(purposes)
    return asks
