"""What each condition does to a tabletop's rolls.

The kinds of roll are `st`, `dx`, `iq`, `skill`, `spell`, `attack` (or only `melee`) and `defense` (or only `dodge`).
Some conditions have no entry. The bonus for `berserk` is to rolls that we make, what `crippled` hinders depends on
the part, and `bleeding` and `heart_attack` change no roll themselves.
"""

from collections.abc import Iterator

from knockdown.engine.mechanics import Level, Mechanic
from knockdown.rules.gurps.ailments import AILMENTS, Ailment
from knockdown.rules.gurps.injury import shock, stun

_DEFENSES = ("defense",)
_NIMBLE = ("dx", "attack")
_SHOCKED = ("dx", "iq", "attack", "skill", "spell")


def _out(state: str) -> tuple[Mechanic, ...]:
    """HT and Will are left alone: they are rolled to live and to wake."""
    return (
        Mechanic((*_SHOCKED, "st"), f"cannot act ({state})", forbidden=True),
        Mechanic(_DEFENSES, f"cannot defend ({state})", forbidden=True),
    )


def _ailing(ailment: Ailment) -> Iterator[Mechanic]:
    why = ailment.label.lower()
    if ailment.helpless:
        yield Mechanic(_SHOCKED, f"cannot act ({why})", forbidden=True)
    elif ailment.dx == ailment.iq:
        yield Mechanic(_SHOCKED, f"to DX and IQ ({why})", ailment.dx)
    else:
        yield from (
            Mechanic(_NIMBLE, f"to DX ({why})", ailment.dx),
            Mechanic(("iq", "spell"), f"to IQ ({why})", ailment.iq),
        )
    if penalty := stun.DEFENSE_PENALTY if ailment.helpless else ailment.defense:
        yield Mechanic(_DEFENSES, f"to defend ({why})", penalty)


_STUNNED = (
    Mechanic(("attack",), "must Do Nothing (stunned)", forbidden=True),
    Mechanic(_DEFENSES, "to defend (stunned)", stun.DEFENSE_PENALTY),
)

MECHANICS = {
    "unconscious": _out("unconscious"),
    "mortally_wounded": _out("mortally wounded"),
    "collapsed": _out("collapsed"),
    "apparently_dead": _out("seems dead"),
    "regrowing": _out("regrowing"),
    "dead": _out("dead"),
    "stunned": _STUNNED,
    "mentally_stunned": _STUNNED,
    "prone": (Mechanic(("melee",), "to hit (prone)", -4), Mechanic(_DEFENSES, "to defend (prone)", -3)),
    "crawling": (Mechanic(("melee",), "to hit (crawling)", -4), Mechanic(_DEFENSES, "to defend (crawling)", -3)),
    "sitting": (Mechanic(("melee",), "to hit (sitting)", -2), Mechanic(_DEFENSES, "to defend (sitting)", -2)),
    "kneeling": (Mechanic(("melee",), "to hit (kneeling)", -2), Mechanic(_DEFENSES, "to defend (kneeling)", -2)),
    "crouching": (Mechanic(("melee",), "to hit (crouching)", -2),),
    "grappled": (Mechanic(("dx", "attack"), "to DX (grappled)", -4),),
    "on_fire": (Mechanic(_NIMBLE, "to DX (on fire)", -2),),
    "ablaze": (Mechanic(_NIMBLE, "more to DX (ablaze)", -1),),
    **{name: tuple(_ailing(each)) for name, each in AILMENTS.items()},
    "blind": (Mechanic(("attack",), "to hit (blind)", -10), Mechanic(_DEFENSES, "to defend (blind)", -4)),
    "reeling": (Mechanic(("dodge",), "half Dodge (reeling)", halved=True),),
    "tired": (Mechanic(("dodge", "st"), "half Dodge and ST (very tired)", halved=True),),
}

# Low Pain Threshold and some blows double shock.
LEVELS = [
    Level("shock", level, f"Shock -{level}", (Mechanic(_SHOCKED, f"to DX and IQ (shock {level})", -level),))
    for level in range(1, 2 * shock.MOST + 1)
] + [Level("regenerating", 1, "Regenerating", ())]
