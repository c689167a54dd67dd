"""The rules, called in process. Arguments are the protocol's params, as plain dicts and lists."""

from collections.abc import Mapping, Sequence
from typing import Any, TypedDict, TypeVar, Unpack

from msgspec import json

from knockdown.engine.errors import KnockdownError, unknown
from knockdown.engine.mending import mended_value
from knockdown.engine.reading import read
from knockdown.engine.ruleset import finish
from knockdown.engine.wire import Answer, Done, Odds, Sent, Waiting
from knockdown.engine.wording import reword
from knockdown.fight.wire import Played
from knockdown.rpc.methods import METHODS

Json = Mapping[str, Any]
_encode, _decode = json.Encoder().encode, json.Decoder().decode
R = TypeVar("R", bound=Played | Waiting)


class Params(TypedDict, total=False):
    options: Json
    given: Mapping[str, Answer]
    modifiers: Json
    ask: bool | list[str]
    seed: str


class OddsParams(Params, total=False):
    sample: bool


class DiceParams(TypedDict, total=False):
    given: Mapping[str, Answer]
    ask: bool | list[str] | Mapping[str, bool | list[str]]
    seed: str


class FightParams(DiceParams, total=False):
    options: Json


def _plain(value: object) -> Any:
    """Just as a client of the service would get it."""
    return _decode(_encode(value))


def _run(name: str, params: Json) -> Any:
    method, params = METHODS.get(name), mended_value(params)
    if method is None:
        raise unknown("method", "method", name, METHODS)
    try:
        return finish(method.run(read(params, method.params)))
    except KnockdownError as error:
        reword(error, method.params, params)
        raise


def resolve(ruleset: str, combatant: Json, events: Sequence[Json], **params: Unpack[Params]) -> Done | Waiting:
    """Apply events to a combatant. The result's `combatant` is a dict, to pass to the next call."""
    result: Done | Waiting = _run(f"{ruleset}.resolve", {"combatant": combatant, "events": events, **params})
    if isinstance(result, Done):
        result.combatant, result.wounds, result.traits = _plain([result.combatant, result.wounds, result.traits])
        result.sends = [Sent(sent.to, _plain(sent.event)) for sent in result.sends]
    return result


def odds(ruleset: str, combatant: Json, events: Sequence[Json], **params: Unpack[OddsParams]) -> Odds:
    """Exact chances over every roll that is not given. Past the budget, `sample=True` allows an estimate."""
    result: Odds = _run(f"{ruleset}.odds", {"combatant": combatant, "events": events, **params})
    return result


def play(fight: str | Json, commands: Sequence[Json | str] = (), **params: Unpack[FightParams]) -> Played | Waiting:
    """Run commands in a `fight` from the last result, or in a new one of the ruleset named. Text is a typed command."""
    result: Played | Waiting = _run("fight.play", play_params(fight, commands, params))
    return as_sent(result)


def play_params(fight: str | Json, commands: Sequence[Json | str], params: FightParams) -> dict[str, Any]:
    return {"ruleset" if isinstance(fight, str) else "fight": fight, "commands": as_commands(commands), **params}


def as_commands(commands: Sequence[Json | str]) -> list[Any]:
    listed = commands if type(commands) is list or not isinstance(commands, str | Mapping) else [commands]
    return [{"kind": "say", "text": each} if isinstance(each, str) else each for each in mended_value(listed)]


def as_sent(result: R) -> R:
    if isinstance(result, Played):
        result.fight = _plain(result.fight)
    return result


def call(method: str, params: Json | None = None) -> dict[str, Any]:
    """Any method, such as `d6.initiative`, with its result as the wire has it."""
    result: dict[str, Any] = _plain(_run(method, params or {}))
    return result
