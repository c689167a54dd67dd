"""One blow, in the order that it is settled: see `BLOW`. Each stage is handed only what it reads."""

from msgspec import Struct
from msgspec.structs import replace

from knockdown.engine.dice import Dice
from knockdown.engine.stages import Next, Stage, Steps, feeding, hand_on, in_order, then
from knockdown.rules.gurps import points
from knockdown.rules.gurps.body import TORSO, Place
from knockdown.rules.gurps.combat import focus
from knockdown.rules.gurps.fighter import Fighter
from knockdown.rules.gurps.injury import (
    crippling,
    death,
    exceptions,
    harmless,
    items,
    knockback,
    layers,
    riders,
    shock,
)
from knockdown.rules.gurps.injury.armor import SKULL_DR, worn_at
from knockdown.rules.gurps.injury.criticals import NO_CRITICAL, Critical, roll_critical
from knockdown.rules.gurps.injury.knockdown import MAJOR_WOUND_PENALTY, knockdown
from knockdown.rules.gurps.injury.lines import tell_injury
from knockdown.rules.gurps.injury.location import aimed_at, random_place, tolerated
from knockdown.rules.gurps.injury.threat import Caused, Threat, read_threat
from knockdown.rules.gurps.injury.wounding import basic_damage, effective_dr, injury_from
from knockdown.rules.gurps.lasting import berserk, bleeding, cycles, fatigue, fire
from knockdown.rules.gurps.wire import Blow, Wound


class Landed(Struct, frozen=True, gc=False):
    threat: Threat
    place: Place
    critical: Critical


class Damage(Struct, frozen=True, gc=False, kw_only=True):
    basic: int = 0
    dr: int = 0
    injury: int = 0  # before any cap
    penetrated: bool = False


class Hit(Struct, frozen=True, gc=False):
    """What a wound does at once. The odds follow one of all the hits that are equal: see `_in_effect`."""

    type: str | None
    place: Place
    injury: int
    harm: crippling.Harm | None
    major: bool
    effect: str  # of a critical hit
    bleeds: bool
    heat: int
    kindling: Threat | None  # only for a body that burns by itself


class Carrier(Struct, frozen=True, gc=False):
    """A blow that brings a flame or a follow-up."""

    threat: Threat
    place: Place
    penetrated: bool


class Sequel(Struct, frozen=True, gc=False):
    """What is left of a blow once any death checks are made."""

    yards: int
    provoking: int
    fp_lost: int
    carrier: Carrier | None


def landing(fighter: Fighter, event: Blow) -> Next:
    """A blow that comes as an event, past any defense."""
    fighter.landed += 1
    return blow(fighter, event)


def blow(fighter: Fighter, event: Blow, cause: str = "") -> Next:
    threat = read_threat(fighter, event, cause)
    rest = _unusual(fighter, threat) if fighter.traits.exceptions or event.tolerance else BLOW(fighter, threat)
    return in_order(rest, then(_scatter, threat.fragments, threat.explosion or 0)) if threat.fragments else rest


def _unusual(fighter: Fighter, threat: Threat) -> Next:
    """A blow against which some traits may not count."""
    event = threat.blow
    bypassed = exceptions.bypassed(fighter, threat) if fighter.traits.exceptions and not fighter.has("dead") else ()
    if "Supernatural Durability" in bypassed:  # which its weakness does not switch off
        threat = replace(threat, blow=replace(event, weakness=True))
        bypassed = tuple(name for name in bypassed if name != "Supernatural Durability")
    if event.tolerance is None and not bypassed:
        return BLOW(fighter, threat)
    if event.tolerance and fighter.traits.tolerating(event.tolerance).levels != fighter.traits.levels:
        fighter.step("tolerance.blow", f"Injury Tolerance for this blow: {event.tolerance.capitalize()}.")
    return _with_other_traits(fighter, event.tolerance, bypassed, then(BLOW, threat))


