"""What the acting fighter may do now, with scores."""

from collections.abc import Iterator

from msgspec.structs import replace

from knockdown.engine.errors import KnockdownError
from knockdown.engine.tactics import Json, Move, Scene
from knockdown.rules.gurps.combat import again, close_combat, feints, field, gear, maneuvers, planning, readying, scores
from knockdown.rules.gurps.combat.acting import attacks_allowed
from knockdown.rules.gurps.combat.acts import Attack
from knockdown.rules.gurps.combat.maneuvers import ATTACKS, LABELS, label_of
from knockdown.rules.gurps.combat.modifiers import Target
from knockdown.rules.gurps.combat.movement import LOW, POSTURES, in_yards, posture_of
from knockdown.rules.gurps.combat.planning import Plan, Turn
from knockdown.rules.gurps.combat.rolls import Trial
from knockdown.rules.gurps.combat.weapons import Mode
from knockdown.rules.gurps.fighter import Fighter

USUAL_YARDS = 10  # offered for a shot while the distance has not been told
MELEE = (
    ("attack", ""),
    ("all_out_attack", "determined"),
    ("all_out_attack", "strong"),
    ("all_out_attack", "double"),
    ("all_out_attack", "feint"),
    ("move_and_attack", ""),
)
RANGED = (("attack", ""), ("all_out_attack", "determined"), ("move_and_attack", ""))
_PLAIN = Attack()
_TECHNIQUES = {"grapple": "Grapple", "takedown": "Takedown", "slam": "Slam"}
_POSTURES = {
    "standing": "Stand up",
    "crouching": "Crouch",
    "kneeling": "Kneel",
    "sitting": "Sit",
    "crawling": "Crawl",
    "prone": "Lie down",
}


def _command(maneuver: str, option: str = "", **fields: object) -> Json:
    return {"kind": "act", "maneuver": maneuver, **({"option": option} if option else {}), **fields}


def legal(scene: Scene) -> list[Move]:
    waiting = [who for who in scene.order if "response" in scene.marks(who) and who != scene.acting]
    own = _own_turn(scene, str(scene.acting), scene.foes(str(scene.acting)))
    return own + [move for who in waiting for move in _responses(scene, who)]


def attacks_on(scene: Scene, who: str, target: str) -> list[Move]:
    """Their legal moves, if that were the only foe."""
    return _own_turn(scene, who, [target])


def _responses(scene: Scene, who: str) -> Iterator[Move]:
    """For a Wait that something other than an attack sets off."""
    fighter: Fighter = scene.look(who)
    foes = scene.foes(who)
    if not foes or gear.stance_of(fighter).maneuver != "wait" or not scene.can_act(who):
        return
    allowed = set() if maneuvers.why_not(fighter, "attack") else {"attack"}
    for move in _against(scene, who, scene.acting if scene.acting in foes else foes[0], foes, allowed):
        if not move.minor:
            label = f"{scene.name(who)}'s Wait is set off. {move.label}"
            yield replace(move, label=label, command={**move.command, "who": who}, group="waited")


def _own_turn(scene: Scene, who: str, foes: list[str]) -> list[Move]:
    fighter: Fighter = scene.look(who)
    stance = gear.stance_of(fighter)
    if stance.maneuver:
        goes_on = stance.maneuver in ATTACKS and 0 < stance.attacks < attacks_allowed(fighter, stance.option)
        allowed = {stance.maneuver} if goes_on and not maneuvers.why_not(fighter, stance.maneuver) else set()
    else:
        allowed = {maneuver for maneuver in LABELS if not maneuvers.why_not(fighter, maneuver)}
    if not allowed:
        return []
    moves = list[Move]()
    if foes and not allowed.isdisjoint(ATTACKS):
        last = stance.attacked or scene.marks(who).get("target")
        default = last if last in foes else foes[0]
        if not (stance.option == "double" and default != stance.attacked):
            moves += _against(scene, who, default, [default] if stance.option == "double" else foes, allowed)
        if not stance.maneuver:
            moves += again.offer(scene, who, foes)
    hold = fighter.state.hold
    if hold and hold.by in scene.order and "attack" in allowed:
        command = _command("attack", attacks=[{"target": hold.by, "weapon": "break free"}])
        moves.append(Move(f"Break free of {scene.name(hold.by)}", command, group="attack"))
    return moves + [move for move in _others(scene, fighter) if move.command["maneuver"] in allowed]


