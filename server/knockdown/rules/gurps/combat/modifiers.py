"""What adds to or takes from an attack roll (B547-550)."""

from bisect import bisect_left
from collections.abc import Iterator
from math import log2

from msgspec import Struct

from knockdown.engine.names import counted
from knockdown.rules.gurps.body import Place
from knockdown.rules.gurps.combat import gear, scores
from knockdown.rules.gurps.combat.acts import Attack
from knockdown.rules.gurps.combat.movement import POSTURES, in_yards, posture_of
from knockdown.rules.gurps.combat.ranges import for_range
from knockdown.rules.gurps.combat.rolls import Factor
from knockdown.rules.gurps.combat.weapons import Mode
from knockdown.rules.gurps.fighter import Fighter
from knockdown.rules.gurps.injury import shock
from knockdown.rules.gurps.lasting import afflictions, fire

TO_HIT = {
    "torso": 0, "arm": -2, "leg": -2, "wing": -2, "limb": -2, "vitals": -3, "groin": -3, "tail": -3, "hand": -4,
    "foot": -4, "fin": -4, "extremity": -4, "face": -5, "neck": -5, "skull": -7, "eye": -9,
}  # fmt: skip
TORSO_ON_A_NEAR_MISS = frozenset(("eye", "skull", "face", "neck", "groin", "vitals"))
HIDDEN_BY_POSTURE = frozenset(("torso", "groin", "leg", "vitals", "foot", "random"))
BURST_STEPS = (4, 8, 12, 16, 24, 49, 99)
FAST_TARGET = 10
TOTAL_DARKNESS = 10
MOST_FOR_EVALUATE = 3


class Target(Struct, frozen=True, cache_hash=True, gc=False, kw_only=True):
    """What an attacker needs to know of the other fighter."""

    id: str
    name: str
    place: Place
    sm: int = 0
    posture: str = "standing"
    shield_side: str | None = None
    wide_open: bool = False
    distance: float | None = None  # as told now, or last time
    held_by: str | None = None
    cover_dr: int = 0
    behind: str = ""  # the name of the fighter whose body is that cover


def for_burst(shots: int) -> int:
    if shots <= BURST_STEPS[-1]:
        return bisect_left(BURST_STEPS, shots)
    return len(BURST_STEPS) + int(log2(shots / (BURST_STEPS[-1] + 1)))


def own(fighter: Fighter, mode: Mode, attack: Attack) -> Iterator[Factor]:
    """The attacker's own state, which also bears on a feint."""
    state, posture = fighter.state, posture_of(fighter)
    if state.shock or state.late_shock:
        yield Factor("attack.shock", "shock", -shock.penalty(fighter))
    if state.conditions:
        yield Factor("fire.catch", "on fire", fire.dx_penalty(fighter))
        yield from (
            Factor("affliction.conditions", each.label.lower(), each.dx) for each in afflictions.suffered(fighter)
        )
    if mode.is_melee and posture != "standing":
        yield Factor("posture.table", posture, POSTURES[posture].melee)
    if fighter.has("grappled"):
        yield Factor("grapple.held", "grappled", -4)
    item = gear.item_for(fighter, mode)
    in_the_left = item is not None and item.hand == "left" and item.kind == "weapon"
    if (attack.off_hand or in_the_left) and "Ambidexterity" not in fighter.traits.levels:
        yield Factor("attack.off-hand", "off hand", -4)
    if fighter.has("blind"):
        yield Factor("attack.unseen", "blind", -10)
    elif attack.darkness and "Dark Vision" not in fighter.traits.levels:
        dark = abs(attack.darkness)
        eased = 0 if dark == TOTAL_DARKNESS else scores.level_of(fighter, "Night Vision")
        yield Factor("attack.darkness", "darkness", min(0, eased - dark))
    if gear.stance_of(fighter).wincing:
        yield Factor("critical.miss", "after a critical miss", -1)
    if mode.limb and mode.limb in gear.gear_of(fighter).pulled:
        yield Factor("critical.miss-unarmed", "a pulled muscle", -1 if fighter.traits.high_pain else -3)


