"""Diving away from a blast (B377, B414). It is the only defense against one."""

from msgspec.structs import replace

from knockdown.engine.stages import Next, then
from knockdown.engine.wire import Option
from knockdown.engine.working import Choices
from knockdown.rules.gurps.combat import defenses, focus, movement, tabletop
from knockdown.rules.gurps.combat.defense_choice import read_answer, score_in
from knockdown.rules.gurps.combat.rolls import Factor, throw
from knockdown.rules.gurps.fighter import Fighter
from knockdown.rules.gurps.injury import consciousness, riders
from knockdown.rules.gurps.injury.blow import blow
from knockdown.rules.gurps.injury.threat import Threat
from knockdown.rules.gurps.success import passed
from knockdown.rules.gurps.wire import Attacked

DROP = Factor("dodge.drop", "dropping", 3)


def _is_an_answer(text: str) -> bool:
    answer = read_answer(text)
    return answer is not None and answer[0] in ("dodge", "none") and answer[2] <= {"drop"}


def _blast(fighter: Fighter, event: Attacked) -> Next:
    fighter.landed += not event.defense_only
    return None if event.defense_only else then(blow, event)


def dive(fighter: Fighter, event: Attacked, threat: Threat, yards: int) -> Next:
    attack = replace(event, by="bullet")  # which no shield helps against
    if defenses.why_helpless(fighter, attack) or fighter.has("prone") or not riders.can_reach(threat, yards):
        return _blast(fighter, event)
    dodge = defenses.dodge(fighter, attack)
    trial = replace(dodge.trial, label="Dive for cover", factors=(*dodge.trial.factors, DROP))
    offers = [Option("none", "Stay put"), Option("dodge+drop", "Dive for cover", trial.target)]
    offers = offers[::-1] if fighter.sheet.gives_ground else offers
    label = f"A blast {f'{movement.in_yards(yards)} away' if yards else 'right here'}: dive for cover"
    said = fighter.question("defense_choice", Choices(offers[0].id, lambda: offers, _is_an_answer), label)
    answer, score = read_answer(said), score_in(said)[1]
    if answer is None or answer[0] == "none":
        return _blast(fighter, event)
    consciousness.defend(fighter, None)
    if fighter.is_out():
        return _blast(fighter, event)
    if score is not None:
        trial = tabletop.as_rolled(fighter, dodge, trial, score)
    thrown, step = throw(fighter, trial, passed), movement.yards_allowed(fighter, "attack")
    yards += step * thrown.verdict.success
    fighter.step(
        "blast.dive", f"{'Gets' if thrown.verdict.success else 'Is still'} {movement.in_yards(yards)} from it."
    )
    fighter.tell(f"dives {'away' if thrown.verdict.success else 'too late'} {thrown.shown}", "dives for cover")
    movement.take_posture(fighter, "prone")
    focus.after_defending(fighter)
    return _blast(fighter, replace(event, explosion=yards))
