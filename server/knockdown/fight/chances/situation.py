"""What a client has set for an attack, such as the range or the dark, added to every attack that advice weighs."""

from msgspec.structs import replace

from knockdown.engine.describe import Field
from knockdown.engine.errors import unknown
from knockdown.engine.tactics import Json, Move
from knockdown.fight.game import Game


def heeded(game: Game, situation: Json) -> Json:
    """Without what the advice chooses for itself."""
    forms = game.description.moves.forms if game.description.moves else ()
    known = {field.id for form in forms for field in (*form.fields, *form.turn_fields)}
    for name in situation:
        if name not in known:
            raise unknown(f"situation.{name}", "field of an attack", name, sorted(known))
    return {name: value for name, value in situation.items() if name not in game.tactics.LEFT_TO_ADVICE}


def situated(game: Game, move: Move, situation: Json) -> Move:
    """With what its form has room for. Its listed score may then be wrong, so it has none."""
    forms = game.description.moves.forms if game.description.moves and situation else ()
    form = next((each for each in forms if each.id == move.form), None)
    if form is None:
        return move
    command = _filled(move.command, form.turn_fields, situation)
    if "attacks" in command:
        command["attacks"] = [_filled(attack, form.fields, situation) for attack in command["attacks"]]
    else:
        command = _filled(command, form.fields, situation)
    return replace(move, command=command, score=None)


def _filled(entry: Json, fields: list[Field], situation: Json) -> Json:
    given = [field for field in fields if field.id in situation]
    replaced = {field.instead_of for field in given}
    kept = {name: value for name, value in entry.items() if name not in replaced}
    return kept | {field.id: situation[field.id] for field in given}
