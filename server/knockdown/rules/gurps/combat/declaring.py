"""Whether a fighter may take this maneuver now, and make all of these attacks with it."""

from collections import Counter
from collections.abc import Hashable, Sequence
from operator import attrgetter

from msgspec import Struct
from msgspec.structs import replace

from knockdown.engine.errors import invalid
from knockdown.engine.keeping import kept
from knockdown.engine.names import counted, fold, listed
from knockdown.engine.tactics import Scene
from knockdown.rules.gurps.combat import choosing, close_combat, field, gear, scores
from knockdown.rules.gurps.combat.acts import Attack, GurpsAct
from knockdown.rules.gurps.combat.gear import stance_of
from knockdown.rules.gurps.combat.maneuvers import LABELS, OPTIONS, RESPONSES, attacks_allowed
from knockdown.rules.gurps.combat.modifiers import Target
from knockdown.rules.gurps.combat.planning import Plan, Turn, plan
from knockdown.rules.gurps.combat.weapons import Mode
from knockdown.rules.gurps.fighter import Fighter
from knockdown.rules.gurps.state import State

_BEARS_ON_AN_ATTACK = attrgetter(
    *("conditions", "crippled", "stance", "held", "gear", "focus", "hold"),
    *("shock", "shock_doubled", "late_shock", "late_shock_doubled"),
)


class Declared(Struct, frozen=True):
    attack: Attack
    means: Mode | str  # a weapon, or a technique of close combat
    planned: tuple[Target, Plan] | None = None  # with a weapon, as things stood when it was declared


def turn_of(scene: Scene, who: str, command: GurpsAct) -> Turn:
    fighter: Fighter = scene.look(who)
    taken = stance_of(fighter).maneuver
    turn = Turn(who, command.maneuver, _option(command), command.overrule, taken == "wait")
    if turn.waited:
        turn.forbid(_why_no_response(fighter, turn))
    elif who != scene.acting:
        turn.forbid(f"It is not {fighter.name}'s turn.")
    elif taken:
        turn.forbid(_why_not_again(fighter, turn))
    return turn


def _option(command: GurpsAct) -> str:
    """The first, if none is named. One named with a Wait belongs to its response."""
    waits = command.maneuver == "wait"
    options = OPTIONS.get("all_out_attack" if waits else command.maneuver, ())
    if command.option and command.option not in options:
        raise invalid(
            "option", f"{LABELS[command.maneuver]} takes {listed(list(options), 'or') if options else 'none'}."
        )
    return "" if waits or not options else command.option or options[0]


def _why_no_response(fighter: Fighter, turn: Turn) -> str | None:
    if turn.maneuver not in RESPONSES:
        return "A Wait can become only an attack, a Feint or a Ready."
    if turn.maneuver == "all_out_attack" and stance_of(fighter).defended:
        return f"{fighter.name} has defended, so cannot go All-Out."
    return None


def _why_not_again(fighter: Fighter, turn: Turn) -> str | None:
    """A maneuver with several attacks may be sent one attack at a time."""
    stance = stance_of(fighter)
    if turn.maneuver == stance.maneuver == "do_nothing":
        return None
    is_the_same = (stance.maneuver, stance.option) == (turn.maneuver, turn.option)
    if is_the_same and 0 < stance.attacks < attacks_allowed(fighter, turn.option):
        return None
    return f"{fighter.name} has already taken {LABELS.get(stance.maneuver, 'a maneuver')} this turn."


def only_foe(scene: Scene, who: str) -> str | None:
    foes = scene.foes(who)
    return foes[0] if len(foes) == 1 else None


def declared(scene: Scene, turn: Turn, attacks: Sequence[Attack]) -> tuple[Declared, ...]:
    """Raises if they could not all be made as things stand."""
    fighter: Fighter = scene.look(turn.who)
    found, stance = tuple([_filled_in(scene, fighter, turn, attack) for attack in attacks]), stance_of(fighter)
    if len(attacks) > 1 or attacks[0].rapid_strike or stance.attacks or stance.attacked_with:
        turn.forbid(_why_too_many(fighter, turn, found) or _why_not_so_often(fighter, turn, found))
    return found


