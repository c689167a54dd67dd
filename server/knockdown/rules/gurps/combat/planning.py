"""An attack before its dice: whether it is allowed, its effective skill, and what it will do."""

from functools import lru_cache
from math import ceil

from msgspec import Struct
from msgspec.structs import replace

from knockdown.engine.errors import illegal, invalid
from knockdown.rules.gurps.combat import gear, harm, maneuvers, modifiers, scores, shooting
from knockdown.rules.gurps.combat.acts import Attack, Bonus
from knockdown.rules.gurps.combat.defense_choice import why_no_effort
from knockdown.rules.gurps.combat.defenses import TRAINED_HANDS, penalty_from
from knockdown.rules.gurps.combat.modifiers import Target
from knockdown.rules.gurps.combat.movement import in_yards, posture_of, yards_allowed
from knockdown.rules.gurps.combat.rolls import Factor, Trial, counting
from knockdown.rules.gurps.combat.stance import count_of
from knockdown.rules.gurps.combat.weapons import Mode
from knockdown.rules.gurps.fighter import Fighter
from knockdown.rules.gurps.wire import Attacked

LEAST_SKILL, LEAST_WHEN_DECEPTIVE, MOST_ON_THE_MOVE = 3, 10, 9


class Turn(Struct, frozen=True, gc=False):
    """Who is acting, and how."""

    who: str
    maneuver: str
    option: str = ""
    overrule: bool = False
    waited: bool = False
    stepped: bool = False  # the step went on kneeling or rising

    def forbid(self, why: str | None) -> None:
        if why and not self.overrule:
            raise illegal(why)


class Plan(Struct, frozen=True, gc=False):
    trial: Trial
    attacked: Attacked  # as it will be sent if it hits
    notes: tuple[harm.Note, ...] = ()
    shots: int = 0  # to be spent
    most_hits: int = 1
    rcl: int = 1


def skill_with(fighter: Fighter, mode: Mode, attack: Attack) -> tuple[int, list[Factor]]:
    listed = scores.listed_skill(mode) if attack.skill is None else attack.skill
    if listed is not None:
        return listed, []
    skill = scores.bare_skill(fighter, mode)
    if skill is None:
        raise illegal(f"{fighter.name} has no skill level for {gear.label_of(mode)}.")
    burdened = (mode.parry is not None and mode.parry.fencing) or mode.uses(*TRAINED_HANDS)
    return skill, [
        Factor("attack.min-st", "too little ST", -scores.too_heavy_by(fighter, mode)),
        Factor("parry.fencing", "encumbrance", -fighter.sheet.encumbrance * burdened),
    ]


def bonuses(attack: Attack) -> list[Factor]:
    if not attack.modifiers:
        return []
    given = (attack.modifiers,) if isinstance(attack.modifiers, Bonus) else attack.modifiers
    return [Factor("roll.situation", each.reason, each.value) for each in given]


def plan(fighter: Fighter, turn: Turn, mode: Mode, attack: Attack, target: Target, trial: Trial | None = None) -> Plan:
    """`trial` is from `before_maneuver`, for one who plans the same attack with several maneuvers."""
    trial = trial or before_maneuver(fighter, turn, mode, attack, target)
    return (_melee if mode.is_melee else _ranged)(fighter, turn, mode, attack, target, trial)


def before_maneuver(fighter: Fighter, turn: Turn, mode: Mode, attack: Attack, target: Target) -> Trial:
    """As much of the roll as is the same for every maneuver."""
    turn.forbid(why_not_with(fighter, mode))
    base, factors = skill_with(fighter, mode, attack)
    factors += [
        *modifiers.own(fighter, mode, attack),
        *(
            [Factor("blast.area", "aiming at the ground", 4)]
            if attack.ground
            else modifiers.of_the_target(fighter, mode, target)
        ),
        *bonuses(attack),
    ]
    if (attack.ground or attack.caught) and (mode.is_melee or not harm.listed_damage(mode, attack).explosive):
        raise illegal("Only an explosive that is thrown or shot can be aimed at the ground, or catch others.")
    if target.place.role == "eye" and attack.side == "behind":
        turn.forbid("An eye cannot be aimed at from behind.")
    if target.place.role in ("eye", "vitals") and not harm.is_pointed(harm.listed_damage(mode, attack)):
        turn.forbid(
            f"{gear.label_of(mode)} cannot be aimed at the {target.place.role}: only a point, a shot or a beam can."
        )
    return Trial("attack", f"Attack with {gear.name_of(mode)}", "skill", base, counting(factors))