def evaluated(fighter: Fighter, target: Target) -> Factor:
    focus = fighter.state.focus
    turns = focus.amount if focus and (focus.kind, focus.target) == ("evaluate", target.id) else 0
    return Factor("evaluate.bonus", "Evaluate", min(MOST_FOR_EVALUATE, turns) * (1 + target.wide_open))


def to_hit(place: Place, shield_side: str | None) -> tuple[str, int]:
    """What the part is called in the working, and its penalty."""
    penalty = TO_HIT.get(place.role, 0)
    shielded = place.role in ("arm", "hand") and place.side is not None and place.side == shield_side
    return (f"the shield {place.role}", 2 * penalty) if shielded else (place.label, penalty)


def of_the_target(fighter: Fighter, mode: Mode, target: Target, grappling: bool = False) -> Iterator[Factor]:
    if TO_HIT.get(target.place.role):
        where, penalty = to_hit(target.place, target.shield_side)
        yield Factor("hit.location", where, penalty // 2 if grappling else penalty)  # half of -5 is -3
    relative = mode.is_melee and fighter.options.melee_size == "relative"
    yield Factor("attack.size", "size", min(4, target.sm - fighter.sheet.sm) if relative else target.sm)


def melee(fighter: Fighter, attack: Attack, maneuver: str, option: str, target: Target) -> Iterator[Factor]:
    if option == "determined":
        yield Factor("aoa.determined", "All-Out Attack", 4)
    if maneuver == "move_and_attack":
        yield Factor("move-attack.melee", "Move and Attack", -4)
    if attack.rapid_strike:
        halvings = scores.is_master(fighter) + attack.flurry
        yield Factor(
            "effort.flurry" if attack.flurry else "attack.rapid-strike", "Rapid Strike", (-6, -3, -1)[halvings]
        )
    if attack.deceptive:
        yield Factor("attack.deceptive", "Deceptive Attack", -2 * attack.deceptive)
    if attack.telegraphic:
        yield Factor("attack.telegraphic", "Telegraphic Attack", 4)
    elif fighter.state.focus:
        yield evaluated(fighter, target)


def aim(fighter: Fighter, mode: Mode, attack: Attack, target: Target) -> Iterator[Factor]:
    focus = fighter.state.focus
    if not focus or (focus.kind, focus.target, focus.weapon) != ("aim", target.id, mode.key):
        return
    braced = mode.by != "thrown" and (attack.braced or (mode.bipod and fighter.has("prone")))
    found = [
        Factor("aim.bonus", f"aimed for {counted(focus.amount, 'turn')}", mode.acc + min(2, focus.amount - 1)),
        Factor("aim.scope", "scope", min(mode.scope, focus.amount, mode.acc)),
        Factor("aim.braced", "braced", int(braced)),
    ]
    yield from found
    if fighter.options.aim_cap == "twice_acc":
        yield Factor("aim.bonus", "no more than twice Acc", min(0, 2 * mode.acc - sum(each.value for each in found)))


def ranged(
    mode: Mode, attack: Attack, maneuver: str, option: str, target: Target, projectiles: int
) -> Iterator[Factor]:
    yards = target.distance or 0
    if option == "determined":
        yield Factor("aoa.determined", "All-Out Attack", 1)
    if maneuver == "move_and_attack":
        yield Factor("move-attack.ranged", "Move and Attack", min(-2, mode.bulk))
    if not yards:
        yield Factor("range.bulk", "Bulk, in close combat", mode.bulk)
    elif attack.speed > FAST_TARGET:
        yield Factor("range.speed", f"{in_yards(yards)}, at speed {attack.speed:g}", for_range(yards + attack.speed))
    else:
        yield Factor("range.table", in_yards(yards), for_range(yards))
    if projectiles > 1:
        rule = "shotgun.spread" if mode.rate.pellets > 1 else "burst.bonus"
        yield Factor(rule, f"{projectiles} shots", for_burst(projectiles))
    if target.place.role in HIDDEN_BY_POSTURE and target.posture != "standing" and not attack.ground:
        yield Factor("posture.target", f"the target is {target.posture}", POSTURES[target.posture].to_be_shot)
    if attack.pop_up:
        yield Factor("range.bulk", "popping up from cover", -2)
    if attack.cover in ("half_exposed", "through"):
        yield Factor("cover.choice", "through cover" if attack.cover == "through" else "half in cover", -2)
