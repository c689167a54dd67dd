"""One D6 fighter's attack on another: the roll, the defense, and the blow that is sent if it hits."""

from collections.abc import Iterator
from contextlib import AbstractContextManager
from typing import Annotated, Literal

from msgspec import convert, to_builtins
from msgspec.structs import replace

from knockdown.engine.describe import form as offered
from knockdown.engine.errors import KnockdownError, illegal, invalid, unknown
from knockdown.engine.limits import MAX_NUMBER, SHORT_LIST, Name, Score
from knockdown.engine.names import counted, fold, label_of
from knockdown.engine.source import NeedsAnswer
from knockdown.engine.tactics import Act, Id, Json, Move, Scene
from knockdown.engine.wire import Option
from knockdown.engine.words import Words, ambiguous, number, phrases
from knockdown.engine.working import Choices
from knockdown.rules.d6.attack import BANDS, Actions, Attack, Band, Defense, Outcome, aim_cost, attack
from knockdown.rules.d6.codes import PIPS, code, read_code
from knockdown.rules.d6.locations import TYPES
from knockdown.rules.d6.referee import Call, Referee
from knockdown.rules.d6.wire import Blow, Distance, Form, Weapon
from knockdown.rules.d6.written import read_location

USUAL_BAND: Band = "medium"


class D6Act(Act, frozen=True, tag="act"):
    """An attack uses a `weapon` on the sheet, or says its own `skill` and `damage`. Its fields are `d6.attack`'s.

    `actions` are all that the fighter declares for this turn. Wounds, and actions owed, are counted in by the fight.
    """

    action: Literal["attack", "hold", "step_in", "challenge", "stand"] = "attack"
    target: Id | None = None
    weapon: Name | None = None
    skill: Annotated[Name | None, offered("Skill", "A die code, in place of the weapon's.")] = None
    damage: Annotated[Name | None, offered("Damage", "A die code, in place of the weapon's.")] = None
    type: Annotated[Name | None, offered("Type", choices="damage_types")] = None
    form: Annotated[Form | None, offered("Form")] = None
    difficulty: Annotated[Score | None, offered("Difficulty")] = None
    range: Annotated[Band | None, offered("Range")] = None
    distance: Annotated[Distance | None, offered("Distance", "If the weapon has ranges.", instead_of="range")] = None
    aim: Name | None = None
    slit: Annotated[bool, offered("Through an armor slit")] = False
    facing: Annotated[Literal["front", "rear", "side"], offered("From")] = "front"
    actions: Annotated[Actions | None, offered("Actions this turn")] = None
    penalty: Annotated[Score, offered("The GM's penalty", "In dice.")] = 0
    defense: Defense | None = None
    slots: Literal[1, 2] = 1
    give_way: Annotated[Annotated[list[Id], SHORT_LIST], offered("Who gives way", type="fighters")] = []


def referee_for(scene: Scene, who: str, defender: str | None = None) -> AbstractContextManager[Referee]:
    """Its rolls are `who`'s, but for the defense, and those made in another fighter's name."""
    throwers = {scene.name(each): each for each in scene.order}
    return scene.ruling(who, lambda source: Referee(Call(options=scene.options), source, throwers, defender))


def helpless(scene: Scene, who: str) -> bool:
    return not scene.can_act(who) or (
        "incapacitated" in scene.conditions(who) and scene.options.wound_rules == "classic"
    )


def tallies(scene: Scene, who: str) -> dict[str, int]:
    """All of D6's marks are counts. They come back from a client, so anything else is passed over."""
    return {
        name: count for name, count in scene.marks(who).items() if isinstance(count, int) and 0 <= count <= MAX_NUMBER
    }


def penalty_of(scene: Scene, who: str) -> int:
    return int(scene.look(who).penalty())


def cannot_move(scene: Scene, who: str) -> str | None:
    if helpless(scene, who):
        return f"{scene.name(who)} is incapacitated, and can take no action."
    if scene.look(who).state.felled:
        return f"{scene.name(who)} was wounded this round, and takes no more actions in it."
    return None


def cannot_attack(scene: Scene, who: str) -> str | None:
    marks, name = tallies(scene, who), scene.name(who)
    if why := cannot_move(scene, who):
        return why
    if marks.get("attacks", 0) >= marks.get("declared", 1):
        return f"{name} declared {counted(marks.get('declared', 1), 'action')}, and has none left."
    return None


def burden(scene: Scene, who: str) -> int:
    """Actions that challenges have cost."""
    return tallies(scene, who).get("owed", 0) + tallies(scene, who).get("lingering", 0)


