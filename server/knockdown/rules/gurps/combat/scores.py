"""A fighter's figures: as the sheet gives them, or else worked out from the attributes."""

from functools import lru_cache

from msgspec.structs import replace

from knockdown.engine.errors import illegal
from knockdown.engine.names import fold
from knockdown.rules.gurps.combat.strength import thrust_and_swing
from knockdown.rules.gurps.combat.weapons import Damage, Mode, read_mode
from knockdown.rules.gurps.fighter import Fighter
from knockdown.rules.gurps.wire import Combatant, Weapon

USUAL_DX = 10
KICK_PENALTY = -2
MOST_ST_FOR_A_WEAPON = 3  # times its minimum
STRIKING_SKILLS = ("Karate", "Boxing", "Brawling")


def dx_of(sheet: Combatant) -> int:
    return USUAL_DX if sheet.dx is None else sheet.dx


def basic_speed(sheet: Combatant) -> float:
    return (dx_of(sheet) + sheet.ht) / 4 if sheet.basic_speed is None else sheet.basic_speed


def level_of(fighter: Fighter, trait: str) -> int:
    return fighter.traits.levels.get(trait, 0)


def is_master(fighter: Fighter) -> bool:
    return "Trained By A Master" in fighter.traits.levels or "Weapon Master" in fighter.traits.levels


def defense_bonus(fighter: Fighter, enhanced: str) -> int:
    """From traits, for a score that has to be worked out. A sheet's own includes it."""
    levels = fighter.traits.levels
    return ("Combat Reflexes" in levels or "Enhanced Time Sense" in levels) + levels.get(enhanced, 0)


def skill_level(sheet: Combatant, name: str) -> int | None:
    """`Shield` also finds `Shield (Buckler)`."""
    wanted = fold(name)
    level = _by_name(tuple(sheet.skills.items())).get(wanted) if sheet.skills else None
    if level is None:
        return sheet.acrobatics if wanted == "acrobatics" else sheet.judo if wanted == "judo" else None
    return level


@lru_cache(maxsize=32)
def _by_name(skills: tuple[tuple[str, int], ...]) -> dict[str, int]:
    best_last = sorted(skills, key=lambda each: each[1])
    return {fold(name): level for each, level in best_last for name in (each, each.partition("(")[0])}


def best_of(fighter: Fighter, *skills: str) -> tuple[str, int]:
    """Of DX and these skills."""
    known = [(name, level) for name in skills if (level := skill_level(fighter.sheet, name)) is not None]
    best = max(known, key=lambda each: each[1], default=None)
    return (
        best
        if best and (fighter.sheet.dx is None or best[1] >= fighter.sheet.dx)
        else ("DX", fighter.score("DX", fighter.sheet.dx))
    )


def strength(fighter: Fighter, why: str) -> int:
    if fighter.sheet.st is None:
        raise illegal(f"{fighter.name} needs an ST {why}.")
    return fighter.sheet.st


def modes_of(fighter: Fighter) -> tuple[Mode, ...]:
    """Anyone with ST and DX whose sheet lists no natural attack can still punch and kick."""
    if fighter.modes is None:
        sheet = fighter.sheet
        dx = sheet.dx if sheet.st and fighter.body.arms == 2 else None
        fighter.modes = _modes(
            sheet.weapons, dx, tuple(sheet.skills.items()) if sheet.skills and dx is not None else ()
        )
    return fighter.modes


@lru_cache(maxsize=64)
def _modes(weapons: tuple[Weapon, ...], dx: int | None, skills: tuple[tuple[str, int], ...]) -> tuple[Mode, ...]:
    listed, levels = tuple(map(read_mode, weapons)), _by_name(skills)
    if dx is None or any(mode.limb for mode in listed):
        return listed

    def best(*names: str) -> tuple[str, int]:
        known = [(name, levels[fold(name)]) for name in names if fold(name) in levels]
        return max([*known, ("DX", dx)], key=lambda each: each[1])

    return listed + _bare_hands(best(*STRIKING_SKILLS), best("Karate", "Brawling"))


def _bare_hands(punch: tuple[str, int], kick: tuple[str, int]) -> tuple[Mode, ...]:
    parry = None if punch[0] == "DX" else "+0"
    return (
        read_mode(Weapon("Punch", skill=punch[1], skill_name=punch[0], damage="thr-1 cr", reach="C,1", parry=parry)),
        read_mode(Weapon("Kick", skill=kick[1] + KICK_PENALTY, skill_name=kick[0], damage="thr cr", reach="C,1")),
    )


def listed_skill(mode: Mode) -> int | None:
    """A level on the weapon already allows for ST and encumbrance."""
    skill = mode.weapon.skill
    if isinstance(skill, str):
        return int(skill) if skill.strip().isdecimal() and len(skill) < 5 else None
    return skill


def bare_skill(fighter: Fighter, mode: Mode) -> int | None:
    """From `skills`, for a weapon that names one in place of a level."""
    weapon = mode.weapon
    names = (name for name in (weapon.skill, weapon.skill_name, weapon.name) if isinstance(name, str) and name)
    level = next((level for name in names if (level := skill_level(fighter.sheet, name)) is not None), None)
    if level is None and mode.limb and mode.is_melee and fighter.sheet.dx is not None:
        level = best_of(fighter, "Karate", "Brawling")[1]
    return None if level is None else level + KICK_PENALTY * mode.uses("kick")


def level_with(fighter: Fighter, mode: Mode) -> int | None:
    return listed_skill(mode) or bare_skill(fighter, mode)


def too_heavy_by(fighter: Fighter, mode: Mode) -> int:
    return 0 if fighter.sheet.st is None else max(0, mode.least_st - fighter.sheet.st)


def st_behind(fighter: Fighter, mode: Mode) -> int:
    """The ST that its thrust or swing is looked up at."""
    st = mode.weapon.rated_st
    if not st:
        st = strength(fighter, f"for the damage of {mode.weapon.name}") + level_of(fighter, "Striking ST")
    return min(st, MOST_ST_FOR_A_WEAPON * mode.least_st) if mode.least_st else st


def damage_of(fighter: Fighter, mode: Mode, damage: Damage) -> Damage:
    """With thrust or swing worked in."""
    if not damage.from_st:
        return damage
    base = thrust_and_swing(st_behind(fighter, mode))[damage.from_st == "sw"]
    return replace(damage, count=max(1, base.count + damage.count), add=base.add + damage.add)