def why_not_with(fighter: Fighter, mode: Mode) -> str | None:
    focus = fighter.state.focus
    if why := gear.why_not_ready(fighter, mode):
        return why
    if focus and (focus.kind, focus.weapon) == ("feint", mode.key):
        return f"{mode.weapon.name} has parried since the feint, and cannot strike this turn."
    if mode.is_melee and (mode.limb or mode.reach.least == 0):
        return None
    if fighter.has("grappled"):
        return f"{fighter.name} is grappled, and can attack only unarmed or at reach C."
    if mode.is_melee and fighter.has("crawling"):
        return f"{fighter.name} is crawling, and can attack only at reach C."
    return None


def yards_to_close(fighter: Fighter, turn: Turn) -> int:
    has_only_a_step = turn.maneuver not in ("all_out_attack", "move_and_attack")
    if fighter.has("grappled") or (turn.stepped and has_only_a_step):
        return 0
    return yards_allowed(fighter, turn.maneuver)


def why_out_of_reach(fighter: Fighter, turn: Turn, mode: Mode, attack: Attack, target: Target) -> str | None:
    """A distance told with the attack is where it is made from. One remembered may still be closed."""
    if not attack.moved and attack.distance is None and (target.distance or 0) <= 1:
        return None
    name, told, can_close = mode.weapon.name, attack.distance, yards_to_close(fighter, turn)
    if (attack.moved or 0) > can_close:
        return f"{fighter.name} can move only {in_yards(can_close)} with that maneuver."
    if target.distance is None:
        return None
    nearest = target.distance - attack.foe_moved - can_close if told is None else told
    if nearest > max(1, mode.reach.most):
        why = f"{target.name} is {in_yards(target.distance)} away, out of reach{'' if mode.limb else f' of {name}'}."
        if told is not None:
            return f"{why} A blow is struck from the distance given: leave it out to close in."
        return why + _how_to_close(fighter, target.distance - attack.foe_moved - max(1, mode.reach.most))
    if told is None:
        return None
    if ceil(told) < mode.reach.least:
        return f"{target.name} is too close for {name}, which needs {in_yards(mode.reach.least)}."
    held_at = count_of(gear.gear_of(fighter).reach, mode.key) if mode.reach.needs_ready else 0
    if held_at and max(1, int(told)) != held_at:
        return f"{name} is held for a reach of {held_at}. Changing that takes a Ready."
    return None


def _how_to_close(fighter: Fighter, gap: float) -> str:
    most = yards_allowed(fighter, "move")
    if not most or fighter.has("grappled"):
        return ""
    for maneuver in ("all_out_attack", "move_and_attack"):
        if (yards := yards_allowed(fighter, maneuver)) >= gap and not maneuvers.why_not(fighter, maneuver):
            return f" {maneuvers.LABELS[maneuver]} would get there: it closes up to {in_yards(yards)}."
    return f" Take a Move first: it closes up to {in_yards(most)}."


def why_no_technique(fighter: Fighter, turn: Turn, attack: Attack) -> str | None:
    if attack.telegraphic and attack.deceptive:
        return "An attack cannot be both Telegraphic and Deceptive."
    if attack.telegraphic and not fighter.options.telegraphic:
        return "Telegraphic Attack is switched off."
    if not (attack.mighty or attack.flurry):
        return None
    if turn.maneuver != "attack":
        return "Mighty Blows and Flurry of Blows go only with the Attack maneuver."
    if attack.flurry and (attack.mighty or not attack.rapid_strike):
        return "Flurry of Blows is for a Rapid Strike, and not with Mighty Blows."
    return why_no_effort(fighter)


def finished(turn: Turn, attack: Attack, trial: Trial, capped: bool = False) -> Trial:
    """The cap comes after every modifier."""
    if trial.factors:
        trial = replace(trial, factors=counting(trial.factors))
    if capped and trial.target > MOST_ON_THE_MOVE:
        cap = Factor("move-attack.melee", f"capped at {MOST_ON_THE_MOVE}", MOST_ON_THE_MOVE - trial.target)
        trial = replace(trial, factors=(*trial.factors, cap))
    if trial.target < LEAST_SKILL:
        turn.forbid(f"That would be at skill {trial.target}, and an attack needs at least {LEAST_SKILL}.")
    if attack.deceptive and trial.target < LEAST_WHEN_DECEPTIVE:
        turn.forbid(f"A Deceptive Attack must leave skill at {LEAST_WHEN_DECEPTIVE} or more, not {trial.target}.")
    return trial


def feinted(fighter: Fighter, attack: Attack, target: Target) -> int:
    """What an earlier feint takes off the defense against this attack."""
    focus = fighter.state.focus
    return (
        focus.amount if focus and (focus.kind, focus.target) == ("feint", target.id) and not attack.telegraphic else 0
    )


