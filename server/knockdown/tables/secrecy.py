"""What a player may know. Of another's fighter, everything is left out unless it is named here."""

from collections.abc import Collection, Iterable, Iterator

from msgspec.structs import replace

from knockdown.engine.errors import KnockdownError
from knockdown.engine.tactics import Json
from knockdown.engine.wire import Ask, Roll
from knockdown.fight.entries import Entry
from knockdown.fight.game import Game
from knockdown.fight.state import Fight, Fighter
from knockdown.tables.rights import is_own_move


def from_outside(game: Game, fighter: Fighter) -> Json:
    disguises, conditions = game.tactics.PLAYERS.disguises, fighter.combatant.get("conditions", ())
    seen = sorted(filter(None, {disguises.get(name, name) for name in conditions}))
    return {
        "name": fighter.name,
        "side": fighter.side,
        "status": fighter.status,
        "combatant": {"conditions": ["dead"] if "dead" in seen else seen},
        "effects": {},
    }


def from_inside(fighter: Fighter) -> Fighter:
    """The opaque fields go, since they remember what others did: a feint's margin, or a poison's dose."""
    combatant = {name: value for name, value in fighter.combatant.items() if name != "memory"}
    return replace(fighter, combatant=combatant, marks={}, rank=())


def public_fight(fight: Fight) -> Json:
    """Without its fighters."""
    return {name: getattr(fight, name) for name in ("ruleset", "revision", "round", "acting", "order", "options")}


def own_rolls(game: Game, rolls: Iterable[Roll], yours: Collection[str]) -> list[Roll]:
    opposed = game.tactics.PLAYERS.opposed
    return [
        replace(roll, base=None, target=None, modifiers=None) if roll.purpose in opposed else roll
        for roll in rolls
        if roll.who in yours
    ]


def own_ask(game: Game, ask: Ask) -> Ask:
    if ask.purpose not in game.tactics.PLAYERS.opposed:
        return ask
    return replace(ask, base=None, target=None, modifiers=None, text=ask.text.replace(f" against {ask.target}.", "."))


def _concerned(entry: Entry) -> Iterator[object]:
    yield from (roll.who for roll in entry.rolls)
    yield from (step.who for step in entry.steps)
    yield from (wound.get("who") for wound in entry.wounds)
    if entry.change:
        yield from (*entry.change.fighters, *entry.change.combatants)


def _is_about(command: Json, yours: Collection[str]) -> bool:
    who = command.get("who")
    return command.get("kind") in ("join", "edit", "apply") and isinstance(who, str) and who in yours


def _is_all_theirs(game: Game, entry: Entry, yours: Collection[str], sent: list[Json]) -> bool:
    """The line and the steps are prose, in which anyone's numbers may stand. So they are shown whole or not at all."""
    return (
        entry.change is not None
        and all(who in yours for who in _concerned(entry))
        and all(each["kind"] == "act" if each in sent else _is_about(each, yours) for each in entry.commands)
        and not any(roll.purpose in game.tactics.PLAYERS.opposed for roll in entry.rolls)
    )


def line_for(game: Game, entry: Entry, yours: Collection[str]) -> str:
    return entry.line if _is_all_theirs(game, entry, yours, _own_commands(game, entry, yours)) else entry.summary


def _own_commands(game: Game, entry: Entry, yours: Collection[str]) -> list[Json]:
    return [command for command in entry.commands if is_own_move(game, command, yours, entry.acting)]


def entry_for(game: Game, entry: Entry, yours: Collection[str]) -> Entry | None:
    """None if nothing happened that they could see."""
    commands = _own_commands(game, entry, yours)
    whole = _is_all_theirs(game, entry, yours, commands)
    seen = Entry(
        id=entry.id,
        commands=commands,
        round=entry.round,
        acting=entry.acting,
        line=entry.line if whole else entry.summary,
        summary=entry.summary,
        wounds=[wound for wound in entry.wounds if wound.get("who") in yours],
        rolls=own_rolls(game, entry.rolls, yours),
        steps=entry.steps if whole else [],
        notices=entry.notices if whole else [],
        struck=entry.struck and ("Removed." if entry.removed else "A correction undid this."),
        removed=entry.removed,
    )
    return seen if seen.line or seen.rolls or seen.wounds else None


def error_for(error: KnockdownError, fight: Fight, yours: Collection[str]) -> KnockdownError:
    """A refusal that arose in another's sheet may quote it."""
    who = str(error.data.get("who"))
    if who in yours or who not in fight.fighters or error.data.get("code") == "impossible_roll":
        return error
    problem = f"Something about {fight.fighters[who].name} stands in the way. The GM will see why, on making this move."
    return KnockdownError(error.code, problem, {"who": who})
