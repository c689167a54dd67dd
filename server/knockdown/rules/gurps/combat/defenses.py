"""Which defenses are open against an attack, and at what scores (B374-377)."""

from collections.abc import Iterator
from typing import Literal

from msgspec import Struct

from knockdown.rules.gurps.combat import gear, scores
from knockdown.rules.gurps.combat.gear import stance_of
from knockdown.rules.gurps.combat.movement import POSTURES, halved, halvings, posture_of
from knockdown.rules.gurps.combat.rolls import Factor, Trial, counting
from knockdown.rules.gurps.combat.strength import basic_lift
from knockdown.rules.gurps.combat.weapons import Mode, Parry, read_mode
from knockdown.rules.gurps.fighter import Fighter
from knockdown.rules.gurps.injury.stun import DEFENSE_PENALTY
from knockdown.rules.gurps.lasting import afflictions
from knockdown.rules.gurps.wire import Attacked, Item, Weapon

Kind = Literal["dodge", "parry", "block"]
SOMEONE = "?"  # an attacker who has no id
TRAINED_HANDS = ("judo", "karate")
BARE_HAND = "bare hand"
EARLIER_PARRIES = "earlier parries"
FIRST_MADE = "first"  # an All-Out Defense that names no defense raises the first that is made
JUDO = read_mode(Weapon("Judo", skill="Judo", parry="+0"))  # it strikes no blow, so sheets list no weapon for it


class Defense(Struct, frozen=True, gc=False):
    kind: Kind
    trial: Trial
    with_retreat: int = 1
    mode: Mode | None = None

    @property
    def name(self) -> str:
        """Two defenses with one name are not different, for All-Out Defense."""
        return f"parry:{parrier(self.mode)}" if self.mode else self.kind


def why_helpless(fighter: Fighter, attack: Attacked) -> str | None:
    """Why there is no defense at all."""
    if fighter.has("dead") or fighter.is_out():
        return "is helpless"
    if stance_of(fighter).maneuver == "all_out_attack":
        return "has no defense after an All-Out Attack"
    if attack.unaware:
        return "is unaware of the attack"
    if attack.side == "behind" and "Peripheral Vision" not in fighter.traits.levels:
        return "is attacked from behind"
    return None


def why_no_retreat(fighter: Fighter, attack: Attacked) -> str | None:
    stance, posture = stance_of(fighter), posture_of(fighter)
    if attack.by != "melee":
        return "A retreat helps only against melee attacks."
    if stance.retreated_from is not None:
        return f"{fighter.name} has already retreated this turn."
    if stance.maneuver == "move_and_attack":
        return f"{fighter.name} cannot retreat after a Move and Attack."
    if state := afflictions.why_helpless(fighter):
        return f"{fighter.name} is {state}, and cannot retreat."
    barred = "stunned" if fighter.is_stunned() else "grappled" if fighter.has("grappled") else posture
    return (
        f"{fighter.name} is {barred}, and cannot retreat."
        if barred in ("stunned", "grappled", "kneeling", "sitting")
        else None
    )


def why_no_drop(fighter: Fighter, attack: Attacked) -> str | None:
    if attack.by == "melee":
        return "Dropping helps only against ranged attacks."
    return f"{fighter.name} is on the ground already." if fighter.has("prone") else None


def parrier(mode: Mode) -> str:
    """What repeated parries are counted on. A hand is the same hand, whichever skill moves it."""
    return BARE_HAND if mode.limb == "arm" else mode.key


def _covers(shield: Item, attack: Attacked) -> bool:
    return attack.side in ("front", "runaround", gear.hand_of(shield))


def _shield_db(fighter: Fighter, attack: Attacked) -> int:
    shield = gear.shield_of(fighter)
    if not shield or not _covers(shield, attack):
        return 0
    if attack.by == "bullet" and not fighter.options.db_vs_firearms:
        return 0
    hanging = any(each.role == "arm" and each.part.startswith(gear.hand_of(shield)) for each in fighter.state.crippled)
    return max(0, fighter.sheet.db - 1) if hanging else fighter.sheet.db * shield.ready


def _for_conditions(fighter: Fighter) -> Iterator[Factor]:
    if (posture := posture_of(fighter)) != "standing":
        yield Factor("posture.table", posture, POSTURES[posture].defense)
    if fighter.state.guard_down or fighter.is_stunned():
        yield Factor("defense.stunned", "stunned" if fighter.is_stunned() else "just out of stun", DEFENSE_PENALTY)
    elif state := afflictions.why_helpless(fighter):
        yield Factor("affliction.conditions", state, DEFENSE_PENALTY)
    for ailment in afflictions.suffered(fighter):
        yield Factor("affliction.conditions", ailment.label.lower(), ailment.defense)
    if fighter.has("blind"):
        yield Factor("defense.unseen", "blind", -4)


