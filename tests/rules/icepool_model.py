"""One GURPS question put to icepool, written from the rules and sharing no code with ours."""

import icepool

THREE_DICE = 3 @ icepool.d6


def cutting_to_the_torso(damage, hp, ht):
    """The outcome, as a die. `ht` is 5 to 14, so that only the margin and 17-18 matter."""
    knockdown = THREE_DICE.map(lambda r: "up" if r <= ht else "unconscious" if r >= min(17, ht + 5) else "stunned")
    death = THREE_DICE.map(lambda r: "lives" if r <= ht else "dead" if r >= min(17, ht + 3) else "mortal")

    def outcome(basic):
        injury = basic * 3 // 2
        if hp - injury <= -5 * hp:
            return "dead"
        checks = [death] * max(0, (injury - hp) // hp)
        return icepool.map(worst, knockdown if 2 * injury > hp else "up", *checks)

    return damage.map(outcome)


def worst(knockdown, *checks):
    if "dead" in checks or checks.count("mortal") > 1:
        return "dead"
    return "unconscious" if "mortal" in checks else knockdown