def attacked_by(
    fighter: Fighter, turn: Turn, mode: Mode, attack: Attack, target: Target, damage: str | int
) -> Attacked:
    penalty = penalty_from(attack.deceptive, attack.telegraphic) + feinted(fighter, attack, target)
    return _attacked(turn.who, mode, attack, damage, penalty)


@lru_cache(maxsize=256)
def _attacked(who: str, mode: Mode, attack: Attack, damage: str | int, penalty: int) -> Attacked:
    weapon = mode.weapon
    return Attacked(
        damage=damage,
        location=attack.location,
        by=mode.by,
        penalty=penalty,
        side=attack.side,
        unaware=attack.unaware,
        attacker=who,
        weapon=weapon.name,
        mode=weapon.mode,
        unarmed=bool(mode.limb) and mode.is_melee,
        limb=mode.limb or "arm",
        trained=bool(mode.limb) and mode.uses(*TRAINED_HANDS),
        thrust=mode.thrusts,
        flail=mode.is_flail,
        weight=weapon.weight,
        follow_up=attack.follow_up or weapon.follow_up,
        affliction=weapon.affliction if attack.affliction == "stun" else attack.affliction,
        weakness=attack.weakness,
        tags=weapon.tags if attack.tags is None else attack.tags,
    )


def _melee(fighter: Fighter, turn: Turn, mode: Mode, attack: Attack, target: Target, trial: Trial) -> Plan:
    turn.forbid(why_out_of_reach(fighter, turn, mode, attack, target) or why_no_technique(fighter, turn, attack))
    if attack.cover in ("half_exposed", "through") or attack.cover_dr:
        turn.forbid("Cover counts only against a ranged attack. In melee, give a modifier for it.")
    if mode.limb == "leg" and posture_of(fighter) in ("kneeling", "crawling"):
        turn.forbid(f"{fighter.name} is {posture_of(fighter)}, and cannot kick.")
    if more := tuple(modifiers.melee(fighter, attack, turn.maneuver, turn.option, target)):
        trial = replace(trial, factors=trial.factors + more)
    trial = finished(turn, attack, trial, turn.maneuver == "move_and_attack")
    if mode.weapon.powered and (turn.option == "strong" or attack.mighty):
        turn.forbid(f"{gear.label_of(mode)} does not do thrust or swing damage.")
    damage, notes = harm.damage_with(fighter, mode, attack, turn.option == "strong", turn.waited)
    return Plan(trial, attacked_by(fighter, turn, mode, attack, target, damage), tuple(notes))


def _ranged(fighter: Fighter, turn: Turn, mode: Mode, attack: Attack, target: Target, trial: Trial) -> Plan:
    yards = target.distance
    if attack.is_melee_only:
        raise illegal("That goes only with a melee attack.")
    if turn.option not in ("", "determined"):
        raise illegal("At range, the only All-Out Attack is Determined.")
    if yards is None:
        raise invalid("distance", f"missing. How many yards away is {target.name}?")
    span, shots = shooting.span_of(fighter, mode), attack.shots or shooting.fewest_shots(fighter, mode)
    turn.forbid(shooting.why_out_of_range(mode, span, target.name, yards))
    turn.forbid(shooting.why_not_so_many(fighter, mode, shots))
    if attack.cover in ("through", None):
        turn.forbid(shooting.why_not_through(harm.listed_damage(mode, attack), target))

    pellets = mode.rate.pellets
    bunched = pellets > 1 and span.half is not None and 10 * yards < span.half
    explosive = harm.listed_damage(mode, attack).explosive
    spent_force = span.half is not None and yards >= span.half and not explosive
    projectiles = shots if bunched else shots * pellets
    aimed = () if turn.maneuver == "move_and_attack" else modifiers.aim(fighter, mode, attack, target)
    factors = (*trial.factors, *aimed, *modifiers.ranged(mode, attack, turn.maneuver, turn.option, target, projectiles))
    trial = finished(turn, attack, replace(trial, factors=factors))

    times = max(1, pellets // 2) if bunched else 1
    damage, notes = harm.damage_with(fighter, mode, attack, strong=False, waited=False, times=times)
    if bunched:
        notes.append(("shotgun.close", f"So close, each shell strikes as one: {damage}, against {times} times the DR."))
    if spent_force:
        notes.append(("range.limits", f"From {in_yards(span.half or 0)} on, {mode.weapon.name} does half damage."))
    attacked = replace(
        attacked_by(fighter, turn, mode, attack, target, damage),
        half_range=spent_force,
        dr_times=times,
        explosion=0 if explosive else None,
        cover_dr=0 if attack.cover == "half_exposed" else target.cover_dr,
        uncovered=attack.uncovered,
        half_covered=attack.half_covered,
    )
    return Plan(trial, attacked, tuple(notes), shots, projectiles, 1 if pellets > 1 else mode.rcl)