def _for_all(fighter: Fighter, attack: Attacked) -> Iterator[Factor]:
    stance = stance_of(fighter)
    if fighter.sheet.db:
        yield Factor("defense.db", "shield", _shield_db(fighter, attack))
    if fighter.state.conditions or fighter.state.guard_down:
        yield from _for_conditions(fighter)
    if shaken := 2 * (stance.stumbling + stance.wide_open) + stance.wincing:
        yield Factor("critical.miss", "after a critical miss", -shaken)
    if attack.side in ("left", "right") and "Peripheral Vision" not in fighter.traits.levels:
        yield Factor("defense.side", "attacked from the side", -2)
    elif attack.side in ("behind", "runaround"):
        yield Factor("defense.rear", "attacked from behind", -2)
    if attack.penalty:
        yield Factor(
            "defense.penalty", "a deceptive attack or a feint" if attack.penalty > 0 else "telegraphed", -attack.penalty
        )


def penalty_from(deceptive_levels: int, telegraphic: bool) -> int:
    """What the way an attack is made takes off every defense."""
    return deceptive_levels - 2 * telegraphic


def _defense(
    fighter: Fighter, attack: Attacked, kind: Kind, base: int, own: list[Factor], mode: Mode | None = None
) -> Defense:
    stance, foe = stance_of(fighter), attack.attacker or SOMEONE
    nimble = kind == "dodge" or bool(
        mode and mode.parry and (mode.parry.fencing or mode.uses("boxing", *TRAINED_HANDS))
    )
    if fighter.has("grappled"):
        own.append(Factor("grapple.held", "grappled", -1 if kind == "dodge" else -2))
    if stance.maneuver == "all_out_defense" and stance.option in (kind, FIRST_MADE):
        own.append(Factor("aod.increased", "All-Out Defense", 2))
    if attack.by == "melee" and stance.retreated_from == foe:
        own.append(Factor("defense.retreat", "retreating", 3 if nimble else 1))
    elif attack.by != "melee" and kind == "dodge" and stance.dropped_from == foe:
        own.append(Factor("dodge.drop", "dropping", 3))
    if attack.defender:
        noted = (each for each in attack.defender.modifiers if kind in each.defenses)
        own += [Factor("roll.situation", each.reason, each.value) for each in noted]
    label = kind.capitalize()
    if mode:
        label += " bare-handed" if mode.limb == "arm" else f" with {mode.weapon.name}"
    trial = Trial("defense", label, kind.capitalize(), base, counting([*own, *_for_all(fighter, attack)]))
    return Defense(kind, trial, 3 if nimble else 1, mode)


def dodge(fighter: Fighter, attack: Attacked) -> Defense:
    sheet = fighter.sheet
    base = (
        int(scores.basic_speed(sheet)) + 3 + scores.defense_bonus(fighter, "Enhanced Dodge")
        if sheet.dodge is None
        else sheet.dodge
    )
    slowed = halvings(fighter)
    own: list[Factor] = []
    if slowed or sheet.encumbrance:
        load = min(sheet.encumbrance, max(0, base - 1))
        if fighter.options.dodge_halving == "after_encumbrance":
            lost = halved(base - load, slowed) - (base - load)
        else:
            lost = halved(base, slowed) - base
            load = min(load, max(0, base + lost - 1))
        why = " and ".join(name for name in ("reeling", "tired") if fighter.has(name))
        own = [Factor("defense.halving", f"halved, {why}", lost), Factor("move.encumbrance", "encumbrance", -load)]
    return _defense(fighter, attack, "dodge", base, own)


def block(fighter: Fighter, attack: Attacked) -> Defense | str:
    """Or why not."""
    shield, blocks, base = gear.shield_of(fighter), stance_of(fighter).blocks, fighter.sheet.block
    if shield is None or not shield.ready:
        return f"{shield.name} is not ready." if shield else f"{fighter.name} has no shield in hand."
    if base is None:
        skill = scores.skill_level(fighter.sheet, "Shield") or scores.skill_level(fighter.sheet, "Cloak")
        if skill is None:
            return f"{fighter.name} has no Block score, and no Shield skill."
        base = skill // 2 + 3 + scores.defense_bonus(fighter, "Enhanced Block")
    if attack.by == "bullet":
        return "Bullets and beams cannot be blocked."
    if not _covers(shield, attack):
        return "The shield does not cover that side."
    if blocks and not fighter.options.multiple_blocks:
        return f"{fighter.name} has already blocked this turn."
    own = [Factor("block.once", "earlier blocks", -5 * blocks), Factor("parry.awkward", "a flail", -2 * attack.flail)]
    return _defense(fighter, attack, "block", base, own)


