"""A ruleset, made ready for fights."""

from collections.abc import Mapping
from functools import cached_property, reduce
from operator import or_
from typing import Any

import msgspec

from knockdown.engine.errors import KnockdownError, unknown
from knockdown.engine.reading import read
from knockdown.engine.ruleset import Ruleset
from knockdown.engine.tactics import Command, Json
from knockdown.engine.wording import reword
from knockdown.engine.working import Purpose
from knockdown.fight.wire import COMMANDS, Edit, Join
from knockdown.rules import RULESETS


class Game:
    def __init__(self, ruleset: Ruleset) -> None:
        self.ruleset, self.tactics, self.description = ruleset, ruleset.tactics, ruleset.description
        kinds = {info.name: info.type for info in msgspec.structs.fields(ruleset.request)}
        self.events, self.options = kinds["events"], kinds["options"]
        commands: list[Any] = [*COMMANDS, self.tactics.ACT]
        self.commands: Any = reduce(or_, commands)
        self._by_kind = {command.__struct_config__.tag: command for command in commands}
        self.sheet_fields = frozenset(ruleset.combatant.__struct_encode_fields__)

    @cached_property
    def purposes(self) -> Mapping[str, Purpose]:
        own = {
            str(each.id): Purpose(*(getattr(each, name) for name in Purpose._fields))
            for each in self.description.purposes
        }
        return {**self.tactics.PURPOSES, **own}

    def read_options(self, options: Json) -> Any:
        try:
            return read(options, self.options, "options")
        except KnockdownError as error:
            reword(error, self.ruleset.request, {"options": options})  # only the game knows their labels
            error.is_worded = True
            raise

    def read_command(self, sent: Json) -> Command:
        """In `join` and `edit`, a combatant's fields may also stand in the command itself."""
        kind = sent.get("kind")
        if kind in ("join", "edit") and isinstance(sent.get("combatant", {}), dict):
            own = (Join if kind == "join" else Edit).__struct_fields__
            if loose := {name: value for name, value in sent.items() if name in self.sheet_fields and name not in own}:
                sent = {name: value for name, value in sent.items() if name not in loose}
                sent["combatant"] = {**sent.get("combatant", {}), **loose}
        # msgspec studies a union afresh on every call, and a struct only once.
        command: Any = read(sent, self._by_kind.get(kind, self.commands) if isinstance(kind, str) else self.commands)
        assert isinstance(command, Command)
        return command


GAMES = {name: Game(ruleset) for name, ruleset in RULESETS.items()}


def game_called(name: str, field: str = "ruleset") -> Game:
    if name not in GAMES:
        raise unknown(field, "ruleset", name, GAMES)
    return GAMES[name]