def _against(scene: Scene, who: str, default: str, foes: list[str], allowed: set[str]) -> list[Move]:
    """Each move lists only the foes that it can be made against. Those who are alike to it are planned for once."""
    fighter, moves, groups = scene.look(who), dict[str, Move](), dict[object, list[str]]()
    shoots = any(not (mode.is_melee or planning.why_not_with(fighter, mode)) for mode in scores.modes_of(fighter))
    for foe in sorted(foes, key=lambda foe: foe != default):
        yards = field.distance(scene, who, foe)
        yards = yards if shoots else max(1, yards or 0)  # in melee, an untold distance is within reach
        conditions = scene.conditions(foe)
        # Someone who is held is like no other, since it matters by whom.
        likeness = foe if "grappled" in conditions else (yards, scene.sheet(foe).sm, LOW.intersection(conditions))
        groups.setdefault(likeness, []).append(foe)
    for alike in groups.values():
        target = field.target_of(scene, who, Attack(target=alike[0]))
        for move in _Offers(fighter, who, target, [foe for foe in foes if foe in alike], allowed).all():
            first = moves.setdefault(move.label, move)
            if first is not move and first.targets:
                first.targets = [foe for foe in foes if foe in first.targets or foe in alike]
    return list(moves.values())


class _Offers:
    """The moves against one foe. Each is planned as `act` would plan it."""

    def __init__(self, fighter: Fighter, who: str, target: Target, foes: list[str], allowed: set[str]) -> None:
        self.fighter, self.who, self.target, self.foes, self.allowed = fighter, who, target, foes, allowed
        self.stance = gear.stance_of(fighter)
        self._trials: dict[str, Trial] = {}  # by mode

    def all(self) -> Iterator[Move]:
        fighter = self.fighter
        modes = {mode.label: mode for mode in reversed(scores.modes_of(fighter))}
        usable = [
            mode for mode in reversed(modes.values()) if not mode.problems and not planning.why_not_with(fighter, mode)
        ]
        usable.sort(key=lambda mode: bool(mode.limb))
        # Variants of a punch would bury those of the sword in hand.
        main = [mode for mode in usable if not mode.limb] or usable
        for mode in usable:
            ways = (MELEE if mode.is_melee else RANGED) if mode in main or "attack" not in self.allowed else MELEE[:1]
            for move in filter(None, (self._attack(mode, maneuver, option) for maneuver, option in ways)):
                move.minor = mode not in main and "attack" in self.allowed
                yield move
        for technique in _TECHNIQUES if fighter.sheet.dx is not None else ():
            yield from filter(None, [self._technique(technique)])
        yield from self._preparations(main)

    def _turn(self, maneuver: str, option: str) -> Turn | None:
        waited = self.stance.maneuver == "wait"
        fits = maneuver in self.allowed and (waited or not self.stance.maneuver or option == self.stance.option)
        if not fits or (option == "feint" and maneuvers.why_not(self.fighter, maneuver, option)):
            return None
        return Turn(self.who, maneuver, option, waited=waited)

    def _entry(self, mode: Mode) -> Json:
        weapon = mode.weapon
        return {"target": self.target.id, "weapon": weapon.name, **({"mode": weapon.mode} if weapon.mode else {})}

    def _attack(self, mode: Mode, maneuver: str, option: str) -> Move | None:
        fighter, turn, target, entry = self.fighter, self._turn(maneuver, option), self.target, self._entry(mode)
        count = 2 if option == "double" and not self.stance.maneuver else 1
        uses = self.stance.attacked_with.count(mode.key) + count
        if turn is None or (
            not mode.limb and uses > 1 and (uses > 1 + (option == "double") or gear.unreadies(fighter, mode))
        ):
            return None
        if not mode.is_melee:
            target = replace(target, distance=USUAL_YARDS) if target.distance is None else target
            entry["distance"] = target.distance
        try:
            if (trial := self._trials.get(name := mode.label)) is None:
                trial = self._trials[name] = planning.before_maneuver(fighter, turn, mode, _PLAIN, target)
            planned = planning.plan(fighter, turn, mode, _PLAIN, target, trial)
            if option == "feint":
                feints.plan_feint(fighter, turn, mode, _PLAIN, target)
        except KnockdownError:
            return None
        where = "" if mode.is_melee else f" at {in_yards(target.distance or 0)}"
        weapon, damage = gear.label_of(mode), planned.attacked.damage
        return Move(
            f"{label_of(maneuver, option)}: {weapon}{where}, {damage}",
            _command(maneuver, option, attacks=[entry] * count),
            planned.trial.target,
            self.foes,
            group=option or maneuver,
            form="melee" if mode.is_melee else "ranged",
            short=f"{weapon}, {damage}{self._which_attack(option) if count == 1 else ''}",
        )

    def _which_attack(self, option: str) -> str:
        allowed = attacks_allowed(self.fighter, option)
        return f" (attack {self.stance.attacks + 1} of {allowed})" if allowed > 1 else ""

    def _technique(self, technique: str) -> Move | None:
        turn = self._turn("attack", "")
        if technique == close_combat.SLAM and (self.target.distance or 0) > 1:
            turn = self._turn("move_and_attack", "")
        try:
            planned = turn and close_combat.plan(self.fighter, turn, technique, _PLAIN, self.target)
        except KnockdownError:
            return None
        if not turn or not planned:
            return None
        command = _command(turn.maneuver, attacks=[{"target": self.target.id, "weapon": technique}])
        score = (planned.trial if isinstance(planned, Plan) else planned).target
        label = _TECHNIQUES[technique] if turn.maneuver == "attack" else "Run and slam"
        if technique == close_combat.TAKEDOWN:
            return Move(label, command, score, group=turn.maneuver)
        return Move(label, command, score, self.foes, group=turn.maneuver, form="close", minor=True)

    def _preparations(self, modes: list[Mode]) -> Iterator[Move]:
        by_weapon = {(mode.key, mode.is_melee): mode for mode in reversed(modes)}
        for mode in reversed(by_weapon.values()):
            name = gear.name_of(mode)
            if not mode.is_melee and "aim" in self.allowed:
                yield Move(f"Aim {name}", _command("aim", **self._entry(mode)), None, self.foes, "other", "spaced")
            elif mode.is_melee and "feint" in self.allowed:
                try:
                    trial = feints.plan_feint(self.fighter, Turn(self.who, "feint"), mode, _PLAIN, self.target)
                except KnockdownError:
                    continue
                command = _command("feint", **self._entry(mode))
                yield Move(f"Feint with {name}", command, trial.target, self.foes, "other", "spaced")
        if "evaluate" in self.allowed:
            yield Move("Evaluate", _command("evaluate", target=self.target.id), None, self.foes, "other", "spaced")