def _parry_score(fighter: Fighter, mode: Mode, parry: Parry) -> int | None:
    if not parry.is_modifier:
        return parry.value
    burdened = fighter.sheet.encumbrance if parry.fencing or mode.uses(*TRAINED_HANDS) else 0
    skill = scores.listed_skill(mode)
    if skill is not None:
        skill += burdened
    elif (skill := scores.bare_skill(fighter, mode)) is not None:
        skill -= scores.too_heavy_by(fighter, mode)
    else:
        return None
    return skill // 2 + 3 + parry.value + scores.defense_bonus(fighter, "Enhanced Parry") - burdened


def _why_no_parry(fighter: Fighter, attack: Attacked, mode: Mode, parry: Parry) -> str | None:
    name, item = mode.weapon.name, gear.item_for(fighter, mode)
    if why := gear.why_not_ready(fighter, mode):
        return why
    if mode.limb == "arm" and not gear.free_hands(fighter):
        return f"{fighter.name} has no hand free to parry with."
    if parry.unbalanced and mode.key in stance_of(fighter).attacked_with:
        return f"{name} is unbalanced, and has attacked this turn."
    if attack.side in ("left", "right") and item and gear.hand_of(item) not in (attack.side, "both"):
        return f"{name} is on the other side."
    if attack.flail and parry.fencing:
        return "A fencing weapon cannot parry a flail."
    if (
        attack.weight
        and fighter.sheet.st
        and attack.weight > basic_lift(fighter.sheet.st) * (1 + bool(item and item.hand == "both"))
    ):
        return "That weapon is too heavy to parry."
    return None


def _parry_factors(fighter: Fighter, attack: Attacked, mode: Mode, parry: Parry) -> list[Factor]:
    own, item = [], gear.item_for(fighter, mode)
    hands = max(1, gear.free_hands(fighter)) if mode.limb == "arm" else 1  # which take turns
    if earlier := stance_of(fighter).parried_with.count(parrier(mode)) // hands:
        each = 4 >> (parry.fencing + scores.is_master(fighter))
        own.append(Factor("parry.fencing" if parry.fencing else "parry.repeat", EARLIER_PARRIES, -each * earlier))
    if item and item.hand == "left" and "Ambidexterity" not in fighter.traits.levels:
        own.append(Factor("attack.off-hand", "off hand", -2))
    if attack.by == "thrown":
        own.append(
            Factor("defense.against", "a thrown weapon", -2 if attack.weight is not None and attack.weight <= 1 else -1)
        )
    if mode.limb and attack.by == "melee" and not (attack.unarmed or attack.thrust or mode.uses(*TRAINED_HANDS)):
        own.append(Factor("parry.unarmed", "bare-handed against a swung weapon", -3))
    if attack.flail:
        own.append(Factor("parry.awkward", "a flail", -4))
    if attack.side == "behind":
        own.append(Factor("defense.rear", "parrying behind", -2))
    return own


def parries(fighter: Fighter, attack: Attacked) -> dict[str, Defense | str]:
    """For each weapon that ever parries, its best mode, or why it cannot now."""
    found: dict[str, Defense | str] = {}
    against_missiles = scores.skill_level(fighter.sheet, "Parry Missile Weapons") if attack.by == "missile" else None
    sheet = fighter.sheet
    knows_judo = (scores.skill_level(sheet, "Judo") if sheet.skills else sheet.judo) is not None
    for mode in scores.modes_of(fighter) + (JUDO,) * knows_judo:
        if mode.parry is None or (base := _parry_score(fighter, mode, mode.parry)) is None:
            continue
        if stance_of(fighter).maneuver == "move_and_attack":
            option: Defense | str | None = f"{fighter.name} cannot parry after a Move and Attack."
        elif attack.by == "bullet" or (attack.by == "missile" and against_missiles is None):
            option = "A shot cannot be parried."
        else:
            option = _why_no_parry(fighter, attack, mode, mode.parry)
        if against_missiles is not None:
            base = against_missiles // 2 + 3 + scores.defense_bonus(fighter, "Enhanced Parry")
        option = option or _defense(
            fighter, attack, "parry", base, _parry_factors(fighter, attack, mode, mode.parry), mode
        )
        known = found.get(mode.key)
        if not isinstance(known, Defense) or (isinstance(option, Defense) and option.trial.target > known.trial.target):
            found[mode.key] = option
    return found
