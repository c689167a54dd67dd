"""The Ready maneuver (B366, B382)."""

from collections.abc import Iterator
from typing import Literal

from knockdown.engine.errors import illegal, invalid, quoted
from knockdown.engine.names import counted, listed
from knockdown.rules.gurps.combat import gear
from knockdown.rules.gurps.combat.gear import gear_of, set_gear
from knockdown.rules.gurps.combat.movement import posture_of
from knockdown.rules.gurps.combat.scores import modes_of
from knockdown.rules.gurps.combat.stance import count_of, with_count
from knockdown.rules.gurps.combat.weapons import Mode
from knockdown.rules.gurps.fighter import Fighter
from knockdown.rules.gurps.lasting import fire
from knockdown.rules.gurps.wire import Item

Need = Literal["pick up", "draw", "ready", "reload", "put out"]
SHIELD, THE_FIRE = "Shield", "the fire"


def need_of(fighter: Fighter, mode: Mode) -> Need | None:
    """What a Ready would do for it."""
    item = gear.item_for(fighter, mode)
    if mode.key in gear_of(fighter).broken or (not mode.limb and not gear.sound_hands(fighter)):
        return None
    if item is None and not mode.limb and fighter.sheet.tracks_held:
        return "pick up" if mode.key in gear_of(fighter).dropped else "draw"
    if item and not item.ready:
        return None if _on_a_crippled_arm(fighter, item) else "ready"
    return "reload" if gear.can_reload(fighter, mode) else None


def _on_a_crippled_arm(fighter: Fighter, item: Item) -> bool:
    return item.kind == "shield" and any(
        each.role == "arm" and each.part.startswith(gear.hand_of(item)) for each in fighter.state.crippled
    )


def _shield_need(fighter: Fighter) -> Need | None:
    shield = gear.shield_of(fighter)
    if shield:
        return None if shield.ready or _on_a_crippled_arm(fighter, shield) else "ready"
    return (
        "draw"
        if (fighter.sheet.db or fighter.sheet.block is not None) and "left" in gear.sound_hands(fighter)
        else None
    )


def needs(fighter: Fighter) -> Iterator[tuple[str, Need]]:
    """Each thing that a Ready could be spent on."""
    found = {mode.weapon.name: need for mode in modes_of(fighter) if (need := need_of(fighter, mode))}
    shield = gear.shield_of(fighter)
    if need := _shield_need(fighter):
        found.setdefault(shield.name if shield else SHIELD, need)
    yield from found.items()
    if fire.level(fighter):
        yield THE_FIRE, "put out"


def _named(fighter: Fighter, name: str) -> list[Mode]:
    """Part of a name will do, as it does in an attack."""
    wanted, modes = gear.key_of(name), modes_of(fighter)
    found = [mode for mode in modes if mode.key == wanted]
    if found or _is_the_shield(fighter, name):
        return found
    found = [mode for mode in modes if wanted in mode.key and not mode.limb]
    found = [mode for mode in found if need_of(fighter, mode)] or found
    names = list(dict.fromkeys(mode.weapon.name for mode in found))
    if len(names) > 1:
        raise invalid("weapon", f"unclear. Say which: {listed(names, 'or')}.", word="ambiguous", choices=names)
    return found


def _is_the_shield(fighter: Fighter, name: str) -> bool:
    shield = gear.shield_of(fighter)
    return gear.key_of(name) in ("shield", shield and gear.key_of(shield.name))


def ready(fighter: Fighter, name: str, reach: float | None, anyway: bool) -> None:
    if name == THE_FIRE and not fire.level(fighter):
        raise illegal(f"{fighter.name} is not on fire.")
    if fire.level(fighter) and gear.key_of(name) in ("fire", "thefire"):
        fire.beat(fighter)
        return
    modes = _named(fighter, name)
    if mode := next((mode for mode in modes if need_of(fighter, mode)), None):
        _see_to(fighter, mode, anyway)
    elif reach is not None and (mode := next((mode for mode in modes if mode.reach.needs_ready), None)):
        _shift_grip(fighter, mode, max(1, int(reach)))
    elif _is_the_shield(fighter, name) and _shield_need(fighter):
        _ready_the_shield(fighter)
    elif not modes:
        _did(fighter, f"readies {name}")  # a potion or a door, which is the GM's to follow
    elif anyway and modes[0].key in gear_of(fighter).broken:
        set_gear(fighter, broken=tuple(key for key in gear_of(fighter).broken if key != modes[0].key))
        _see_to(fighter, modes[0], anyway)
    elif not gear.sound_hands(fighter):
        raise illegal(f"{fighter.name} has no sound arm.")
    else:
        raise illegal(gear.why_not_ready(fighter, modes[0]) or f"{modes[0].weapon.name} is ready already.")


