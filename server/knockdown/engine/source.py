"""The dice of a real fight: what the client gave, else a question back to it, else a seeded throw."""

from collections.abc import Mapping, Sequence

from knockdown.engine.dice import Dice, seeded_faces
from knockdown.engine.errors import OVER_LIMIT, KnockdownError, invalid, near_miss, quoted, unknown
from knockdown.engine.limits import MAX_ROLLS
from knockdown.engine.wire import Answer, Ask, Request, Roll
from knockdown.engine.working import Choices, Purpose, Sort, Working

THROW = "throw"  # as an answer: this one roll is thrown, though it would be asked for


class NeedsAnswer(Exception):  # noqa: N818 (a pause, not an error)
    def __init__(self, ask: Ask) -> None:
        self.ask = ask


class TableDice:
    def __init__(self, request: Request, seed: str) -> None:
        self.given = request.given
        self.ask = request.ask
        self.seed = seed
        self.rolls: list[Roll] = []
        self.used: dict[str, Answer] = {}

    def check_ask(self, purposes: Mapping[str, Purpose]) -> None:
        for index, purpose in enumerate(self.ask if isinstance(self.ask, list) else ()):
            if purpose not in purposes:
                raise unknown(f"ask[{index}]", "roll purpose", purpose, purposes)

    def has(self, key: str) -> bool:
        return key in self.given

    def asks(self, purpose: str) -> bool:
        return self.ask if isinstance(self.ask, bool) else purpose in self.ask

    def answer(self, roll: Roll, dice: Dice | None, choices: Sequence[str], sort: Sort | None, by_faces: bool) -> None:
        if len(self.rolls) >= MAX_ROLLS:
            raise invalid("events", f"they call for over {MAX_ROLLS:,} rolls. Send fewer, or less time.", OVER_LIMIT)
        answer = self.given.get(roll.key)
        if answer is not None and answer != THROW:
            fill(roll, answer, dice, choices)
        elif answer is None and self.ask and self.asks(roll.purpose):
            raise NeedsAnswer(_ask(roll, dice, choices, by_faces))
        elif dice is None:
            answer = roll.choice = choices[0]
        else:
            answer = roll.faces = dice.take(seeded_faces(self.seed, roll.key, dice.count))
            roll.total = dice.total(answer)
        self.used[roll.key] = answer
        self.rolls.append(roll)


def fill(roll: Roll, answer: Answer, dice: Dice | None, choices: Sequence[str]) -> None:
    """Put a given answer into its roll, if it is a possible one."""
    if isinstance(answer, str) or dice is None:
        if answer not in choices:
            valid = [*(["a total", "a list of faces"] if dice else []), *map(repr, choices)]
            raise _impossible(roll, answer, f"give {' or '.join(valid)}")
        roll.choice = str(answer)
        return
    try:
        if isinstance(answer, int):
            dice.check(answer)
            roll.total = answer
        elif all(1 <= face <= 6 for face in answer):
            roll.total = dice.total(answer)
            roll.faces = dice.take(answer)
        else:
            raise ValueError("a die shows 1 to 6")
    except ValueError as error:
        raise _impossible(roll, answer, str(error)) from None


def unused_warnings(given: Mapping[str, Answer], used: Sequence[str]) -> list[str]:
    spare = sorted(set(given).difference(used))
    open_keys = [key for key in used if key not in given][:100]
    warnings = []
    for key in spare[:20]:
        guess = near_miss(key, open_keys)
        hint = f" The nearest roll not given was {quoted(guess)}." if guess else ""
        warnings.append(f"The given roll {quoted(key)} was not needed.{hint}")
    if len(spare) > 20:
        warnings.append(f"Nor were {len(spare) - 20} more given rolls.")
    return warnings


def warn_of_unused(working: Working, given: Mapping[str, Answer], used: Sequence[str]) -> None:
    for text in unused_warnings(given, used):
        working.warn(text, "unused_roll", "A roll that was given was not needed.")


def _impossible(roll: Roll, answer: Answer, why: str) -> KnockdownError:
    typed = " ".join(map(str, answer[:20])) if isinstance(answer, list) else quoted(answer)
    plain = f"{roll.label}: {typed} is not possible: {why.replace('_', ' ')}."
    problem = f"{quoted(answer)} is not possible: {why}."
    return invalid(f"given.{roll.key}", problem, word="impossible_roll", key=roll.key, plain=plain)


def _ask(roll: Roll, dice: Dice | None, choices: Sequence[str], by_faces: bool) -> Ask:
    if roll.dice is None:
        text = f"{roll.label}?"
    else:
        text = f"{roll.label}: roll {roll.dice}" + ("." if roll.target is None else f" against {roll.target}.")
    return Ask(
        key=roll.key,
        purpose=roll.purpose,
        label=roll.label,
        dice=roll.dice,
        base=roll.base,
        target=roll.target,
        modifiers=roll.modifiers,
        text=text,
        choices=list(choices),
        formula=dice.formula if dice else None,
        options=choices.options() if isinstance(choices, Choices) else (),
        each_die=dice.count if dice and by_faces else None,
    )