def attacks_open_to(scene: Scene, who: str) -> Iterator[Move]:
    lost = tallies(scene, who).get("declared", 1) - 1 + burden(scene, who) + penalty_of(scene, who)
    foes = scene.foes(who)
    for weapon in scene.sheet(who).weapons if foes else ():
        pips = read_code(weapon.skill, "combatant.weapons") - PIPS * lost
        if pips >= PIPS:
            is_melee, short = weapon.difficulty is not None, f"{weapon.name}, damage {weapon.damage}"
            for band, targets in [(None, foes)] if is_melee else _ranges(scene, who, foes):
                command = {"kind": "act", "action": "attack", "target": targets[0], "weapon": weapon.name}
                label = f"Attack with {weapon.name}"
                if band:
                    command["range"] = band
                    label += f" at {label_of(band).lower()} range" * (band != USUAL_BAND)
                yield Move(label, command, code(pips), targets, "attack", "melee" if is_melee else "ranged", short)
    yield from _again(scene, who, foes, lost)


def _ranges(scene: Scene, who: str, foes: list[str]) -> list[tuple[str | None, list[str]]]:
    """Whoever was shot at last is still at that range."""
    last = scene.marks(who).get("again")
    target, band = (last.get("target"), last.get("range")) if isinstance(last, dict) else (None, None)
    if target not in foes or band == USUAL_BAND or band not in list(BANDS):
        return [(USUAL_BAND, foes)]
    others = [foe for foe in foes if foe != target]
    return [(band, [str(target)]), *[(USUAL_BAND, others)] * bool(others)]


def _again(scene: Scene, who: str, foes: list[str], lost: int) -> Iterator[Move]:
    """The last attack, if it can be made just as it was."""
    last = scene.marks(who).get("again")
    if not isinstance(last, dict) or last.get("target") not in foes:
        return
    try:
        command = convert(last, D6Act)
        weapon, aim = _weapon(scene, who, command), read_location(command.aim, "aim")[0]
        declares = 0 if tallies(scene, who).get("declared") else (command.actions or 1) - 1
        pips = read_code(weapon.skill, "skill") - PIPS * (
            lost + declares + command.penalty + aim_cost(aim, command.slit)
        )
    except (KnockdownError, ValueError):
        return
    if pips >= PIPS:
        details = [
            f"Again: attack {scene.name(str(command.target))} with {weapon.name or weapon.damage}",
            command.aim and label_of(command.aim).lower(),
            command.range and f"{label_of(command.range).lower()} range",
            command.distance and f"distance {command.distance:g}",
            declares and counted(declares + 1, "action"),
            command.penalty and f"penalty {command.penalty}D",
        ]
        yield Move(", ".join(str(each) for each in details if each), last, code(pips), group="again")


def _weapon(scene: Scene, who: str, command: D6Act) -> Weapon:
    weapons: dict[str, Weapon] = {fold(each.name): each for each in reversed(scene.sheet(who).weapons)}
    if command.weapon is not None and fold(command.weapon) not in weapons and not command.skill:
        raise unknown("weapon", "weapon", command.weapon, [each.name for each in weapons.values()])
    only = next(iter(weapons.values())) if len(weapons) == 1 and not command.weapon else None
    weapon = weapons.get(fold(command.weapon or ""), only)
    if weapon is None and not (command.skill and command.damage):
        names = [each.name for each in scene.sheet(who).weapons]
        advice = f"Choose one of: {', '.join(names)}." if names else "Give the attack's `skill` and `damage`."
        raise invalid("weapon", f"missing. {advice}", choices=names)
    weapon = weapon or Weapon(command.weapon or "", "", "")
    changes = {name: getattr(command, name) for name in ("skill", "damage", "type", "form", "difficulty")}
    return replace(weapon, **{name: value for name, value in changes.items() if value is not None})


def _defense(scene: Scene, referee: Referee, target: str, melee: bool, threat: str) -> Defense | None:
    sheet = scene.sheet(target)
    skills = {"dodge": sheet.dodge, "parry": sheet.parry if melee else None}
    choices = sorted((name for name in skills if skills[name]), key=lambda name: -read_code(skills[name], name))
    if not choices or helpless(scene, target):
        return None
    roll = referee.prepare("defense_choice")
    roll.who = target
    lost = PIPS * (burden(scene, target) + penalty_of(scene, target))
    left = {name: max(0, read_code(skills[name], name) - lost) for name in choices}
    options = [*(Option(name, name.capitalize(), code(left[name])) for name in choices), Option("none", "No defense")]
    offered_ids = {each.id for each in options}
    try:
        referee.source.answer(roll, None, Choices(choices[0], lambda: options, offered_ids.__contains__), None, False)
    except NeedsAnswer as pause:
        pause.ask.lead_in = threat  # a defense is chosen before the attack is rolled, so nothing has been told yet
        raise
    skill = skills.get(str(roll.choice))
    return Defense(skill, 1 + burden(scene, target), penalty_of(scene, target)) if skill else None


