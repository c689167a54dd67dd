"""The defender's half of an attack: see `DEFENDING`."""

from msgspec import Struct
from msgspec.structs import replace

from knockdown.engine.keeping import kept, nothing
from knockdown.engine.names import counted
from knockdown.engine.stages import Next, Steps, in_order, then
from knockdown.rules.gurps.combat import defenses, diving, focus, fumbles, gear, scores, tabletop
from knockdown.rules.gurps.combat.defense_choice import Chosen, open_to
from knockdown.rules.gurps.combat.defenses import SOMEONE
from knockdown.rules.gurps.combat.gear import stance_of
from knockdown.rules.gurps.combat.movement import take_posture
from knockdown.rules.gurps.combat.rolls import Factor, Thrown, Trial, throw
from knockdown.rules.gurps.combat.weapons import Mode, written
from knockdown.rules.gurps.fighter import Fighter
from knockdown.rules.gurps.injury import consciousness
from knockdown.rules.gurps.injury.blow import blow
from knockdown.rules.gurps.injury.location import aimed_at
from knockdown.rules.gurps.injury.threat import Threat, read_threat
from knockdown.rules.gurps.lasting import fatigue
from knockdown.rules.gurps.success import Verdict, passed, with_criticals
from knockdown.rules.gurps.wire import Attacked, Blow, CriticalMiss

_VERBS = {"dodge": "dodges", "parry": "parries", "block": "blocks"}


class Incoming(Struct, frozen=True, gc=False):
    """An attack, and how many of its hits are still to be stopped."""

    attack: Attacked
    hits: int
    lands: Next = None  # in place of its blows: a grapple takes hold, or a slam collides
    failed: str = ""  # the defense that was tried first
    mishaps: Next = None  # of a critical failure, which wait until both defenses are rolled
    margin: int = 0  # of the dodge that stopped an explosive


def attacked(fighter: Fighter, event: Attacked) -> Next:
    if event.defender:
        tabletop.take_up_turn(fighter, event.defender)
    if event.deceptive_cost or event.telegraphic or event.chinks:
        event = tabletop.as_aimed(fighter, event)
    if event.from_sheet or event.strong:
        listed, event = event, tabletop.as_listed(fighter, event)
        if event.from_sheet and event.damage is None and event.injury is None:
            return DEFENDING(fighter, Incoming(event, event.hits, then(tabletop.leave_to_the_gm, listed)))
    threat = _checked(fighter, event)
    if isinstance(threat.explosion, int) and (threat.explosion or event.area):
        return diving.dive(fighter, event, threat, threat.explosion)
    return DEFENDING(fighter, Incoming(event, event.hits))


@kept(nothing)
def _checked(fighter: Fighter, event: Attacked) -> Threat:
    """A bad blow is refused before any dice are asked for."""
    threat = read_threat(fighter, event)
    aimed_at(fighter, threat)
    return threat


def defend(fighter: Fighter, incoming: Incoming) -> Incoming:
    attack = incoming.attack
    if attack.critical:
        fighter.step(
            "burst.critical" if attack.hits > 1 else "critical.no-defense", "A critical hit allows no defense."
        )
    elif why := defenses.why_helpless(fighter, attack):
        fighter.step("defense.rear" if attack.side == "behind" else "defense.none", f"No defense: {why}.")
        if not fighter.has("dead"):
            fighter.tell(why)
    else:
        return _try_a_defense(fighter, incoming)
    return incoming


def defend_again(fighter: Fighter, incoming: Incoming) -> Incoming:
    stance = fighter.state.stance
    if (
        not (incoming.failed and stance)
        or (stance.maneuver, stance.option) != ("all_out_defense", "double")
        or fighter.is_out()
    ):
        return incoming
    fighter.step("aod.double", "All-Out Defense allows a second, different defense.")
    return _try_a_defense(fighter, incoming)


def land_blows(fighter: Fighter, incoming: Incoming) -> Next:
    if incoming.attack.defender and not incoming.attack.defender.in_fight:
        fighter.state.stance = None
    attack = replace(incoming.attack, behind=True) if incoming.attack.side == "behind" else incoming.attack
    if not incoming.hits or attack.defense_only:
        return incoming.mishaps
    fighter.landed += incoming.hits
    if attack.penalty or attack.hits > 1:  # they are spent, and the odds of a wound are the same whatever they were
        attack = replace(attack, penalty=0, hits=1)
    only_the_first = attack.critical and fighter.options.burst_critical != "all_hits"
    later = replace(attack, critical=False) if only_the_first else attack
    blows: Next = incoming.lands or then(blow, attack)
    if incoming.hits > 1 and not incoming.lands:
        blows = in_order(blows, *[then(blow, later)] * (incoming.hits - 1))
    return in_order(blows, incoming.mishaps) if incoming.mishaps else blows


