"""One `act` in a fight: see that it is allowed, and then give each fighter their part in it."""

from collections.abc import Callable

from msgspec.structs import replace

from knockdown.engine.errors import illegal, invalid
from knockdown.engine.names import listed
from knockdown.engine.stages import Stage, then
from knockdown.engine.tactics import Scene
from knockdown.rules.gurps.combat import (
    again,
    attacking,
    choosing,
    close_combat,
    declaring,
    feints,
    field,
    gear,
    grapples,
    maneuvers,
    movement,
    readying,
    waiting,
)
from knockdown.rules.gurps.combat.acts import Attack, Do, GurpsAct
from knockdown.rules.gurps.combat.declaring import Declared
from knockdown.rules.gurps.combat.gear import stance_of
from knockdown.rules.gurps.combat.maneuvers import ATTACKS, attacks_allowed
from knockdown.rules.gurps.combat.movement import in_yards, yards_allowed
from knockdown.rules.gurps.combat.planning import Turn, yards_to_close
from knockdown.rules.gurps.combat.stance import Focus
from knockdown.rules.gurps.combat.weapons import Mode
from knockdown.rules.gurps.fighter import Fighter

__all__ = ["act", "attacks_allowed", "loosen_grips"]


def act(scene: Scene, command: GurpsAct) -> None:
    who = command.who or scene.acting
    if who is None:
        raise illegal("Nobody can act.")
    fighter: Fighter = scene.look(who)
    turn = declaring.turn_of(scene, who, command)
    posture = "prone" if command.posture == "lying" else command.posture
    if command.maneuver == "change_posture" and posture is None:
        raise invalid("posture", "missing.")
    turn.forbid(maneuvers.why_not(fighter, turn.maneuver, turn.option))
    if command.drop is not None:
        _run(scene, who, then(readying.drop, command.drop))
    if posture:
        turn.forbid(maneuvers.why_no_posture(fighter, turn.maneuver, posture))
        turn = replace(turn, stepped=not movement.is_free_change(fighter, posture))
    declare = then(maneuvers.declare, turn.maneuver, turn.option, posture)
    if turn.maneuver in ATTACKS:
        _attack(scene, turn, command, declare)
    else:
        _OTHERS.get(turn.maneuver, _plain)(scene, turn, command, declare)


def loosen_grips(scene: Scene) -> None:
    """A holder who has fallen, left or been parted from their victim lets go."""
    for who in scene.all_who_are("grappled"):
        hold = scene.look(who).state.hold
        if hold and not _still_holds(scene, hold.by, who):
            _run(scene, who, then(grapples.release))


def _still_holds(scene: Scene, holder: str, victim: str) -> bool:
    return holder in scene.order and scene.can_act(holder) and (field.distance(scene, holder, victim) or 0) <= 1


def _run(scene: Scene, who: str, *stages: Stage) -> None:
    if stages:
        scene.resolve(who, [Do(stage) for stage in stages])


def _as_attack(scene: Scene, turn: Turn, command: GurpsAct) -> Attack:
    """For a maneuver that has one target and one weapon, whichever way they were given."""
    own = Attack(target=command.target, weapon=command.weapon, mode=command.mode, distance=command.distance)
    attack = command.attacks[0] if command.attacks else own
    return attack if attack.target else replace(attack, target=declaring.only_foe(scene, turn.who))


def _plain(scene: Scene, turn: Turn, command: GurpsAct, declare: Stage) -> None:
    _run(scene, turn.who, declare)
    if command.target and command.distance is not None:
        field.set_distance(scene, turn.who, scene.known(command.target, "target"), command.distance)


def _study(scene: Scene, turn: Turn, command: GurpsAct, declare: Stage) -> None:
    attack, fighter = _as_attack(scene, turn, command), scene.look(turn.who)
    target = field.target_of(scene, turn.who, attack)
    if turn.maneuver == "evaluate":
        study = then(maneuvers.study, Focus("evaluate", target.id, 1), target.name)
    else:
        mode = choosing.weapon_for(fighter, attack.weapon, attack.mode, shooting=True)
        turn.forbid(f"{fighter.name} has no ranged weapon to aim." if mode.is_melee else None)
        turn.forbid(gear.why_not_ready(fighter, mode))
        study = then(maneuvers.study, Focus("aim", target.id, 1, mode.key), target.name, mode.weapon.name)
    _run(scene, turn.who, declare, study)
    if attack.distance is not None:
        field.set_distance(scene, turn.who, target.id, attack.distance)


def _feint(scene: Scene, turn: Turn, command: GurpsAct, declare: Stage) -> None:
    _run(scene, turn.who, declare)
    attack = _as_attack(scene, turn, command)
    mode = _feint_with(scene, turn, attack)
    _close_in(scene, turn, Declared(attack, mode))


def _feint_with(scene: Scene, turn: Turn, attack: Attack) -> Mode:
    fighter, target = scene.look(turn.who), field.target_of(scene, turn.who, attack)
    mode = choosing.weapon_for(fighter, attack.weapon, attack.mode, shooting=False)
    trial = feints.plan_feint(fighter, turn, mode, attack, target)
    _run(scene, turn.who, then(feints.feint, turn.who, trial, target))
    return mode