def attack_in_fight(scene: Scene, who: str, command: D6Act) -> None:
    if command.target is None:
        raise invalid("target", "missing.")
    target, weapon, marks = scene.known(command.target, "target"), _weapon(scene, who, command), tallies(scene, who)
    if target == who:
        raise illegal(f"{scene.name(who)} cannot be their own target.")
    kind, declared = TYPES.read(weapon.type, "type"), marks.get("declared") or command.actions or 1
    shot = weapon.difficulty is None or command.range is not None or command.distance is not None
    with referee_for(scene, who, target) as referee:
        if shot and command.range is None and command.distance is None:
            referee.warn(f"No range was given, so {USUAL_BAND} was used.", "assumed_range")
        call = Attack(
            skill=weapon.skill,
            damage=weapon.damage,
            actions=min(100, declared + burden(scene, who)),
            penalty=command.penalty + penalty_of(scene, who),
            aim=command.aim,
            slit=command.slit,
            difficulty=command.difficulty if shot else weapon.difficulty,
            range=command.range or (USUAL_BAND if shot and command.distance is None else None),
            distance=command.distance,
            ranges=weapon.ranges,
            extreme=weapon.extreme,
            keeps_damage=weapon.keeps_damage,
        )
        threat = _threat(scene, who, target, weapon, command.aim)
        outcome = attack(referee, call, lambda: command.defense or _defense(scene, referee, target, not shot, threat))
        if not outcome.possible:
            raise illegal(referee.steps[-1].text)
        scene.mark(who, declared=declared, attacks=marks.get("attacks", 0) + 1)
        scene.mark(
            who,
            again=to_builtins(
                replace(command, id=None, who=None, overrule=False, facing="front", defense=None, give_way=[])
            ),
        )
        _tell(scene, who, target, weapon, outcome)
        if outcome.hit:
            blow = Blow(str(outcome.damage), kind, weapon.form, outcome.location, command.facing, slit=command.slit)
            referee.send(target, blow)


def _threat(scene: Scene, who: str, target: str, weapon: Weapon, aim: str | None) -> str:
    mark = scene.name(target) + (f"'s {label_of(aim).lower()}" if aim else "")
    return f"{scene.name(who)} attacks {mark}{f' with {weapon.name}' if weapon.name else ''}."


def _tell(scene: Scene, who: str, target: str, weapon: Weapon, outcome: Outcome) -> None:
    seen = f"{scene.name(who)} {'hits' if outcome.hit else 'misses'} {scene.name(target)}"
    seen += f" with {weapon.name}" if weapon.name else ""
    scene.tell(f"{seen}: {outcome.total} against {outcome.difficulty}.", f"{seen}.")


def read_attack(scene: Scene, words: Words) -> Json:
    """`trooper with blaster at head, short range, 2 actions`"""
    command: Json = {"kind": "act", "action": "attack"}
    target = None if words.peek() in ("with", "at", "skill") else scene.find(words)
    foes = scene.foes(scene.acting) if scene.acting else []
    if target is None and len(foes) != 1 and scene.acting:
        raise ambiguous("say whom to attack", [scene.name(each) for each in foes or scene.order])
    command["target"] = target or next(iter(foes), None)
    for name in ("skill", "damage", "difficulty", "distance", "penalty"):
        if found := words.pluck({name: name}):
            value = words.value_at(found[1], name)
            command[name] = value if name in ("skill", "damage") else number(value, name.capitalize())
    if found := words.pluck({"actions": "", "action": ""}):
        before = found[1] > 0 and words.left[found[1] - 1].isdecimal()
        command["actions"] = number(words.value_at(found[1] - before, "actions"), "Actions")
    bands = {f"{at} {band} {word}": band for band in BANDS for at in ("", "at") for word in ("", "range")}
    for name, known in (("range", bands), ("type", {kind: kind for kind in TYPES.names})):
        if found := words.pluck(phrases(known)):
            command[name] = found[0]
    for name, keyword in (("weapon", "with"), ("aim", "at")):
        if text := words.after(keyword, until=("with", "at")):
            command[name] = text.removeprefix("the ")
    if words and "aim" not in command:
        command["aim"] = words.rest()
    return command
