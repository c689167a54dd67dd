"""Shock (B419)."""

from knockdown.rules.gurps.fighter import Fighter

MOST = 4


def unit(fighter: Fighter) -> int:
    """The injury that makes a point of shock."""
    return fighter.hp_max // 10 or 1


def take(fighter: Fighter, injury: int, doubled_by: str | None) -> None:
    """`doubled_by` is the rule that doubles this blow's shock, if any."""
    state = fighter.state
    if fighter.traits.high_pain:
        fighter.step("shock.high-pain", "High Pain Threshold: no shock.")
        return
    if "berserk" in state.conditions:
        fighter.step("trait.berserk", "Berserk: no shock.")
        return
    earlier, per_point = state.shock + state.late_shock, unit(fighter)
    if fighter.options.shock_pooling == "per_blow":
        injury -= injury % per_point
    most = MOST * per_point
    if state.in_turn:
        state.late_shock = min(most, state.late_shock + injury)
    else:
        state.shock = min(most, state.shock + injury)
    if doubled_by and state.in_turn:
        state.late_shock_doubled = min(most, state.late_shock_doubled + injury)
    elif doubled_by:
        state.shock_doubled = min(most, state.shock_doubled + injury)
    if fighter.explaining and (amount := penalty(fighter)):
        doubling = "shock.low-pain" if fighter.traits.low_pain else doubled_by
        rule = doubling or ("shock.accumulate" if earlier else "shock.amount")
        how = (" with earlier blows" if earlier else "") + (", doubled" if doubling else "")
        fighter.step(rule, f"Shock{how}: -{amount} to DX and IQ until the end of the next turn.")


def penalty(fighter: Fighter) -> int:
    state = fighter.state
    if not (state.shock or state.late_shock) or fighter.traits.high_pain:
        return 0
    per_point = unit(fighter)
    plain = min(MOST, (state.shock + state.late_shock) // per_point)
    doubled = state.shock_doubled + state.late_shock_doubled
    return 2 * plain if fighter.traits.low_pain else plain + (doubled and min(MOST, doubled // per_point))


def tell(fighter: Fighter) -> None:
    if fighter.explaining and not fighter.is_out() and (amount := penalty(fighter)):
        fighter.retell("shock", f"has -{amount} shock")


def fade(fighter: Fighter) -> None:
    """The fighter's turn ends."""
    state = fighter.state
    if state.shock or state.late_shock:
        before = penalty(fighter)
        state.shock, state.shock_doubled = state.late_shock, state.late_shock_doubled
        state.late_shock = state.late_shock_doubled = 0
        if before != (after := penalty(fighter)):
            fighter.step("shock.expiry", f"Shock falls to -{after}." if after else "Shock ends.")
            if not fighter.is_out():
                fighter.retell("shock", f"'s shock falls to -{after}" if after else "'s shock ends")


def end(fighter: Fighter) -> None:
    fighter.state.late_shock = fighter.state.late_shock_doubled = 0
    fade(fighter)