DEFENDING = Steps(defend).then(defend_again).last(land_blows)


def _try_a_defense(fighter: Fighter, incoming: Incoming) -> Incoming:
    attack = incoming.attack
    options = open_to(fighter, attack, incoming.failed)
    if not options.legal:
        return incoming
    asked = fighter.ask("defense_choice", options.choices(), "Which second defense" if incoming.failed else "")
    chosen = options.take(str(asked.choice), asked.key)
    if chosen is None:
        fighter.lead_up("does not defend", "does not defend")
        return incoming
    consciousness.defend(fighter, None)
    if "feverish" in chosen.extras and not fighter.is_out():
        fatigue.lose_fp(fighter, 1)
    if fighter.is_out() or fighter.has("dead"):
        return incoming
    if fighter.sheet.dodge is None and fighter.sheet.basic_speed is None and chosen.defense.kind == "dodge":
        fighter.score("DX", fighter.sheet.dx)
    trial = chosen.defense.trial
    if chosen.extras:
        trial = replace(trial, factors=trial.factors + _extras(fighter, attack, chosen))
    if chosen.score is not None:
        trial = tabletop.as_rolled(fighter, chosen.defense, trial, chosen.score)
        tabletop.count_as_the_sheets(fighter, chosen.defense)
    thrown = throw(fighter, trial, _by_margin if incoming.hits > 1 or attack.explosion is not None else with_criticals)
    _use_up(fighter, attack, chosen)
    after = (
        _succeed(fighter, incoming, chosen, thrown)
        if thrown.verdict.success
        else _fail(fighter, incoming, chosen, thrown)
    )
    focus.after_defending(fighter)
    return after


def _by_margin(result: Verdict) -> tuple[bool, bool, int]:
    return result.success, result.critical, result.margin * result.success


def _extras(fighter: Fighter, attack: Attacked, chosen: Chosen) -> tuple[Factor, ...]:
    found = []
    if "retreat" in chosen.extras:
        found.append(Factor("defense.retreat", "retreating", chosen.defense.with_retreat))
    if "drop" in chosen.extras:
        found.append(Factor("dodge.drop", "dropping", 3))
    if "feverish" in chosen.extras:
        found.append(Factor("effort.feverish", "Feverish Defense", 2))
    if "acrobatic" in chosen.extras and chosen.score is None:
        skill = scores.skill_level(fighter.sheet, "Acrobatics") or 0
        tumble = throw(fighter, Trial("acrobatics", "Acrobatics", "Acrobatics", skill), passed)
        found.append(Factor("dodge.acrobatic", "acrobatics", 2 if tumble.verdict.success else -2))
    return tuple(found)


def _use_up(fighter: Fighter, attack: Attacked, chosen: Chosen) -> None:
    stance, mode, foe = stance_of(fighter), chosen.defense.mode, attack.attacker or SOMEONE
    parried = (*stance.parried_with, defenses.parrier(mode)) if mode else stance.parried_with
    fighter.state.stance = replace(
        stance,
        defended=True,
        option=chosen.defense.kind if stance.option == defenses.FIRST_MADE else stance.option,
        parried_with=parried[-gear.MOST_REMEMBERED :],
        blocks=stance.blocks + (chosen.defense.kind == "block"),
        retreated_from=foe if "retreat" in chosen.extras else stance.retreated_from,
        dropped_from=foe if "drop" in chosen.extras else stance.dropped_from,
        tumbled=stance.tumbled or "acrobatic" in chosen.extras,
    )
    if "drop" in chosen.extras:
        take_posture(fighter, "prone")
    feint = fighter.state.focus
    if mode and mode.parry and mode.parry.unbalanced and feint and feint.kind == "feint":
        fighter.step("parry.unbalanced", f"{mode.weapon.name} has parried since the feint, so cannot strike next turn.")
        fighter.state.focus = replace(feint, weapon=mode.key)


def _how(chosen: Chosen) -> str:
    mode = chosen.defense.mode
    return (f" with {mode.weapon.name}" if mode and not mode.limb else "") + ", retreating" * (
        "retreat" in chosen.extras
    )