def _ready(scene: Scene, turn: Turn, command: GurpsAct, declare: Stage) -> None:
    names = [] if command.weapon else [name for name, _ in readying.needs(scene.look(turn.who))]
    if command.weapon is None and len(names) != 1:
        choices = f": {listed(names, 'or')}" if names else ""
        raise invalid("weapon", f"missing. Say what to ready{choices}.", choices=names)
    _run(scene, turn.who, declare, then(readying.ready, command.weapon or names[0], command.distance, turn.overrule))


def _move(scene: Scene, turn: Turn, command: GurpsAct, declare: Stage) -> None:
    """With a `target`: to that `distance` from them, or as close as Move allows."""
    turn.forbid(_why_held_fast(scene, scene.look(turn.who)))
    _run(scene, turn.who, declare, then(movement.show_move))
    fighter, where = scene.look(turn.who), ""
    if command.target:
        target = field.target_of(scene, turn.who, Attack(target=command.target))
        most, was, now = yards_allowed(fighter, "move"), target.distance, command.distance
        if now is None:
            now = 1 if was is None else min(was, max(1, was - most))
        if was is not None and abs(was - now) > most:
            turn.forbid(f"{fighter.name} can move only {in_yards(most)}.")
        field.set_distance(scene, turn.who, target.id, now)
        where = f" to {in_yards(now)} from {target.name}"
    scene.tell(f"{fighter.name} moves{where}.", f"{fighter.name} moves.")


def _why_held_fast(scene: Scene, fighter: Fighter) -> str | None:
    """Twice the holder's ST is enough to walk off."""
    if not fighter.has("grappled"):
        return None
    hold = fighter.state.hold
    holder_st = scene.sheet(hold.by).st if hold and hold.by in scene.order else None
    if holder_st and (fighter.sheet.st or 0) >= 2 * holder_st:
        return None
    return f"{fighter.name} is grappled, and cannot move off."


def _wait(scene: Scene, turn: Turn, command: GurpsAct, declare: Stage) -> None:
    _run(scene, turn.who, declare)
    waiting.remember(scene, turn.who, command)


_OTHERS: dict[str, Callable[[Scene, Turn, GurpsAct, Stage], None]] = {
    "aim": _study,
    "evaluate": _study,
    "feint": _feint,
    "ready": _ready,
    "move": _move,
    "wait": _wait,
}


class _Pending:
    """Stages kept back to be resolved together with the next, which is much cheaper than one at a time."""

    def __init__(self, scene: Scene, who: str) -> None:
        self.scene, self.who = scene, who
        self.stages: list[Stage] = []

    def run(self, *more: Stage) -> None:
        stages, self.stages = self.stages, []
        _run(self.scene, self.who, *stages, *more)


def _attack(scene: Scene, turn: Turn, command: GurpsAct, declare: Stage) -> None:
    """Every attack is checked before any die is asked for."""
    pending, begins = _Pending(scene, turn.who), not stance_of(scene.look(turn.who)).attacks
    if begins:
        pending.stages.append(declare)
    if command.posture:  # the attacks are judged in the new one
        pending.run()
    attacks = declaring.declared(scene, turn, command.attacks or (_as_attack(scene, turn, command),))
    pending.stages.append(then(declaring.count, attacks))
    repeat = {"again": again.as_mark(command)} if begins else {}
    scene.mark(turn.who, target=attacks[-1].attack.target, response=None, **repeat)
    if turn.option == "feint" and begins:
        pending.run()
        first = attacks[0]
        weapon = first.attack.weapon if isinstance(first.means, Mode) else command.weapon
        _feint_with(scene, turn, replace(first.attack, weapon=weapon, modifiers=()))
    for each in attacks:
        other, ran = str(each.attack.target), _close_in(scene, turn, each)
        if stance_of(scene.look(other)).maneuver == "wait":
            pending.run()
            if response := waiting.set_off(scene, other, turn.who, ran):
                act(scene, response)
        # With stages still pending, nothing has happened since it was declared, so its plan holds.
        if pending.stages and each.planned and isinstance(each.means, Mode):
            pending.run(then(attacking.attack_with, turn, each.means, each.attack, *each.planned))
            continue
        target = field.target_of(scene, turn.who, each.attack)
        if isinstance(each.means, Mode):
            pending.run(then(attacking.attack_with, turn, each.means, each.attack, target))
        else:
            pending.run(then(close_combat.attempt, turn, each.means, replace(each.attack, moved=ran), target))


def _close_in(scene: Scene, turn: Turn, declared: Declared) -> int:
    """Remembers where the attack is made from. Returns the yards that the attacker ran to get there."""
    attack, means, other = declared.attack, declared.means, str(declared.attack.target)
    was = field.distance(scene, turn.who, other)
    now, ran = was if attack.distance is None else attack.distance, 0
    if isinstance(means, str) or means.is_melee:
        if now is None or now > 1:
            now = 1 if now is None or isinstance(means, str) else min(now, max(1, means.reach.most))
        if was and (gap := was if means == close_combat.SLAM else was - now):  # a slam goes all the way in
            ran = max(0, min(int(gap) - attack.foe_moved, yards_to_close(scene.look(turn.who), turn)))
    at_a_spot = attack.ground and attack.caught  # and it is the spot that is so far off
    if now is not None and now != was and not at_a_spot:
        field.set_distance(scene, turn.who, other, now)
    return ran if attack.moved is None else attack.moved