def _with_other_traits(fighter: Fighter, tolerance: str | None, bypassed: tuple[str, ...], stage: Stage) -> Next:
    """Runs each stage with the traits that count against this blow. The sheet's are back where the odds branch."""
    own = fighter.traits
    fighter.traits = (own.tolerating(tolerance) if tolerance else own).without(bypassed)
    try:
        rest = stage.run(fighter)
    finally:
        fighter.traits = own
    return rest and then(_with_other_traits, tolerance, bypassed, rest)


def _scatter(fighter: Fighter, damage: Dice, explosion: int | str) -> Next:
    return None if fighter.has("dead") else _each(riders.fragments(fighter, damage, explosion))


def _each(blows: tuple[Caused, ...]) -> Next:
    return in_order(*(then(blow, each.blow, each.cause) for each in blows))


def _find_alive(fighter: Fighter, threat: Threat) -> Threat | None:
    if "dead" not in fighter.state.conditions:
        return threat
    place = aimed_at(fighter, threat)
    _strike_the_dead(fighter, threat, TORSO if place.role == "random" else place)
    return None


def _land(fighter: Fighter, threat: Threat) -> Landed | None:
    """Where it lands."""
    event, place = threat.blow, aimed_at(fighter, threat)
    if threat.type == "fat" or (threat.type == "kb" and place.role == "random"):
        place = TORSO
    elif place.role == "random":
        place = random_place(fighter, event.behind)
        if place.role == "skull" and event.dr is not None:
            fighter.warn(
                "The blow's DR was used as the skull's total. Put DR on the combatant for the skull to add its own.",
                "skull_dr_given",
            )
    place, critical = tolerated(fighter, place), NO_CRITICAL
    if harmless.settles(fighter, threat, place):
        return None
    if event.critical:
        struck = place
        fighter.tell("suffers a critical hit")
        critical, place = roll_critical(fighter, threat, place)
        if (struck.role, place.role) == ("skull", "eye") and event.dr:
            threat = replace(threat, blow=replace(event, dr=max(0, event.dr - SKULL_DR)))
    return Landed(threat, place, critical)


def _injure(fighter: Fighter, threat: Threat, place: Place, critical: Critical) -> Damage:
    if threat.injury is None:
        basic = basic_damage(fighter, threat, critical)
        if threat.type == "kb":
            fighter.step("knockback.only", f"{basic} damage for knockback only: no injury.")
            return Damage(basic=basic)
        armor = effective_dr(fighter, threat, place, critical)
        injury = injury_from(fighter, threat, place, basic, armor)
        return Damage(basic=basic, dr=armor.dr, injury=injury, penetrated=basic > armor.dr)
    if threat.amount is None:
        return Damage(injury=threat.injury, penetrated=threat.injury > 0)
    basic = basic_damage(fighter, threat, critical)
    dr = 0 if threat.blow.dr is None else effective_dr(fighter, threat, place, critical).dr
    only_bruised = threat.blow.dr is not None and basic <= dr
    return Damage(basic=basic, dr=dr, injury=threat.injury, penetrated=threat.injury > 0 and not only_bruised)


