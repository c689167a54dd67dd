"""The methods of the protocol, apart from any transport."""

from functools import partial
from typing import Any

import msgspec

from knockdown.engine.describe import Description
from knockdown.engine.errors import WRONG_PROTOCOL, KnockdownError
from knockdown.engine.limits import Name
from knockdown.engine.odds import odds
from knockdown.engine.resolve import resolve
from knockdown.engine.ruleset import Extra, Ruleset, SteppedJob
from knockdown.engine.wire import Done, Input, Odds, Waiting
from knockdown.rpc import characters, fights, sheets, what_if
from knockdown.rpc.method import Method, at_once
from knockdown.rpc.seeds import new_seed, seed_for
from knockdown.rules import RULESETS

VERSION = "0.2.0"
PROTOCOLS = [1]


class NoParams(Input, frozen=True):
    pass


class Hello(Input, frozen=True):
    protocol: int = PROTOCOLS[-1]
    token: Name | None = None


class Greeting(msgspec.Struct):
    """`authorized` is false until a service that has a token has been given it."""

    version: str
    protocols: list[int]
    rulesets: list[str]
    authorized: bool = True


def _hello(params: Hello) -> Greeting:
    if params.protocol not in PROTOCOLS:
        newer = params.protocol > PROTOCOLS[-1]
        advice = "newer than the service. Update the service" if newer else "too old for the service. Update the client"
        raise KnockdownError(
            WRONG_PROTOCOL, f"This client is {advice}.", {"asked": params.protocol, "supported": PROTOCOLS}
        )
    return Greeting(VERSION, PROTOCOLS, list(RULESETS))


def _resolve(ruleset: Ruleset, request: Any) -> SteppedJob[Done | Waiting]:
    return resolve(ruleset, request, seed_for(request))


def _with_sample(request: type[Any]) -> type[Any]:
    fields = [("sample", bool | None, None)]
    return msgspec.defstruct("OddsRequest", fields, bases=(request,), module=request.__module__, frozen=True)


def _extra(extra: Extra) -> Method:
    return Method(
        extra.summary,
        extra.params,
        extra.result,
        at_once(lambda params: extra.run(params, new_seed())),
        extra.example,
    )


def _methods_of(ruleset: Ruleset) -> dict[str, Method]:
    game, example = ruleset.description.label, ruleset.example
    open_example = {name: value for name, value in example.items() if name not in ("given", "seed")}
    methods = {
        "resolve": Method(
            f"Apply events to a {game} combatant.", ruleset.request, Done | Waiting, partial(_resolve, ruleset), example
        ),
        "odds": Method(
            "Exact chances over every roll not given. Past the budget, `sample` allows an estimate.",
            _with_sample(ruleset.request),
            Odds,
            partial(odds, ruleset),
            open_example,
            heavy=True,
        ),
        "describe": Method(
            f"What a form for {game} should offer.", NoParams, Description, at_once(lambda _: ruleset.description), {}
        ),
        **{name: _extra(extra) for name, extra in ruleset.extras.items()},
    }
    return {f"{ruleset.id}.{name}": method for name, method in methods.items()}


METHODS = {
    "service.hello": Method("Agree a protocol, and give the token.", Hello, Greeting, at_once(_hello), {"protocol": 1}),
    **{name: method for ruleset in RULESETS.values() for name, method in _methods_of(ruleset).items()},
    **fights.METHODS,
    **what_if.METHODS,
    **characters.METHODS,
    **sheets.METHODS,
}