def _succeed(fighter: Fighter, incoming: Incoming, chosen: Chosen, thrown: Thrown) -> Incoming:
    attack, kind, result = incoming.attack, chosen.defense.kind, thrown.verdict
    stopped = incoming.hits if result.critical else min(incoming.hits, 1 + result.margin * (kind == "dodge"))
    share = f" {stopped} of {counted(incoming.hits, 'hit')}" if incoming.hits > 1 else ""
    if share:
        fighter.step("burst.dodge", f"That stops{share}.")
    if fighter.explaining:
        verb = "critically " * result.critical + _VERBS[kind]
        fighter.lead_up(f"{verb}{share}{_how(chosen)} {thrown.shown}", verb)
    if attack.by == "melee":
        if chosen.defense.mode and not chosen.defense.mode.limb and attack.unarmed and attack.attacker:
            _cut_the_limb(fighter, attack, chosen.defense.mode)
        if result.critical:
            fighter.step(
                "critical.defense-success", "A critical defense: the attacker rolls on the critical miss table."
            )
        if result.critical and attack.attacker:
            fighter.send(attack.attacker, CriticalMiss(weapon=attack.weapon, mode=attack.mode, unarmed=attack.unarmed))
    margin = result.margin if attack.explosion is not None else 0
    return replace(incoming, hits=incoming.hits - stopped, failed="", margin=margin)


def _cut_the_limb(fighter: Fighter, attack: Attacked, mode: Mode) -> None:
    skill = scores.listed_skill(mode) or scores.bare_skill(fighter, mode)
    if not skill or mode.damage is None or (mode.damage.from_st and fighter.sheet.st is None):
        return
    trained = (Factor("parry.hurts", "against Judo or Karate", -4),) if attack.trained else ()
    thrown = throw(fighter, Trial("parry_hit", "Strike the limb", mode.weapon.name, skill, trained), passed)
    fighter.step(
        "parry.hurts", f"The parry {'hurts' if thrown.verdict.success else 'misses'} the attacker's {attack.limb}."
    )
    if thrown.verdict.success:
        fighter.tell(f"strikes the attacking {attack.limb} {thrown.shown}", f"strikes the attacking {attack.limb}")
        damage = written(scores.damage_of(fighter, mode, mode.damage))
        fighter.send(str(attack.attacker), Blow(damage=damage, location=attack.limb))


def _fail(fighter: Fighter, incoming: Incoming, chosen: Chosen, thrown: Thrown) -> Incoming:
    kind, mode = chosen.defense.kind, chosen.defense.mode
    if fighter.explaining:
        verb = f"{'critically ' * thrown.verdict.critical}fails to {kind}"
        fighter.lead_up(f"{verb}{_how(chosen)} {thrown.shown}", verb)
    if mode and mode.limb and not incoming.attack.unarmed and incoming.attack.by == "melee":
        fighter.step("parry.unarmed", "The attacker may have the blow hit the parrying arm instead: amend it if so.")
    mishaps = incoming.mishaps
    if thrown.verdict.critical:
        mishaps = in_order(mishaps, then(_mishap, kind, mode, "feverish" in chosen.extras))
    return replace(incoming, failed=chosen.defense.name, mishaps=mishaps)


def _mishap(fighter: Fighter, kind: str, mode: Mode | None, feverish: bool) -> Next:
    if fighter.has("dead"):
        return None
    shield = gear.shield_of(fighter)
    side = gear.side_of(fighter, mode) if mode else gear.hand_of(shield) if shield else "left"
    strain = then(fumbles.overstrain, "leg" if kind == "dodge" else "left arm" if side == "left" else "right arm")
    fumble = None
    if kind == "dodge":
        fighter.step("critical.defense-failure", "A critically failed dodge: falls prone.")
        take_posture(fighter, "prone")
    elif kind == "block" and shield:
        fighter.step("critical.defense-failure", f"A critically failed block: {shield.name} must be readied again.")
        fighter.tell(f"loses the grip on {shield.name}", f"loses the grip on {shield.name}")
        gear.set_ready(fighter, shield, False)
    elif mode:
        fighter.step("critical.defense-failure", "A critically failed parry rolls on the critical miss table.")
        fumble = then(fumbles.fumble, mode, parrying=True)
    return in_order(fumble, strain if feverish else None)
