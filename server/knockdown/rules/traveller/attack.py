"""A plain attack, as the Cepheus Engine rolls it. Range, cover and the like are the referee's modifier."""

import re
from collections.abc import Iterator
from contextlib import AbstractContextManager
from functools import partial
from typing import Annotated

from knockdown.engine.describe import MoveForm, MoveGroup, Moves, fields_named, form
from knockdown.engine.dice import TWO_DICE
from knockdown.engine.errors import KnockdownError, illegal, invalid, unknown
from knockdown.engine.limits import Name
from knockdown.engine.names import fold, listed
from knockdown.engine.players import Players
from knockdown.engine.tactics import Act, Id, Json, Move, Scene
from knockdown.engine.wire import Event, Modifier, Request
from knockdown.engine.words import Words, ambiguous, number, unreadable
from knockdown.engine.working import Purpose, Working, outcome_text
from knockdown.rules.traveller.citations import RULES
from knockdown.rules.traveller.stats import DEX, STR
from knockdown.rules.traveller.victim import Victim
from knockdown.rules.traveller.wire import Blow, Bonus, Weapon
from knockdown.rules.traveller.written import read_attack

TO_HIT = 8


class TravellerAct(Act, frozen=True, tag="act"):
    """An attack with a `weapon` on the sheet. With `stand`, someone who is prone gets up first."""

    target: Id | None = None
    weapon: Name | None = None
    modifier: Annotated[Bonus, form("The referee's modifier", "For range, aim, cover or a dodge.")] = 0
    stand: Annotated[bool, form("Get up first")] = False


class GetUp(Event, frozen=True, tag="get_up"):
    """Only a fight sends this, so it is not on the wire."""


PLAYERS = Players(fields=frozenset(("who", "target", "weapon", "stand")))
MOVES = Moves(
    groups=[MoveGroup("attack", "Attack", "Attack")],
    forms=[MoveForm("attack", fields_named(TravellerAct, "stand", "modifier"))],
    for_players=sorted(PLAYERS.fields),
)


class Referee(Working):
    RULES = RULES
    PURPOSES = {"initiative": Purpose("Initiative", own=True), "attack": Purpose("Attack", own=True)}


def referee_for(scene: Scene, who: str) -> AbstractContextManager[Referee]:
    return scene.ruling(who, partial(Referee, Request()))


def stat_modifier(stat: int) -> int:
    return (stat - 6) // 3


def get_up(v: Victim, _: GetUp) -> None:
    if v.switch("prone", False):
        v.step("TR-A2", "Gets up.")
        v.tell("gets up", "gets up")
        v.already_told += ("prone",)


def check_damage(v: Victim, weapon: Weapon, field: str) -> None:
    try:
        read_attack(v, Blow(weapon.damage))
    except KnockdownError as error:
        raise invalid(field, str(error.data["plain"])) from None


def modifiers(v: Victim, weapon: Weapon) -> list[Modifier]:
    stats = v.state.stats
    name, stat = ("STR", stats[STR]) if weapon.melee and stats[STR] > stats[DEX] else ("DEX", stats[DEX])
    return [Modifier("skill", weapon.skill), Modifier(f"{name} {stat}", stat_modifier(stat))]


def why_no_attack(scene: Scene, who: str) -> str | None:
    name = scene.name(who)
    if not scene.can_act(who):
        return f"{name} is out of the fight."
    if who != scene.acting:
        return f"It is not {name}'s turn."
    if "stunned" in scene.conditions(who):
        return f"{name} is stunned, and cannot attack."
    return f"{name} has already attacked this turn." if scene.marks(who).get("attacked") else None


def _fallen_foes(scene: Scene, who: str) -> list[str]:
    side = scene.side(who)
    others = [other for other in scene.order if other != who and not (side and scene.side(other) == side)]
    return [other for other in others if "unconscious" in scene.conditions(other)]