def _others(scene: Scene, fighter: Fighter) -> Iterator[Move]:
    posture, effects = posture_of(fighter), scene.effects(str(scene.acting))
    for name, need in readying.needs(fighter):
        kneels = {"posture": "kneeling"} if need == "pick up" and posture == "standing" else {}
        label = f"{'Kneel and pick up' if kneels else need.capitalize()} {name}"
        group = "other" if need == "draw" else "ready"  # the rest are pressing
        yield Move(label, _command("ready", weapon=name, **kneels), group=group, form="step")
    for kind in ("dodge", "parry", "block"):
        if isinstance(score := effects.get(kind), int):
            yield _all_out_defense(kind, score + 2)
    yield _all_out_defense("double", None)
    for other in POSTURES:
        if not maneuvers.why_no_posture(fighter, "change_posture", other):
            yield Move(_POSTURES[other], _command("change_posture", posture=other), group="move")
    if not fighter.has("grappled") and effects.get("move") != 0:
        yield Move("Move", _command("move"), effects.get("move"), group="move", form="step")
        if foes := scene.foes(str(scene.acting)):
            yield Move("Move to a distance", _command("move", target=foes[0]), None, foes, "move", "approach")
    for maneuver, form in (("wait", "wait"), ("concentrate", "step"), ("do_nothing", "")):
        yield Move(LABELS[maneuver], _command(maneuver), group="other", form=form)


def _all_out_defense(option: str, score: int | None) -> Move:
    label = label_of("all_out_defense", option)
    return Move(label, _command("all_out_defense", option), score, group="defense", form="step")
