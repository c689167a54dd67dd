"""What stats at zero mean."""

from knockdown.engine.working import Source
from knockdown.rules.traveller.damage import Damage, onto_highest
from knockdown.rules.traveller.stats import Triple
from knockdown.rules.traveller.victim import Victim
from knockdown.rules.traveller.wire import Request


def begin(request: Request, source: Source) -> Victim:
    """The sheet may have lost points unseen. One with no memory keeps its conditions for its events, if it can live."""
    v = Victim(request, source)
    lower = any(now < then for now, then in zip(v.state.stats, v.remembered, strict=True))
    counts = v.sheet.memory or not request.events or not any(v.state.stats)
    if lower and counts and not v.has("dead"):
        count_zeros(v, v.remembered)
    elif not any(v.state.stats) and not v.has("dead"):
        v.warn("Every stat is at zero, but the referee cleared Dead. Restore some points.", "alive_at_zero")
    return v


def lose_points(v: Victim, points: int, rule: str, cause: str) -> None:
    """Damage that is not dice."""
    shown = v.shown()
    v.state.stats = onto_highest(v.state.stats, Damage((), points))
    v.injury += points
    v.step(rule, f"{cause} for {points}: {shown} to {v.shown()}." if points else f"{cause}.")


def count_zeros(v: Victim, before: Triple) -> None:
    state, rule = v.state, "TR-B7" if v.cepheus else "TR-B3"
    zeros = state.stats.count(0)
    if zeros == 3:
        v.step(rule, "All three stats are at zero: dead.")
        v.drop_stun()
        v.die()
        return
    all_damaged = all(now < full for now, full in zip(state.stats, v.full, strict=True))
    if (all_damaged if v.cepheus else zeros == 2) and v.switch("seriously_wounded", True):
        v.step(rule, f"{'Every stat is damaged' if v.cepheus else 'Two stats are at zero'}: seriously wounded.")
        v.tell("is seriously wounded")
    if zeros < (2 if v.cepheus else 1) or (v.has("unconscious") and zeros == before.count(0)):
        return
    if v.has("unaware"):
        v.step("TR-R21", "Stays conscious until the hit is noticed.")
    else:
        span = "" if v.cepheus else " for 3 hours" if zeros == 2 else " for 10 minutes"
        v.step(rule, f"Unconscious{span}.")
        v.drop_stun()
        v.tell(f"is knocked out{span}")
        v.add("unconscious")
        if v.switch("prone", True):
            v.tell("falls prone")
        state.wake_in, state.failed_wakings = max(state.wake_in, v.time_out()), 0