def _strike(fighter: Fighter, landed: Landed) -> Next:
    """How much it hurts, and so the rest of the blow."""
    threat, place, critical = landed.threat, landed.place, landed.critical
    damage = _injure(fighter, threat, place, critical)
    basic, penetrated = damage.basic, damage.penetrated
    fp_lost, uncapped = (damage.injury, 0) if threat.type == "fat" else (0, damage.injury)
    injury, harm = crippling.judge(fighter, place, uncapped, threat)
    if fighter.explaining and (injury or not fp_lost):
        tell_injury(fighter, place, injury, basic=basic, dr=damage.dr, cause=threat.cause)
    if fighter.sheet.armor and basic and threat.type != "kb":
        layers.wear(fighter, worn_at(fighter, threat, place), basic, threat.type)
    if threat.blow.cycles > 1:
        cycles.begin(fighter, threat, place.id, damage.dr)
    effect = critical.effect if penetrated or critical.effect in ("off_balance", "drop_all", "drop_weapon") else ""
    major = 2 * injury > fighter.hp_max or bool(harm) or (effect == "major" and injury > 0)
    bleeds = injury > 0 and bleeding.is_caused(fighter, threat, major, penetrated)
    kindling = threat if fighter.traits.catches_fire else None
    heat = fire.heat(fighter, threat, basic) if threat.type == "burn" else 0
    hit = Hit(threat.type, place, injury, harm, major, effect, bleeds, heat, kindling)
    yards = knockback.distance(fighter, threat, basic, penetrated) if basic or threat.type == "kb" else 0
    provoking = min(injury, berserk.enough_to_provoke(fighter)) if fighter.traits.self_control else 0
    carrier = Carrier(threat, place, penetrated) if threat.incendiary or threat.blow.follow_up else None
    sequel = Sequel(yards, provoking, fp_lost, carrier) if yards or provoking or fp_lost or carrier else None
    deadly = threat.blow.weakness or threat.vulnerability > 1  # even to someone with Supernatural Durability
    if fighter.merging:
        hit = _in_effect(fighter, hit)
        if threat.blow != fighter.opener:  # it may meet many HP, and all of the above holds for each
            return feeding(Stage(_hand_on_loss, (injury, deadly)), _suffer, hit, deadly, sequel)
    lines = _lose_hp(fighter, injury, deadly, (hit, yards, fp_lost) if fighter.explaining else None)
    if lines is None:
        return None
    return _suffer(fighter, hit, deadly, sequel, lines) if sequel or lines else Stage(_wound, (hit,))


def _in_effect(fighter: Fighter, hit: Hit) -> Hit:
    """Without what `_wound` cannot tell apart: injury past the shock that counts, and places that are alike."""
    if hit.kindling or hit.type == "cor":
        return hit
    place, unit = hit.place, shock.unit(fighter)
    is_tender = place.role in MAJOR_WOUND_PENALTY
    most = shock.MOST * unit if "shock" not in fighter.unread else unit if is_tender and hit.injury >= unit else 1
    felt = min(hit.injury, most)
    if hit.harm and place.side and place.role in fighter.limbs_alike:
        return replace(hit, place=fighter.limbs_alike[place.role], injury=felt, harm="crippled")
    return replace(hit, place=place if hit.harm or hit.effect or is_tender else TORSO, injury=felt)


def _hand_on_loss(fighter: Fighter, injury: int, deadly: bool) -> Next:
    return hand_on(_lose_hp(fighter, injury, deadly))


def _lose_hp(fighter: Fighter, injury: int, deadly: bool, shown: tuple[Hit, int, int] | None = None) -> range | None:
    """Returns the lines that were crossed, so that no later stage need read the HP. None if that settles the blow."""
    if shown and (injury or not shown[2]):
        hp = fighter.state.hp
        fighter.step("wound.injury", f"{injury} injury to the {shown[0].place.label}: HP {hp} to {hp - injury}.")
    if injury:
        points.lose_hp(fighter, injury)
    if shown:
        _note_wound(fighter, *shown)
    if injury and fighter.state.hp <= 0 and death.outright(fighter, injury, deadly):
        return None
    return death.lines_crossed(fighter, injury)


def _note_wound(fighter: Fighter, hit: Hit, yards: int, fp_lost: int) -> None:
    if 2 * hit.injury > fighter.hp_max:
        fighter.step("major.threshold", f"Over half of HP {fighter.hp_max}: a major wound.")
    elif hit.harm:
        fighter.step("major.crippling", "A crippling injury is a major wound.")
    crippled, dismembered = bool(hit.harm), hit.harm == "dismembered"
    fighter.wounds.append(
        Wound(fighter.event, hit.place.id, hit.injury, hit.major, crippled, dismembered, yards, fp_lost)
    )


def _suffer(_: Fighter, hit: Hit, deadly: bool, sequel: Sequel | None, lines: range | None) -> Next:
    return None if lines is None else in_order(then(_wound, hit), _after_the_wound(deadly, sequel, lines))