def attacks_open_to(scene: Scene, who: str) -> Iterator[Move]:
    foes, v = scene.foes(who) or _fallen_foes(scene, who), scene.look(who)
    last = scene.marks(who).get("target")
    for weapon in v.sheet.weapons if foes and not why_no_attack(scene, who) else ():
        rises = weapon.melee and v.has("prone")
        if rises and v.has("paralysed"):
            continue
        command: Json = {"kind": "act", "target": last if last in foes else foes[0], "weapon": weapon.name}
        score = f"{TO_HIT - sum(each.value for each in modifiers(v, weapon))}+"
        short = f"{weapon.name}, damage {weapon.damage}"
        label = f"{'Get up and attack' if rises else 'Attack'} with {weapon.name}"
        yield Move(label, command | {"stand": True} if rises else command, score, foes, "attack", "attack", short)


def _weapon(v: Victim, name: str | None) -> Weapon:
    weapons: tuple[Weapon, ...] = v.sheet.weapons
    names = [each.name for each in weapons]
    if not weapons:
        raise illegal(f"{v.name} has no weapon. Add one, or roll the attack at the table and apply the blow.")
    if name is None and len(weapons) > 1:
        raise invalid("weapon", f"missing. Say which: {listed(names, 'or')}.", word="ambiguous", choices=names)
    for weapon in weapons:
        if name is None or fold(weapon.name) == fold(name):
            return weapon
    raise unknown("weapon", "weapon", str(name), names)


def attack(scene: Scene, command: TravellerAct) -> None:
    who = command.who or scene.acting
    if who is None:
        raise illegal("Nobody can act.")
    if (why := why_no_attack(scene, who)) and not command.overrule:
        raise illegal(why)
    weapon = _weapon(scene.look(who), command.weapon)
    if command.target is None:
        raise invalid("target", "missing.")
    if (target := scene.known(command.target, "target")) == who:
        raise illegal(f"{scene.name(who)} cannot be their own target.")
    if command.stand and "paralysed" in scene.conditions(who) and not command.overrule:
        raise illegal(f"{scene.name(who)} is paralysed, and cannot get up.")
    if weapon.melee and "prone" in scene.conditions(who) and not (command.stand or command.overrule):
        raise illegal(f"{scene.name(who)} is prone, and must get up first to attack with {weapon.name}.")
    if command.stand:
        scene.resolve(who, [GetUp()])
    scene.mark(who, attacked=True, target=target)
    counted = [*modifiers(scene.look(who), weapon), Modifier("the referee", command.modifier)]
    with referee_for(scene, who) as referee:
        roll = referee.check("attack", TWO_DICE, TO_HIT, *(each for each in counted if each.value), high=True)
        referee.step("TR-A1", outcome_text(roll))
        seen = f"{scene.name(who)} {'hits' if roll.success else 'misses'} {scene.name(target)} with {weapon.name}"
        scene.tell(f"{seen}: {roll.total} against {roll.target}.", f"{seen}.")
        if roll.success:
            effect = (roll.total or 0) - (roll.target or 0) if scene.options.base == "cepheus" else 0
            referee.send(target, Blow(weapon.damage, effect=effect))


def read_attack_line(scene: Scene, who: str | None, verb: str, words: Words) -> Json:
    """`stand and shoot pirate with carbine -2`"""
    command: Json = {"kind": "act"}
    if verb in ("stand", "get up"):
        words.take("up")
        words.take("and")
        if not words.take("attack", "attacks", "shoot", "shoots"):
            raise unreadable("getting up is part of an attack: 'stand and attack WHO'. Or type 'WHO is not prone'.")
        command["stand"] = True
    if words.flag("anyway"):
        command["overrule"] = True
    if signed := [word for word in words.left if re.fullmatch("[-+−][0-9]+", word)]:
        words.left = [word for word in words.left if word not in signed]
        command["modifier"] = sum(number(word, "The modifier") for word in signed)
    words.take("at")
    words.take("the")
    target = None if words.peek() == "with" else scene.find(words)
    if words.take("with"):
        command["weapon"] = words.rest()
    if target is None and who:
        foes = scene.foes(who)
        if words or len(foes) != 1:
            raise ambiguous("say whom to attack", [scene.name(each) for each in foes or scene.order])
        target = foes[0]
    return {**command, "target": target}
