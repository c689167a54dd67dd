"""`fight.play`, and the `log` methods. A saved fight goes in and comes out, like everything else."""

from collections.abc import Callable
from typing import Annotated, Any

from msgspec import Meta, to_builtins
from msgspec.structs import asdict

from knockdown.engine.errors import invalid
from knockdown.engine.limits import MAX_LOG, SHORT_LIST, Name
from knockdown.engine.ruleset import Job, finish
from knockdown.engine.tactics import Id, Json
from knockdown.engine.wire import Input, Waiting
from knockdown.fight.chances import AskOdds, FightOdds, fight_odds
from knockdown.fight.chances.advice import Advice, Advise, advise
from knockdown.fight.log import Log, Result
from knockdown.fight.play import play
from knockdown.fight.preview import Preview, preview
from knockdown.fight.simulation import simulate
from knockdown.fight.simulation.wire import Simulate, Simulated
from knockdown.fight.state import read_fight
from knockdown.fight.wire import Commands, Dicing, Ids, Play, Played
from knockdown.rpc.method import Method, at_once
from knockdown.rpc.seeds import seed_for

Number = Annotated[int, Meta(ge=1, le=MAX_LOG)]


class Logged(Played, tag="done"):
    """A result of `fight.play`, with the saved fight to keep. `undo` and `redo` say what each would swap.

    `added` is how many entries the call played at the end of the log. An undo or a correction adds none.
    """

    log: Any
    undo: str | None
    redo: str | None
    added: int


class Look(Input, frozen=True):
    """`commands` are alternatives, each an `act`. `who` is the fighter whose body is wanted."""

    fight: Json
    commands: Annotated[list[Json], SHORT_LIST] = []
    who: Id | None = None


class OnLog(Input, frozen=True):
    log: Json


class Carry(OnLog, frozen=True):
    who: Ids | None = None


class Record(Dicing, frozen=True):
    """`ruleset` for a new log, or `log` from the last result."""

    ruleset: Name | None = None
    log: Json | None = None
    commands: Commands = []
    options: Json | None = None


class Remove(Dicing, frozen=True):
    log: Json
    entry: Number


class Amend(Remove, frozen=True):
    """`commands` take the place of the entry's own, and `given` of its rolls."""

    commands: Commands | None = None


class Reroll(Dicing, frozen=True):
    log: Json
    key: Name


class Correct(Dicing, frozen=True):
    log: Json
    who: Id
    combatant: Json


def _with_log(log: Log, result: Result, added: int = 0) -> Logged | Waiting:
    if isinstance(result, Waiting):
        return result
    return Logged(**asdict(result), log=log.saved, undo=log.undo_text, redo=log.redo_text, added=added)


def _reading(do: Callable[[Log], Played]) -> Callable[[Any], Job[Any]]:
    return at_once(lambda params: _with_log(log := Log.open(params.log, whole=False), do(log)))


def _changing(do: Callable[[Log, Any], Job[Result]]) -> Callable[[Any], Job[Any]]:
    def job(params: Any) -> Job[Logged | Waiting]:
        log = Log.open(params.log, whole=False)
        return _with_log(log, (yield from do(log, params)))

    return job


def _record(params: Record) -> Job[Logged | Waiting]:
    if params.log is None and params.ruleset is None:
        raise invalid("ruleset", "missing. Give `ruleset` for a new log, or `log` from the last result.")
    log = Log.new(str(params.ruleset)) if params.log is None else Log.open(params.log, whole=False)
    if params.ruleset not in (None, log.saved.game):
        raise invalid("ruleset", f"this is a {log.game.description.label} fight.")
    result = yield from log.play(params.commands, params, seed_for(params), params.options)
    return _with_log(log, result, len(params.commands))


def _carry(params: Carry) -> Logged | Waiting:
    log = Log.open(params.log, whole=False).carry(params.who)
    return _with_log(log, log.view())


_ORC = {"kind": "join", "who": "orc", "side": "foes", "combatant": {"name": "Orc", "hp_max": 12, "ht": 11, "dx": 11}}
_BLOW = {"kind": "apply", "who": "orc", "events": [{"kind": "blow", "injury": 7}]}
_PLAY = {"ruleset": "gurps", "commands": [_ORC, {"kind": "start"}, _BLOW], "seed": "example"}


