"""What is in hand, what is ready, and how many shots are left (B270, B366, B382)."""

import re
from collections.abc import Iterator
from functools import lru_cache
from math import ceil
from typing import Any

from msgspec.structs import replace

from knockdown.engine.names import counted, fold, listed
from knockdown.rules.gurps.combat.stance import NO_GEAR, NO_STANCE, Gear, Stance, count_of, with_count
from knockdown.rules.gurps.combat.weapons import Mode, read_mode
from knockdown.rules.gurps.fighter import Fighter
from knockdown.rules.gurps.wire import Combatant, Item, Weapon

SHIELDS = ("shield", "buckler")
HANDS = ("right", "left")
MOST_REMEMBERED = 100
HEADINGS = ("natural", "unarmed", "brawling", "karate", "boxing")  # under which sheets list punches and kicks
LONG_ARMS = re.compile(r"\b(?:rifle|shotgun|musket|carbine|(?:cross|long|short)?bow)\b", re.IGNORECASE)


def stance_of(fighter: Fighter) -> Stance:
    return fighter.state.stance or NO_STANCE


def gear_of(fighter: Fighter) -> Gear:
    return fighter.state.gear or NO_GEAR


def set_stance(fighter: Fighter, **changes: Any) -> None:
    fighter.state.stance = replace(stance_of(fighter), **changes)


def set_gear(fighter: Fighter, **changes: Any) -> None:
    if not fighter.sheet.tracks_held:
        changes |= {"dropped": (), "broken": ()}
    gear = replace(gear_of(fighter), **{name: names[-MOST_REMEMBERED:] for name, names in changes.items()})
    fighter.state.gear = None if gear == NO_GEAR else gear


@lru_cache(maxsize=256)
def key_of(name: str) -> str:
    return fold(name) or name


def name_of(mode: Mode) -> str:
    """As a player says it: Punch, where the sheet has Natural Attacks (Punch)."""
    is_a_heading = mode.limb and mode.weapon.mode and any(word in mode.key for word in HEADINGS)
    return mode.weapon.mode if is_a_heading else mode.weapon.name


def label_of(mode: Mode) -> str:
    """Its name, with the mode if that adds anything."""
    return mode.label if name_of(mode) == mode.weapon.name else name_of(mode)


def ready_from_the_start(sheet: Combatant) -> tuple[Item, ...]:
    """For a sheet that does not say what is held: every weapon, and the shield."""
    if not sheet.tracks_held:
        return ()
    has_shield = bool(sheet.db or sheet.block is not None)
    return _all_ready(sheet.weapons, has_shield) if sheet.weapons or has_shield else ()


@lru_cache(maxsize=64)
def _all_ready(carried: tuple[Weapon, ...], has_shield: bool) -> tuple[Item, ...]:
    modes = [mode for mode in map(read_mode, carried) if not mode.limb]
    items = {mode.key: Item(mode.weapon.name, hand="both" if mode.hands else None) for mode in reversed(modes)}
    shield = [Item("Shield", "shield")] if has_shield else []
    weapons = [item for key, item in reversed(items.items()) if not (shield and key == "shield")]
    return tuple(weapons[: MOST_REMEMBERED - 1] + shield)


def hand_of(item: Item) -> str:
    return item.hand or ("left" if item.kind in SHIELDS else "right")


def item_for(fighter: Fighter, mode: Mode) -> Item | None:
    for item in fighter.state.held:
        if key_of(item.name) == mode.key:
            return item
    return None


def shield_of(fighter: Fighter) -> Item | None:
    for item in fighter.state.held:
        if item.kind in SHIELDS:
            return item
    sheet = fighter.sheet
    if sheet.tracks_held or not (sheet.db or sheet.block is not None):
        return None
    is_hanging = any((each.role, each.part) == ("arm", "left_arm") for each in fighter.state.crippled)
    return Item("Shield", "shield", ready=not is_hanging)


def sound_hands(fighter: Fighter) -> tuple[str, ...]:
    """A crippling that names no side is taken to be on the right, and a second on the left."""
    lost = [each.part.partition("_")[0] for each in fighter.state.crippled if each.role in ("arm", "hand")]
    if not lost or len(lost) < (fighter.sheet.arms or fighter.body.arms) - 1:
        return HANDS
    left = [side for side in HANDS if side not in lost]
    return tuple(left[sum(side not in HANDS for side in lost) :])


def side_of(fighter: Fighter, mode: Mode) -> str:
    """The side whose arm does the work: the one that holds the weapon, or else a sound one, empty if possible."""
    item, sound = item_for(fighter, mode), sound_hands(fighter)
    if item and hand_of(item) in HANDS:
        return hand_of(item)
    full = {hand_of(each) for each in fighter.state.held}
    return next((side for side in (*(side for side in sound if side not in full), *sound)), "right")