def _after_the_wound(deadly: bool, sequel: Sequel | None, lines: range) -> Next:
    checks = then(death.face, lines, deadly) if lines else None
    return then(_aftermath, checks, sequel) if sequel else checks


def _wound(fighter: Fighter, hit: Hit) -> None:
    """What the wound does at once, whatever HP are left."""
    place, injury = hit.place, hit.injury
    if injury and "shock" not in fighter.unread:
        groin = place.role == "groin" and fighter.sheet.male and hit.type == "cr"
        shock.take(fighter, injury, "shock.groin" if groin else "critical.hit" if hit.effect == "numb" else None)
    if hit.bleeds:
        bleeding.open_wound(fighter)
    if hit.harm:
        crippling.cripple(fighter, place, hit.harm)
    if hit.major and place.role == "face" and hit.type == "cor":
        crippling.corrode_eyes(fighter, injury)
    if hit.effect:
        _critical_effect(fighter, hit)
    if injury:
        _reel(fighter, hit)
    if hit.heat:
        fire.ignite(fighter, hit.heat)


def _reel(fighter: Fighter, hit: Hit) -> None:
    knockdown(fighter, hit.place, hit.injury, major=hit.major, crippled=bool(hit.harm), kind=hit.type)
    if "dead" in fighter.state.conditions:
        return
    if fighter.explaining and (fighter.state.shock or fighter.state.late_shock):
        shock.tell(fighter)
    if hit.kindling:
        fire.kindle(fighter, hit.kindling, hit.place, hit.injury, hit.major)
    if fighter.state.focus or fighter.state.stance:
        focus.after_a_wound(fighter)


def _aftermath(fighter: Fighter, checks: Next, sequel: Sequel) -> Next:
    if "dead" in fighter.state.conditions:
        return None
    carrier = sequel.carrier
    more = riders.after(fighter, carrier.threat, carrier.place, carrier.penetrated) if carrier else ()
    return in_order(checks, then(_stagger, sequel.yards, sequel.provoking, sequel.fp_lost, more))


def _stagger(fighter: Fighter, yards: int, provoking: int, fp_lost: int, more: tuple[Caused, ...]) -> Next:
    if "dead" in fighter.state.conditions:
        return None
    if yards:
        knockback.stagger(fighter, yards)
    if provoking:
        berserk.provoke(fighter, provoking)
    return in_order(then(fatigue.lose_fp, fp_lost) if fp_lost else None, _each(more))


BLOW = Steps(_find_alive).then(_land).last(_strike)


def _critical_effect(fighter: Fighter, hit: Hit) -> None:
    if hit.effect == "numb" and not hit.harm:
        crippling.numb(fighter, hit.place)
    elif hit.effect == "off_balance" and not fighter.is_out():
        fighter.state.off_balance = True
        fighter.tell("is off balance", "is off balance")
    elif hit.effect == "mark" and hit.type == "cr":
        crippling.deafen(fighter)
    elif hit.effect == "mark":
        fighter.state.scars += 2 if hit.type in ("burn", "cor") else 1
        fighter.tell(f"is scarred on the {hit.place.label}", "is scarred")
    elif hit.effect == "drop_all":
        items.drop_all(fighter, announce=True)
    elif hit.effect == "drop_weapon":
        items.drop_weapon(fighter)


def _strike_the_dead(fighter: Fighter, threat: Threat, place: Place) -> None:
    lost = threat.blow.lost
    if lost is None:
        known = threat.injury
        if known is None and isinstance(threat.amount, int):
            known = _injure(fighter, threat, place, NO_CRITICAL).injury
        most = crippling.cap(fighter, place) if threat.blow.location_wounding else None
        lost = 0 if threat.type == "fat" else min(known or 0, most or known or 0)
    fighter.step("death.final", f"Already dead. {lost} injury.")
    fighter.wounds.append(
        Wound(event=fighter.event, location=place.id, injury=lost, major_wound=False, crippled=False, dismembered=False)
    )
    tell_injury(fighter, place, lost)
    points.lose_hp(fighter, lost)
    death.note_destruction(fighter)