def drop(fighter: Fighter, name: str) -> None:
    wanted, held = gear.key_of(name), fighter.state.held
    items = [each for each in held if wanted == gear.key_of(each.name)]
    items = items or [each for each in held if wanted in gear.key_of(each.name)]
    if not items:
        raise illegal(f"{fighter.name} is not holding {quoted(name)}.")
    if len(names := list(dict.fromkeys(each.name for each in items))) > 1:
        raise invalid("drop", f"unclear. Say which: {listed(names, 'or')}.", word="ambiguous", choices=names)
    if items[0].kind == "shield":
        raise illegal(f"{names[0]} is strapped on, and cannot just be dropped.")
    gear.let_go(fighter, items[:1])
    _did(fighter, f"lets go of {names[0]}")


def _shift_grip(fighter: Fighter, mode: Mode, reach: int) -> None:
    name, least, most = mode.weapon.name, mode.reach.least, mode.reach.most
    if not least <= reach <= most:
        raise illegal(f"{name} can be held for a reach of {least} to {most}.")
    set_gear(fighter, reach=with_count(gear_of(fighter).reach, mode.key, reach))
    _did(fighter, f"shifts grip on {name}", detail=f" (reach {reach})")


def _ready_the_shield(fighter: Fighter) -> None:
    if shield := gear.shield_of(fighter):
        gear.set_ready(fighter, shield, True)
    else:
        _take_in_hand(fighter, Item(SHIELD, "shield"))
    _did(fighter, f"readies {shield.name if shield else 'a shield'}")


def _did(fighter: Fighter, what: str, rule: str = "ready.item", detail: str = "") -> None:
    fighter.step(rule, f"{what[0].upper()}{what[1:]}{detail}.")
    fighter.tell(what + detail, what)


def _see_to(fighter: Fighter, mode: Mode, anyway: bool) -> None:
    need, name = need_of(fighter, mode), mode.weapon.name
    if need == "reload":
        _reload(fighter, mode)
    elif need == "ready":
        gear.set_ready(fighter, gear.item_for(fighter, mode), True)
        _did(fighter, f"readies {name}")
    elif need == "pick up" and posture_of(fighter) == "standing" and not anyway:
        raise illegal(f"{fighter.name} must kneel or crouch to pick {name} up.")
    else:
        set_gear(fighter, dropped=tuple(key for key in gear_of(fighter).dropped if key != mode.key))
        _did(fighter, f"picks up {name}" if need == "pick up" else f"draws {name}")
        _take_in_hand(fighter, Item(name, hand=_hand_for(fighter, mode)))


def _hand_for(fighter: Fighter, mode: Mode) -> Literal["right", "left", "both"] | None:
    """Both, if every way of using it needs two; a shield is not thrown down for a weapon that one hand can swing."""
    hands, shield = gear.sound_hands(fighter), gear.shield_of(fighter)
    wants_two = [each.hands for each in modes_of(fighter) if each.key == mode.key]
    if len(hands) == 2 and (all(wants_two) or (any(wants_two) and not shield)):
        return "both"
    return None if "right" in hands else "left"


def _take_in_hand(fighter: Fighter, item: Item) -> None:
    """Letting go is free, so whatever is in the way falls. Weapons that all started ready share no hand."""
    hand, held = gear.hand_of(item), fighter.state.held
    crowded = sum(each.kind == "weapon" and each.hand is None for each in held) > 1
    in_the_way = [each for each in held if hand == "both" or gear.hand_of(each) in (hand, "both")]
    falling = [each for each in in_the_way if not (crowded and each.kind == "weapon")]
    if falling and (fighter.sheet.arms or 2) <= 2:
        gear.let_go(fighter, falling)
        fighter.tell(dropped := f"lets go of {listed([each.name for each in falling])}", dropped)
    fighter.state.held = (*fighter.state.held, item)[-gear.MOST_REMEMBERED :]


def _reload(fighter: Fighter, mode: Mode) -> None:
    magazine, now, name = mode.magazine, gear_of(fighter), mode.weapon.name
    assert magazine
    done = count_of(now.reloading, mode.key) + 1
    if done < magazine.readies:
        set_gear(fighter, reloading=with_count(now.reloading, mode.key, done))
        more = magazine.readies - done
        _did(fighter, f"is reloading {name}", "ammo.reload", f" ({more} more {'Ready' if more == 1 else 'Readies'})")
        return
    empty_chamber = 0 if gear.shots_left(fighter, mode) else magazine.chambered
    spent = count_of(now.spent, mode.key) - 1 if magazine.singly else empty_chamber
    set_gear(fighter, spent=with_count(now.spent, mode.key, spent), reloading=with_count(now.reloading, mode.key, 0))
    _did(fighter, f"reloads {name}", "ammo.reload", f" ({counted(gear.shots_left(fighter, mode) or 0, 'shot')})")