def free_hands(fighter: Fighter) -> int:
    full = {side for item in fighter.state.held for side in HANDS if hand_of(item) in (side, "both")}
    free = len(set(sound_hands(fighter)) - full) + max(0, (fighter.sheet.arms or 2) - 2)
    if free and len(full) == 1 and any(item.name in _long_arms(fighter.sheet.weapons) for item in fighter.state.held):
        return free - 1
    return free


@lru_cache(maxsize=64)
def _long_arms(carried: tuple[Weapon, ...]) -> frozenset[str]:
    """These take a second hand if there is one, though not every sheet marks them with a †."""
    return frozenset(
        each.name
        for each in carried
        if each.range and LONG_ARMS.search(f"{each.name} {each.skill_name}") and "pistol" not in each.name.lower()
    )


def is_two_handed(fighter: Fighter, item: Item) -> bool:
    return item.hand == "both" and len(sound_hands(fighter)) == 2


def why_not_ready(fighter: Fighter, mode: Mode) -> str | None:
    """Why it can neither attack nor parry."""
    name, gear = mode.weapon.name, gear_of(fighter)
    if mode.limb or not fighter.sheet.tracks_held:
        needs_an_arm = mode.limb in ("", "arm")
        return f"{fighter.name} has no sound arm." if needs_an_arm and not sound_hands(fighter) else None
    item = item_for(fighter, mode)
    if mode.key in gear.broken:
        return f"{name} is broken."
    if item is None:
        return f"{name} is on the ground." if mode.key in gear.dropped else f"{name} is not in hand."
    if not item.ready:
        return f"{name} is not ready."
    if mode.hands and not is_two_handed(fighter, item) and not _has_st(fighter, mode, 3 if mode.hands == "‡" else 1.5):
        return f"{name} needs two hands."
    return None


def _has_st(fighter: Fighter, mode: Mode, times: float) -> bool:
    return fighter.sheet.st is None or fighter.sheet.st >= ceil(times * mode.least_st)


def unreadies(fighter: Fighter, mode: Mode) -> bool:
    """Whether an attack leaves it unready."""
    item = mode.hands and item_for(fighter, mode)
    if not item:
        return False
    if is_two_handed(fighter, item):
        return mode.hands == "‡" and not _has_st(fighter, mode, 1.5)
    return mode.hands == "†" and not _has_st(fighter, mode, 2)


def set_ready(fighter: Fighter, item: Item | None, ready: bool) -> None:
    """A weapon in a strained arm is readied by taking it in the other hand, which lets go of what it held."""
    if item is None:
        return
    now, sound = replace(item, ready=ready), sound_hands(fighter)
    if ready and item.kind == "weapon" and len(sound) == 1 and hand_of(item) not in (*sound, "both"):
        now = replace(now, hand="left" if sound == ("left",) else "right")
        if in_the_way := [each for each in fighter.state.held if hand_of(each) == now.hand]:
            let_go(fighter, in_the_way)
            fighter.tell(dropped := f"lets go of {listed([each.name for each in in_the_way])}", dropped)
    fighter.state.held = tuple(now if each is item else each for each in fighter.state.held)


def let_go(fighter: Fighter, items: list[Item]) -> None:
    fighter.state.held = tuple(item for item in fighter.state.held if not any(item is each for each in items))
    # A sheet that lists no weapons has nothing to pick them up for, and so its memory stays as it was.
    if fighter.sheet.weapons or fighter.sheet.db:
        set_gear(
            fighter, dropped=tuple(dict.fromkeys((*gear_of(fighter).dropped, *(key_of(item.name) for item in items))))
        )


def shots_left(fighter: Fighter, mode: Mode) -> int | None:
    magazine = mode.magazine
    if magazine is None:
        return None
    return max(0, magazine.shots + magazine.chambered - count_of(gear_of(fighter).spent, mode.key))


def spend(fighter: Fighter, mode: Mode, shots: int) -> None:
    gear = gear_of(fighter)
    spent = with_count(gear.spent, mode.key, count_of(gear.spent, mode.key) + shots)
    set_gear(fighter, spent=spent, reloading=with_count(gear.reloading, mode.key, 0))


def can_reload(fighter: Fighter, mode: Mode) -> bool:
    magazine, spent = mode.magazine, count_of(gear_of(fighter).spent, mode.key)
    return bool(magazine and spent > (0 if magazine.singly or shots_left(fighter, mode) else magazine.chambered))


def notes(fighter: Fighter, modes: tuple[Mode, ...]) -> Iterator[str]:
    gear = gear_of(fighter)
    for mode in {mode.key: mode for mode in reversed(modes)}.values():
        name, item = mode.weapon.name, item_for(fighter, mode)
        if mode.key in gear.broken:
            yield f"{name} is broken."
        elif item is None and mode.key in gear.dropped:
            yield f"{name} is on the ground."
        elif count_of(gear.spent, mode.key) and (left := shots_left(fighter, mode)) is not None:
            yield f"{name}: {counted(left, 'shot')} left."
    yield from (f"{item.name} is not ready." for item in fighter.state.held if not item.ready)
    yield from (f"A pulled muscle hinders attacks with the {limb} until healed." for limb in gear.pulled)
