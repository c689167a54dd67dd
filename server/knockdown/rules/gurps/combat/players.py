"""A GURPS player's part at a shared table."""

from knockdown.engine.players import Players

PLAYERS = Players(
    fields=frozenset(
        (
            *("who", "maneuver", "option", "attacks", "target", "weapon", "mode", "posture", "drop", "distance"),
            *("location", "shots", "deceptive", "telegraphic", "rapid_strike", "braced", "mighty", "flurry"),
            *("off_hand", "pop_up", "hands", "ground"),
        )
    ),
    opposed=frozenset(("fragments",)),
    disguises={"reeling": None, "apparently_dead": "dead"},
)
