"""How soon harm that repeats could kill, and when there is nothing left for it to harm."""

from knockdown.rules.gurps.fighter import Fighter
from knockdown.rules.gurps.injury import death


def can_kill(fighter: Fighter) -> bool:
    unkillable = fighter.traits.levels.get("Unkillable", 0)
    return unkillable == 1 if unkillable else not fighter.traits.durable


def losses_to_live(fighter: Fighter, worst: int) -> int:
    """The fewest, each of `worst` HP, that could bring the next death check."""
    line = (max(0, -fighter.state.hp // fighter.hp_max) + 1) * fighter.hp_max
    return -(-(fighter.state.hp + line) // worst)


def deadly_after(fighter: Fighter, worst: int, wait: int, interval: int, left: int) -> int | None:
    """The least seconds in which `left` more blows, each of `worst` injury, could kill."""
    traits = fighter.traits
    if traits.vulnerable or traits.catches_fire or "Fragile (Explosive)" in traits.levels:
        return wait  # any one of them might
    needed = losses_to_live(fighter, max(1, worst))
    return wait + interval * (needed - 1) if can_kill(fighter) and needed <= left else None


def is_past_harm(fighter: Fighter) -> bool:
    """Someone whom nothing can kill would otherwise lose HP without end."""
    past = not can_kill(fighter) and fighter.state.hp <= -death.DESTRUCTION * fighter.hp_max
    if past:
        fighter.step("harm.spent", "At -10 x HP there is nothing left to harm.")
    return past
