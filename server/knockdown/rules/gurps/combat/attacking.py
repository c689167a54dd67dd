"""The attacker's half of an attack: paying for it, the roll, and what is sent to the defender."""

from msgspec.structs import replace

from knockdown.engine.errors import ILLEGAL, KnockdownError
from knockdown.engine.names import counted
from knockdown.engine.stages import Next, in_order, then
from knockdown.rules.gurps.body import Place
from knockdown.rules.gurps.combat import blasts, fumbles, gear
from knockdown.rules.gurps.combat.acts import Attack
from knockdown.rules.gurps.combat.gear import gear_of, set_gear, stance_of
from knockdown.rules.gurps.combat.modifiers import TORSO_ON_A_NEAR_MISS, Target
from knockdown.rules.gurps.combat.movement import in_yards
from knockdown.rules.gurps.combat.planning import Plan, Turn, feinted, plan
from knockdown.rules.gurps.combat.rolls import Thrown, throw
from knockdown.rules.gurps.combat.stance import with_count
from knockdown.rules.gurps.combat.weapons import Mode
from knockdown.rules.gurps.fighter import Fighter
from knockdown.rules.gurps.lasting import fatigue
from knockdown.rules.gurps.wire import Attacked

MOST_HITS = 1_000
ALWAYS_MISSES = 17


def is_stopped(fighter: Fighter) -> bool:
    """Since the maneuver began: by a Wait, a critical miss, or the cost of extra effort."""
    is_down = fighter.state.conditions and (fighter.has("dead") or fighter.is_out() or fighter.is_stunned())
    return bool(is_down) or stance_of(fighter).stumbling


def give_up(fighter: Fighter, error: KnockdownError) -> None:
    """The attack was allowed when it was declared, so its refusal now is only news."""
    if error.code != ILLEGAL:
        raise error
    fighter.tell(f"cannot make the attack ({error.message.rstrip('.')})", "cannot make the attack")


def attack_with(
    fighter: Fighter, turn: Turn, mode: Mode, attack: Attack, target: Target, planned: Plan | None = None
) -> Next:
    if is_stopped(fighter) and not turn.overrule:
        return None
    try:
        planned = planned or plan(fighter, turn, mode, attack, target)
    except KnockdownError as error:
        give_up(fighter, error)
        return None
    for remark in mode.remarks:
        fighter.warn(f"{gear.label_of(mode)}: {remark}.", "weapon_passed_over")
    if not pay_for_effort(fighter, attack):
        return None
    thrown = roll_to_hit(fighter, planned, attack, target)
    deed = _deed(mode, target, attack.ground) if fighter.explaining else ("", "")
    hit = outcome(fighter, planned, thrown, target.place, *deed)
    _use(fighter, mode, attack, planned)
    if planned.attacked.explosion is not None:
        blasts.come_down(fighter, blasts.blast_of(attack, planned.attacked, target.distance or 0), attack, thrown, hit)
    elif hit:
        fighter.send(target.id, hit)
    return None if hit else after_a_miss(fighter, mode, attack, thrown)


def pay_for_effort(fighter: Fighter, attack: Attack) -> bool:
    """False if that was the last of the fighter's strength."""
    if not (attack.mighty or attack.flurry):
        return True
    fatigue.lose_fp(fighter, 1)
    return not (fighter.is_out() or fighter.has("dead"))


def after_a_miss(fighter: Fighter, mode: Mode, attack: Attack, thrown: Thrown) -> Next:
    if thrown.verdict.critical:
        strain = then(fumbles.overstrain, "leg" if mode.limb == "leg" else f"{gear.side_of(fighter, mode)} arm")
        return in_order(then(fumbles.fumble, mode), strain if attack.mighty or attack.flurry else None)
    if mode.limb == "leg" and mode.uses("kick") and not fighter.has("prone"):
        fighter.step("attack.unarmed", "A missed kick calls for a DX roll, to stay up.")
        fumbles.keep_footing(fighter)
    return None


def roll_to_hit(fighter: Fighter, planned: Plan, attack: Attack, target: Target) -> Thrown:
    for rule, text in planned.notes:
        fighter.step(rule, text)
    if fighter.state.focus and (penalty := feinted(fighter, attack, target)):
        fighter.step("feint.effect", f"The feint takes {penalty} off {target.name}'s defense.")
    if fighter.state.focus and not _feint_lasts(fighter, target):
        fighter.state.focus = None
    shot = planned.attacked.by != "melee"
    return throw(fighter, planned.trial, no_criticals_from=4 if attack.telegraphic else 0, shot=shot)


