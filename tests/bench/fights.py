"""Moves in whole fights, through the public Python interface."""

from statistics import median
from time import process_time

import knockdown
from tests.bench.measure import RUNS, cpu_each, medians, report
from tests.support import ROOT

MOVES = 300
SCRATCH = "1d-2 cut"  # it fells nobody, so a long fight differs from a short one only in its log
OGRE = knockdown.read_character((ROOT / "tests/sheets/fixtures/ogre-v5.gcs").read_bytes()).combatant


def opening(fighters):
    return [{"kind": "join", "who": "ogre", "copies": fighters, "combatant": OGRE}, {"kind": "start"}]


def moves(fighters, count=MOVES, damage="1d+4 cut"):
    """A cut, healing it, and the next turn, over and over."""
    for number in range(count // 3):
        who = f"ogre-{number % fighters + 1}"
        yield {"kind": "apply", "who": who, "events": [{"kind": "blow", "damage": damage}]}
        yield {"kind": "apply", "who": who, "events": [{"kind": "heal", "amount": 20}]}
        yield {"kind": "next"}


def playing(fighters):
    start = knockdown.play("gurps", opening(fighters)).fight

    def run():
        fight = start
        for move in moves(fighters):
            fight = knockdown.play(fight, [move]).fight

    return run


def recording(length):
    fight = knockdown.SavedFight("gurps")
    for move in (*opening(10), *moves(10, length, SCRATCH)):
        fight.play(move)
    return fight


def cpu_for_a_move(fight):
    """CPU time over many moves, so that neither other programs nor one garbage collection decide the figure."""
    started = process_time()
    for move in moves(10, damage=SCRATCH):
        fight.play(move)
    return (process_time() - started) / MOVES


def exchanges():
    """An attack that hits, a defense that fails, and the wound; against the same wound as a plain blow."""
    sword = {"name": "Sword", "skill": 14, "damage": "2d+1 cut", "reach": "1", "parry": "10"}
    sheet = {"hp_max": 12, "ht": 11, "st": 12, "dx": 12, "dr": 2, "weapons": [sword]}
    joins = [{"kind": "join", "who": who, "combatant": sheet} for who in ("ann", "orc")]
    fight = knockdown.play("gurps", [*joins, {"kind": "start", "order": ["ann", "orc"]}]).fight
    attack = [{"kind": "act", "attacks": [{"target": "orc", "weapon": "Sword"}]}]
    given = {"4.ann.attack": 10, "4.orc.defense": 14, "4.ann.damage": 9}
    blow = {"combatant": sheet, "events": [{"kind": "blow", "damage": "2d+1 cut"}], "given": {"0.damage": 9}}
    applied = [{"kind": "apply", "who": "orc", "events": blow["events"]}]
    whole, in_a_fight, alone = cpu_each(
        lambda: knockdown.play(fight, attack, given=given, seed="1"),
        lambda: knockdown.play(fight, applied, given={"4.orc.damage": 9}, seed="1"),
        lambda: knockdown.resolve("gurps", **blow, seed="1"),
    )
    for name, plain in (("a plain blow in that fight", in_a_fight), ("a plain blow through `resolve`", alone)):
        figure = f"{1e6 * whole:.0f} µs; the blow {1e6 * plain:.0f} µs; {whole / plain:.2f} x"
        report(f"An explained exchange, against {name}", figure, "4 x at most", whole / plain <= 4)


def fights():
    exchanges()
    ten, hundred = medians(playing(10), playing(100))
    report("A move in a fight of 10", f"{1000 * ten / MOVES:.2f} ms", "under 2 ms", ten / MOVES < 0.002)
    report("Ten times the fighters", f"{hundred / ten:.1f} x the time", "10 x at most", hundred / ten <= 10)
    long = recording(5000)
    runs = [(cpu_for_a_move(recording(3)), cpu_for_a_move(long)) for _ in range(RUNS)]
    early, late = map(median, zip(*runs, strict=True))
    figure = f"{1000 * late:.2f} ms; at the start {1000 * early:.2f} ms; {late / early:.2f} x"
    report("A move after 5,000 in a saved fight", figure, "the same, within a fifth", late / early <= 1.2)
