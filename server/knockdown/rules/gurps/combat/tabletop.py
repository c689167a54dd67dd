"""An exchange on a virtual tabletop, whose own sheets roll the attack and may roll the defense."""

from collections import Counter

from msgspec.structs import replace

from knockdown.engine.errors import quoted
from knockdown.engine.wire import Modifier
from knockdown.engine.working import sum_text
from knockdown.rules.gurps.combat import defenses, gear, harm, maneuvers, scores
from knockdown.rules.gurps.combat.defenses import Defense
from knockdown.rules.gurps.combat.gear import set_stance, stance_of
from knockdown.rules.gurps.combat.rolls import Factor, Trial, counting
from knockdown.rules.gurps.combat.strength import thrust_and_swing
from knockdown.rules.gurps.combat.weapons import Damage, read_mode, written
from knockdown.rules.gurps.fighter import Fighter
from knockdown.rules.gurps.wire import Attacked, Defender, Weapon

CHINKS_DIVISOR = 2  # B400
NOT_KNOWN = "someone else"  # whom a retreat was from, so that no foe meets its bonus again


def as_aimed(fighter: Fighter, attack: Attacked) -> Attacked:
    """With what the roll's modifiers showed worked into the penalty to defend and the armor divisor."""
    penalty = defenses.penalty_from(attack.deceptive_cost // 2, attack.telegraphic and not attack.deceptive_cost)
    attack = replace(attack, penalty=attack.penalty + penalty)
    if not attack.chinks:
        return attack
    if attack.divisor is None and "(" not in str(attack.damage):
        return replace(attack, divisor=CHINKS_DIVISOR)
    fighter.warn("Chinks in armor are left out, as the attack has an armor divisor of its own.", "chinks_left_out")
    return attack


def as_listed(fighter: Fighter, attack: Attacked) -> Attacked:
    """With its damage as a blow takes it, or with none if that cannot be read."""
    text = attack.damage if isinstance(attack.damage, str) else None
    mode = read_mode(Weapon(attack.weapon or "The weapon", attack.mode, damage=text, by=attack.by))
    if mode.damage:
        attack = replace(attack, damage=_in_dice(fighter, attack, mode.damage))
        for remark in mode.remarks:
            fighter.warn(f"{mode.label}: {remark}.", "weapon_passed_over")
    elif text is not None and attack.from_sheet:
        attack = replace(attack, damage=None)
    if not attack.from_sheet:
        return attack
    is_unarmed = bool(mode.limb) and mode.is_melee
    return replace(
        attack,
        unarmed=attack.unarmed or is_unarmed,
        limb=mode.limb if is_unarmed else attack.limb,
        trained=attack.trained or (is_unarmed and mode.uses(*defenses.TRAINED_HANDS)),
        thrust=attack.thrust or mode.thrusts,
        flail=attack.flail or mode.is_flail,
    )


def _in_dice(fighter: Fighter, attack: Attacked, damage: Damage) -> str | int | None:
    if damage.from_st:
        if attack.attacker_st is None:
            return None if attack.from_sheet else attack.damage
        base = thrust_and_swing(attack.attacker_st)[damage.from_st == "sw"]
        damage = replace(damage, count=max(1, base.count + damage.count), add=base.add + damage.add)
    more = harm.strong_bonus(damage.count) if attack.strong and damage.count else 0
    if more:
        fighter.step("aoa.strong", f"A strong blow: +{more} damage.")
    return written(damage, more)


def leave_to_the_gm(fighter: Fighter, attack: Attacked) -> None:
    """In place of the blows of an attack whose damage is not known."""
    weapon = attack.weapon or "the attack"
    why = f"its damage, {quoted(attack.damage)}, cannot be read" if attack.damage else "it lists no damage"
    fighter.warn(f"What {weapon} does is left to the GM: {why}.", "damage_unread")
    fighter.tell("is hit", "is hit")  # only the GM may know with what


def take_up_turn(fighter: Fighter, shown: Defender) -> None:
    """What the tabletop has counted includes the sheet's defenses that are remembered already.

    One that answered no attack, after one like it that the sheet did not roll, is taken for that one rolled again.
    """
    if not shown.in_fight:
        fighter.state.stance = None
    if shown.maneuver:
        _take_up_maneuver(fighter, shown.maneuver)
    stance = stance_of(fighter)
    parriers = {mode.key: defenses.parrier(mode) for mode in scores.modes_of(fighter) if mode.parry}
    counted = Counter(parriers.get(key, key) for key in map(gear.key_of, shown.parries))
    new_to_us = (counted - Counter(stance.parried_with)).elements()
    new_on_sheet = (counted - Counter(stance.sheet_parries)).elements()
    struck = dict.fromkeys((*stance.attacked_with, *map(gear.key_of, shown.attacked_with)))
    set_stance(
        fighter,
        parried_with=(*stance.parried_with, *new_to_us)[-gear.MOST_REMEMBERED :],
        sheet_parries=(*stance.sheet_parries, *new_on_sheet)[-gear.MOST_REMEMBERED :],
        blocks=max(stance.blocks, shown.blocks),
        sheet_blocks=max(stance.sheet_blocks, shown.blocks),
        retreated_from=stance.retreated_from or (NOT_KNOWN if shown.retreated else None),
        attacked_with=tuple(struck)[-gear.MOST_REMEMBERED :],
    )


def _take_up_maneuver(fighter: Fighter, name: str) -> None:
    """A tabletop goes on showing the last maneuver of someone who has since had to Do Nothing."""
    known, stance = maneuvers.read_maneuver(fighter, name), stance_of(fighter)
    if not known or fighter.is_stunned() or fighter.state.guard_down:
        return
    maneuver, option = known
    if maneuver == "all_out_defense" and not option:
        option = stance.option if stance.maneuver == maneuver else defenses.FIRST_MADE
    set_stance(fighter, maneuver=maneuver, option=option, tabletop=maneuver == "concentrate")


def as_rolled(fighter: Fighter, defense: Defense, ours: Trial, score: int) -> Trial:
    """A defense that the sheet rolled against `score`. The sheet cannot know of parries that it did not roll."""
    stance, unseen = stance_of(fighter), 0
    if defense.mode and (made := stance.parried_with.count(hand := defenses.parrier(defense.mode))):
        penalty = sum(each.value for each in ours.factors if each.reason == defenses.EARLIER_PARRIES)
        unseen = penalty * (made - stance.sheet_parries.count(hand)) // made
    factors = counting([Factor("parry.repeat", "earlier parries, not on the sheet", unseen)])
    trial = replace(ours, skill="the sheet's", base=score, factors=factors)
    if trial.target != ours.target:
        working = sum_text(ours.skill, ours.base, tuple(Modifier(each.reason, each.value) for each in ours.factors))
        fighter.warn(f"{ours.label} was judged against {trial.target}. Knockdown makes it {working}.", "sheet_score")
    return trial


def count_as_the_sheets(fighter: Fighter, defense: Defense) -> None:
    stance = stance_of(fighter)
    parries = (*stance.sheet_parries, defenses.parrier(defense.mode)) if defense.mode else stance.sheet_parries
    set_stance(
        fighter,
        sheet_parries=parries[-gear.MOST_REMEMBERED :],
        sheet_blocks=stance.sheet_blocks + (defense.kind == "block"),
    )