def _filled_in(scene: Scene, fighter: Fighter, turn: Turn, attack: Attack) -> Declared:
    for index, each in enumerate(attack.caught):
        scene.known(each.who, f"caught[{index}].who")
    if attack.target is None:
        hold, breaks_free = fighter.state.hold, fold(attack.weapon or "") == close_combat.BREAK_FREE
        caught = next((each.who for each in attack.caught if each.who != turn.who), None)
        attack = replace(attack, target=caught or (hold.by if hold and breaks_free else only_foe(scene, turn.who)))
    if attack.cover == "random":
        attack = replace(attack, location="random")
    return _with_its_means(fighter, turn, attack, field.target_of(scene, turn.who, attack))


def _readiness(state: State) -> Hashable:
    return _BEARS_ON_AN_ATTACK(state), state.hp >= 0


@kept(_readiness)
def _with_its_means(fighter: Fighter, turn: Turn, attack: Attack, target: Target) -> Declared:
    technique = fold(attack.weapon or "")
    if technique in close_combat.TECHNIQUES:
        close_combat.plan(fighter, turn, technique, attack, target)
        return Declared(attack, technique)
    needs_melee = turn.option in ("strong", "double", "feint") or attack.is_melee_only
    shooting = choosing.is_shooting(fighter, target.distance, attack.distance is not None, attack.shots)
    mode = choosing.weapon_for(fighter, attack.weapon, attack.mode, False if needs_melee else shooting)
    return Declared(attack, mode, (target, plan(fighter, turn, mode, attack, target)))


def _breaks_free(attacks: Sequence[Declared]) -> bool:
    return close_combat.BREAK_FREE in [each.means for each in attacks]


def _why_too_many(fighter: Fighter, turn: Turn, attacks: Sequence[Declared]) -> str | None:
    stance, rapid = stance_of(fighter), sum(each.attack.rapid_strike for each in attacks)
    if rapid and (rapid != 2 or stance.rapid_struck or turn.maneuver == "move_and_attack"):
        return "A Rapid Strike is two attacks, once in a turn, with Attack or All-Out Attack."
    if len(attacks) > 1 and _breaks_free(attacks):
        return "Breaking free takes the whole turn."
    most, gained = attacks_allowed(fighter, turn.option), 1 if rapid else 0
    if stance.attacks + len(attacks) > most + gained:
        return f"{fighter.name} has only {counted(most, 'attack')} with that maneuver."
    targets = {each.attack.target for each in attacks} | ({stance.attacked} if stance.attacks else set())
    if turn.option == "double" and len(targets) >= most + gained:
        return "Both attacks of a Double go at one foe."
    return None


def _why_not_so_often(fighter: Fighter, turn: Turn, attacks: Sequence[Declared]) -> str | None:
    """A weapon strikes once, and once more for each of Double and Rapid Strike."""
    stance = stance_of(fighter)
    held = [each.means for each in attacks if isinstance(each.means, Mode) and not each.means.limb]
    uses = Counter([*stance.attacked_with, *(mode.key for mode in held)])
    rapid = stance.rapid_struck or any(each.attack.rapid_strike for each in attacks)
    for mode in held:
        if uses[mode.key] > 1 and gear.unreadies(fighter, mode):
            return f"{mode.weapon.name} is unready after one attack."
        if uses[mode.key] > 1 + (turn.option == "double") + rapid:
            return "Each Extra Attack needs a different weapon or limb."
    return None


def count(fighter: Fighter, attacks: tuple[Declared, ...]) -> None:
    """Takes them off what the maneuver allows."""
    stance, made, rapid = stance_of(fighter), len(attacks), False
    if made > 1 or attacks[0].attack.rapid_strike:
        rapid = any(each.attack.rapid_strike for each in attacks)
    made += stance.attacks - rapid
    if made > 1 and scores.level_of(fighter, "Extra Attack"):
        fighter.step(
            "attack.extra", f"Extra Attack allows {counted(attacks_allowed(fighter, stance.option), 'attack')}."
        )
    if stance.option == "double":
        fighter.step("aoa.double", "Two attacks on one foe.")
    elif stance.option == "feint":
        fighter.step("aoa.feint", "A feint, then an attack.")
    fighter.state.stance = replace(
        stance,
        attacks=attacks_allowed(fighter, stance.option) if _breaks_free(attacks) else made,
        attacked=attacks[-1].attack.target,
        rapid_struck=stance.rapid_struck or rapid,
    )
