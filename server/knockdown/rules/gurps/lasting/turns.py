"""What happens as turns start and end, and when the fight is over."""

from knockdown.engine.names import fold
from knockdown.engine.stages import Next, in_order, then
from knockdown.rules.gurps.combat import maneuvers
from knockdown.rules.gurps.combat.gear import set_stance
from knockdown.rules.gurps.combat.movement import LOW
from knockdown.rules.gurps.fighter import Fighter
from knockdown.rules.gurps.injury import consciousness, crippling, shock, stun
from knockdown.rules.gurps.lasting import berserk, clock, fatigue
from knockdown.rules.gurps.wire import CombatEnd, TurnStart

NO_BAR = LOW | {"reeling"}  # conditions that have no bearing on the start of a turn


def turn_start(fighter: Fighter, event: TurnStart) -> None:
    state = fighter.state
    if "dead" in state.conditions:
        return
    if state.in_turn:  # the last turn's end was never sent
        shock.fade(fighter)
    if state.guard_down:
        stun.raise_guard(fighter)
    state.in_turn, state.roll_skipped = True, False
    state.fresh_stuns, state.recent_injury = (), 0
    state.stun_clock = state.rage_clock = 0  # the minute that ends them is a minute out of the fight
    maneuvers.start_turn(fighter, event.maneuver)
    is_well = state.hp > 0 and state.fp > 0 and not state.off_balance and NO_BAR.issuperset(state.conditions)
    if is_well and not event.maneuver:
        state.idle = False  # which is all that the rest comes to for someone who is well
        return
    if fighter.is_out():
        return
    if state.stance and state.stance.maneuver == "concentrate":
        set_stance(fighter, tabletop=True)
    stun.recover(fighter, "turn_start")
    if fighter.is_stunned():
        fighter.step("stun.effects", "Stunned: must Do Nothing, and defends at -4 with no retreat.")
    elif state.off_balance:
        fighter.step("critical.head", "Off balance: must Do Nothing.")
        fighter.tell("is off balance, and must Do Nothing")
    state.idle = fighter.is_stunned() or state.off_balance or fold(event.maneuver or "") == "donothing"
    state.off_balance = False
    _keep_going(fighter, undecided=event.maneuver is None)
    if fighter.is_stunned() or fighter.is_out():  # whatever maneuver the tabletop still shows
        state.stance = None
    elif state.idle:
        state.stance = maneuvers.DOING_NOTHING


def _keep_going(fighter: Fighter, undecided: bool) -> None:
    """The rolls to act at 0 HP and at 0 FP. The first may offer Do Nothing, which spares both."""
    if undecided and not fighter.state.idle and _is_offered_a_rest(fighter):
        undecided = False
        fighter.state.idle = fighter.question("do_nothing", ("act", "do_nothing")) == "do_nothing"
    if fighter.state.idle:
        consciousness.skip(fighter)
        return
    if fighter.options.consciousness_timing != "turn_end" and consciousness.at_risk(fighter):
        consciousness.stay_conscious(fighter, may_rest=undecided)
        undecided = False
    if not fighter.state.idle and fatigue.is_spent(fighter):
        fatigue.push_on(fighter, may_rest=undecided)
        if fighter.state.idle:
            consciousness.skip(fighter)


def _is_offered_a_rest(fighter: Fighter) -> bool:
    """A player who rolls is offered Do Nothing with the roll. One whose dice are thrown for them needs a question."""
    if not (fighter.source.asks("do_nothing") or fighter.is_given("do_nothing")):
        return False
    if fighter.options.consciousness_timing != "turn_end" and consciousness.at_risk(fighter):
        spared = "consciousness"
    elif fatigue.is_spent(fighter):
        spared = "exhaustion"
    else:
        return False
    return fighter.is_given("do_nothing") or not (fighter.source.asks(spared) or fighter.is_given(spared))


def turn_end(fighter: Fighter, _: object) -> Next:
    if clock.is_still(fighter) or not clock.harming(fighter):
        return _end_turn(fighter, ticked=False)
    return in_order(clock.advance(fighter, 1, only="harm"), then(_end_turn, ticked=True))


def _end_turn(fighter: Fighter, ticked: bool) -> Next:
    state = fighter.state
    if "dead" in state.conditions:
        return None
    if fighter.options.consciousness_timing == "turn_end" and not state.idle and not fighter.is_stunned():
        consciousness.stay_conscious(fighter, may_rest=True)
    if state.conditions and fighter.is_stunned():
        stun.recover(fighter, "turn_end")
    shock.fade(fighter)
    maneuvers.end_turn(fighter)
    state.in_turn, state.idle, state.fresh_stuns = False, False, ()
    if not (state.crippled or (state.conditions and clock.running(fighter))):
        state.ticked |= ticked
        return None
    state.ticked = True
    return then(clock.advance, 1, only="others")


def round_end(fighter: Fighter, _: object) -> Next:
    """A turn is a second. The round's end counts it for anyone whose turn was skipped."""
    counted, fighter.state.ticked, fighter.state.recent_injury = fighter.state.ticked, False, 0
    return None if counted or clock.is_still(fighter) else then(clock.advance, 1)


def combat_end(fighter: Fighter, event: CombatEnd) -> None:
    if fighter.has("dead"):
        return
    shock.end(fighter)
    stun.wear_off(fighter)
    state = fighter.state
    state.in_turn = state.idle = state.roll_skipped = state.ticked = False
    state.recent_injury = 0
    maneuvers.stand_down(fighter)
    berserk.end(fighter)
    if not fighter.has("dead"):  # the end of a rage can kill
        crippling.settle(fighter, event.physician_tl)