def _example_log(undone: bool = False) -> Json:
    log = Log.new("gurps")
    finish(log.play([_ORC, _BLOW], Dicing(), "example"))
    if undone:
        finish(log.undo())
    return {"log": to_builtins(log.saved)}


def _example_duel() -> Any:
    armed = {"hp_max": 12, "ht": 11, "dx": 11, "weapons": [{"name": "Axe", "skill": 13, "damage": "1d+3 cut"}]}
    log = Log.new("gurps")
    joins = [{"kind": "join", "who": who, "combatant": armed} for who in ("ann", "orc")]
    finish(log.play([*joins, {"kind": "start"}], Dicing(), "example"))
    return to_builtins(log.view().fight)


_LOG, _DUEL, _EITHER = _example_log(), _example_duel(), Logged | Waiting

METHODS = {
    "fight.play": Method(
        "Run commands in a whole fight.", Play, Played | Waiting, lambda params: play(params, seed_for(params)), _PLAY
    ),
    "fight.preview": Method(
        "The score or the refusal that each of some moves would meet, and a fighter's body.",
        Look,
        Preview,
        lambda params: preview(read_fight(params.fight), params.commands, params.who),
        {"fight": to_builtins(Log.open(_LOG["log"]).view().fight), "who": "orc"},
    ),
    "fight.odds": Method(
        "The exact chances of some commands, such as an attack. Past the budget, `sample` allows an estimate.",
        AskOdds,
        FightOdds,
        fight_odds,
        {"fight": _DUEL, "commands": [{"kind": "act", "maneuver": "attack"}]},
        heavy=True,
    ),
    "fight.advise": Method(
        "The acting fighter's attacks on one foe, by the chance of putting them out.",
        Advise,
        Advice,
        advise,
        {"fight": _DUEL},
        heavy=True,
    ),
    "fight.simulate": Method(
        "Play a fight out many times, and count who wins, who goes down and who dies.",
        Simulate,
        Simulated,
        lambda params: simulate(params, seed_for(params)),
        {"fight": _DUEL, "runs": 20, "seed": "example"},
        heavy=True,
    ),
    "log.play": Method("As fight.play, and record each command in a saved fight.", Record, _EITHER, _record, _PLAY),
    "log.open": Method("Read a saved fight of any format. No rule is run.", OnLog, Logged, _reading(Log.view), _LOG),
    "log.undo": Method(
        "Take back the last move or correction.", OnLog, Logged, _changing(lambda log, _: log.undo()), _LOG
    ),
    "log.redo": Method("Put back what was last undone.", OnLog, Logged, _reading(Log.redo), _example_log(undone=True)),
    "log.amend": Method(
        "Change an entry's commands or rolls, and work out all that followed.",
        Amend,
        _EITHER,
        _changing(lambda log, params: log.amend(params.entry, params.commands, params)),
        {**_LOG, "entry": 2, "given": {"2.orc.knockdown": 16}},
    ),
    "log.remove": Method(
        "Strike an entry out, and work out all that followed.",
        Remove,
        _EITHER,
        _changing(lambda log, params: log.remove(params.entry, params)),
        {**_LOG, "entry": 2},
    ),
    "log.reroll": Method(
        "Throw one roll again, for Luck, and work out all that followed.",
        Reroll,
        _EITHER,
        _changing(lambda log, params: log.reroll(params.key, params, seed_for(params))),
        {**_LOG, "key": "2.orc.knockdown", "seed": "luck"},
    ),
    "log.correct": Method(
        "Mend a mistyped sheet where the fighter joined, and judge every roll again.",
        Correct,
        _EITHER,
        _changing(lambda log, params: log.correct(params.who, params.combatant, params)),
        {**_LOG, "who": "orc", "combatant": {"hp_max": 14}},
    ),
    "log.carry": Method(
        "Begin a new saved fight with these fighters as they are.", Carry, Logged, at_once(_carry), _LOG
    ),
}
