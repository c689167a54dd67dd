"""The OpenRPC document, made from the structs and by running each method's example."""

from functools import cache
from typing import Any

import msgspec

from knockdown.engine.reading import read
from knockdown.engine.ruleset import finish
from knockdown.fight.entries import Saved
from knockdown.fight.game import GAMES
from knockdown.fight.state import Fight
from knockdown.rpc import tables
from knockdown.rpc.method import Method, at_once
from knockdown.rpc.methods import METHODS, VERSION, NoParams
from knockdown.rules import RULESETS


@cache
def _encoded() -> bytes:
    return msgspec.json.encode(document())


DISCOVER = Method(
    "This document.", NoParams, dict[str, Any], at_once(lambda _: msgspec.Raw(_encoded())), {}, blocking=True
)
ALL_METHODS = {**METHODS, "rpc.discover": DISCOVER}
WITH_TABLES = {**METHODS, **tables.METHODS, "rpc.discover": DISCOVER}  # which only a service can carry out


def document() -> dict[str, Any]:
    kinds = [kind for method in WITH_TABLES.values() for kind in (method.params, method.result)]
    kinds += [kind for ruleset in RULESETS.values() for kind in (ruleset.combatant, ruleset.wound)]
    kinds += [Fight, Saved, *(game.commands for game in GAMES.values())]
    schemas, components = msgspec.json.schema_components(kinds, ref_template="#/components/schemas/{name}")
    schema_of = dict(zip(kinds, schemas, strict=True))
    return {
        "openrpc": "1.3.2",
        "info": {"title": "Knockdown", "version": VERSION, "license": {"name": "MIT"}},
        "methods": [_method(name, method, schema_of, components) for name, method in WITH_TABLES.items()],
        "components": {"schemas": components},
    }


def _method(name: str, method: Method, schema_of: dict[Any, Any], components: dict[str, Any]) -> dict[str, Any]:
    params = components[schema_of[method.params]["$ref"].rpartition("/")[2]]
    result = schema_of[method.result]
    if name.endswith(".resolve"):
        ruleset = RULESETS[name.partition(".")[0]]
        own = {"combatant": schema_of[ruleset.combatant], "wounds": {"items": schema_of[ruleset.wound]}}
        result = {"allOf": [result, {"properties": own}]}
    if name == "fight.play":
        commands = {"anyOf": [schema_of[game.commands] for game in GAMES.values()]}
        params["properties"]["commands"] |= {"items": commands}
    if name == "fight.play" or name.startswith("log."):
        result = {"allOf": [result, {"properties": {"fight": schema_of[Fight], "log": schema_of[Saved]}}]}
    example: dict[str, Any] = {
        "name": name,
        "params": [{"name": field, "value": value} for field, value in method.example.items()],
    }
    if name not in tables.METHODS:  # whose results depend on what is stored
        answer = {"openrpc": "1.3.2"} if method is DISCOVER else finish(method.run(read(method.example, method.params)))
        example["result"] = {"name": "result", "value": msgspec.to_builtins(answer)}
    return {
        "name": name,
        "summary": method.summary,
        "paramStructure": "by-name",
        "params": [
            {"name": field, "required": field in params["required"], "schema": schema}
            for field, schema in sorted(
                params["properties"].items(), key=lambda item: item[0] not in params["required"]
            )
        ],
        "result": {"name": "result", "schema": result},
        "examples": [example],
    }