def _feint_lasts(fighter: Fighter, target: Target) -> bool:
    """An attack uses up an Aim or an Evaluate, but a feint may be good for the next as well."""
    focus = fighter.state.focus
    if focus is None or focus.kind != "feint":
        return False
    return (
        focus.target != target.id
        or fighter.options.feint_scope == "whole_turn"
        or stance_of(fighter).option == "double"
    )


def _use(fighter: Fighter, mode: Mode, attack: Attack, planned: Plan) -> None:
    name, stance = mode.weapon.name, stance_of(fighter)
    fighter.state.stance = replace(stance, attacked_with=(*stance.attacked_with, mode.key)[-gear.MOST_REMEMBERED :])
    if mode.reach.needs_ready and mode.is_melee and attack.distance is not None:
        set_gear(fighter, reach=with_count(gear_of(fighter).reach, mode.key, max(1, int(attack.distance))))
    if planned.shots and (left := gear.shots_left(fighter, mode)) is not None:
        spent = min(planned.shots, left)  # the GM may have allowed more
        gear.spend(fighter, mode, spent)
        fighter.step("ammo.reload", f"{name} has {counted(left - spent, 'shot')} left.")
    elif mode.by == "thrown" and (item := gear.item_for(fighter, mode)):
        gear.let_go(fighter, [item])
    if gear.unreadies(fighter, mode):
        fighter.step("attack.two-hands", f"{name} is too heavy to stay ready.")
        fighter.tell(f"must ready {name} again")
        gear.set_ready(fighter, gear.item_for(fighter, mode), False)


def whom(target: Target) -> str:
    return target.name if target.place.role in ("torso", "random") else f"{target.name}'s {target.place.label}"


def _deed(mode: Mode, target: Target, ground: bool) -> tuple[str, str]:
    """What everyone sees, and the setting and distance that the GM is told as well."""
    name = gear.name_of(mode)
    if mode.is_melee:
        unarmed = {"punch": "throws a punch at", "kick": "kicks at"}.get(name.lower())
        return f"{unarmed} {whom(target)}" if unarmed else f"attacks {whom(target)} with {name}", ""
    mark = f"the ground near {target.name}" if ground else whom(target)
    deed = f"throws {name} at {mark}" if mode.by == "thrown" else f"shoots at {mark} with {name}"
    setting = f" ({mode.weapon.mode})" if mode.by != "thrown" and mode.weapon.mode not in ("", None, name) else ""
    return deed, setting + (f" from {in_yards(target.distance)}" if target.distance else " in close combat")


def outcome(
    fighter: Fighter, planned: Plan, thrown: Thrown, place: Place, deed: str, where: str = ""
) -> Attacked | None:
    """Tells the result. Returns what the target must defend against, if anything."""
    if fighter.explaining:
        fighter.tell(deed + where, deed)
    if thrown.verdict.success:
        return _on_target(fighter, planned, thrown)
    if thrown.total == thrown.target + 1 and thrown.total < ALWAYS_MISSES and place.role in TORSO_ON_A_NEAR_MISS:
        fighter.step("hit.miss-by-one", f"A miss by 1 at the {place.label} hits the torso.")
        fighter.tell(f"goes just wide, towards the torso {thrown.shown}")
        return replace(planned.attacked, location="torso")
    fighter.tell(f"misses {'critically ' if thrown.verdict.critical else ''}{thrown.shown}", "misses")
    return None


def _on_target(fighter: Fighter, planned: Plan, thrown: Thrown) -> Attacked:
    hits, critical = planned.most_hits, thrown.verdict.critical
    if hits > 1:
        hits = min(MOST_HITS, hits, 1 + max(0, thrown.target - thrown.total) // planned.rcl)
    if fighter.explaining:
        _tell_hits(fighter, planned, thrown, hits)
    return replace(planned.attacked, hits=hits, critical=critical) if critical or hits > 1 else planned.attacked


def _tell_hits(fighter: Fighter, planned: Plan, thrown: Thrown, hits: int) -> None:
    margin, critical = max(0, thrown.target - thrown.total), thrown.verdict.critical
    news = "scores a critical hit" if critical else "is on target"
    if planned.most_hits > 1:
        fighter.step("burst.hits", f"A margin of {margin} at Rcl {planned.rcl}: {counted(hits, 'hit')}.")
        news += f" with {hits} of {planned.most_hits} {'pellets' if planned.most_hits > planned.shots else 'shots'}"
    fighter.tell(f"{news} {thrown.shown}", "scores a critical hit" * critical)  # all can see that there is no defense
