"""A question about the odds without catching fire or Regeneration, which add cases as time passes."""

from msgspec.structs import replace

from knockdown.engine.wire import RoundEnd, Time, TurnEnd
from knockdown.rules.gurps.fighter import Fighter
from knockdown.rules.gurps.wire import Request


def plainer(fighter: Fighter, request: Request) -> tuple[Request, str] | None:
    if not any(isinstance(event, Time | TurnEnd | RoundEnd) for event in request.events[: fighter.index + 1]):
        return None
    left_out = []
    if fighter.caught_fire:
        left_out.append("catching fire")
        request = replace(request, options=replace(request.options, catch_fire=False))
    if fighter.traits.regenerates_in:
        left_out.append("Regeneration")
        sheet, rates = request.combatant, [name for name in fighter.traits.levels if name.startswith("Regeneration")]
        request = replace(request, combatant=replace(sheet, ignored_traits=(*sheet.ignored_traits, *rates)))
    return (request, " and ".join(left_out)) if left_out else None
