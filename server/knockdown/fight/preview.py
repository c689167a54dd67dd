"""What moves would be rolled at, or why they would be refused, and the body that they go at. No die is thrown."""

from collections.abc import Callable, Sequence

from msgspec import Struct
from msgspec.structs import replace

from knockdown.engine.errors import KnockdownError, invalid
from knockdown.engine.ruleset import Job
from knockdown.engine.tactics import Figure, Json
from knockdown.engine.wire import Answer, Modifier
from knockdown.fight.game import Game, game_called
from knockdown.fight.play import Umpire
from knockdown.fight.state import Fight
from knockdown.fight.wire import Dicing

MOST_QUESTIONS = 8  # before the first roll


class Forecast(Struct, omit_defaults=True):
    """The first roll of a move: its `score`, and `against` if that is a difficulty. Or else a `refusal`."""

    score: int | str | None = None
    against: int | None = None
    modifiers: Sequence[Modifier] = ()
    refusal: str = ""


class Preview(Struct):
    forecasts: list[Forecast]
    body: Figure | None


def preview(
    fight: Fight,
    commands: Sequence[Json],
    who: str | None,
    open_sheet: bool = True,
    censored: Callable[[KnockdownError], KnockdownError] = lambda error: error,
) -> Job[Preview]:
    """Without `open_sheet`, the body of `who` comes with no armor and no injuries. Refusals are `censored`."""
    game, body, forecasts = game_called(fight.ruleset), None, []
    if who is not None:
        scene = Umpire(game, Dicing(), "").scene(fight)
        body = game.tactics.figure(scene, scene.known(who, "who"))
        if not open_sheet:
            body.parts = [replace(part, armor="", crippled=False) for part in body.parts]
    for index, command in enumerate(commands):
        if command.get("kind") != "act":
            raise invalid(f"commands[{index}].kind", "only an `act` can be previewed.")
        try:
            forecasts.append(first_roll(game, fight, command))
        except KnockdownError as error:
            shown = censored(error)
            forecasts.append(Forecast(refusal=str(shown.data.get("plain", shown.message))))
        yield
    return Preview(forecasts, body)


def first_roll(game: Game, fight: Fight, command: Json) -> Forecast:
    """The move is made for real, up to its first die. Questions get their last answer, which is to do nothing."""
    given: dict[str, Answer] = {}
    for _ in range(MOST_QUESTIONS):
        ask = Umpire(game, Dicing(given=given, ask=True), "").run(fight, [command], 0).ask
        if ask and not ask.dice:
            given[ask.key] = ask.choices[-1]
        elif ask and ask.purpose in game.tactics.SCORED:
            if game.tactics.SCORE == "dice":
                return Forecast(ask.dice, ask.target)
            score = f"{ask.target}+" if game.tactics.SCORE == "reach" else ask.target
            return Forecast(score, modifiers=ask.modifiers or ())
        else:
            break
    return Forecast()
