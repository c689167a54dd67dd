"""The dice of a fight. A roll's key is `<command id>.<who throws it>.<purpose>`, and repeats count on."""

from collections.abc import Sequence

from knockdown.engine.dice import Dice
from knockdown.engine.errors import unknown
from knockdown.engine.source import NeedsAnswer, TableDice
from knockdown.engine.wire import Request, Roll
from knockdown.engine.working import Sort
from knockdown.fight.game import Game
from knockdown.fight.wire import Dicing


class CommandDice(TableDice):
    """One command's. They depend on its id and on nothing that came before, so commands may be sent in any batches."""

    def __init__(self, game: Game, dicing: Dicing, seed: str, command: str | int) -> None:
        super().__init__(Request(given=dicing.given), seed)
        self.purposes, self.asking, self.command = game.purposes, dicing.ask, command
        self.met: set[str] = set()

    def key_for(self, who: str, name: str) -> str:
        key = first = f"{self.command}.{who}.{name}"
        count = 1
        while key in self.met:
            count += 1
            key = f"{first}.{count}"
        return key


class FighterDice:
    """What one fighter's rules ask for rolls. `sender` is whoever sent the event, and so throws its damage."""

    def __init__(self, dice: CommandDice, who: str, sender: str | None = None) -> None:
        self.dice, self.who, self.sender = dice, who, sender

    def _thrower(self, purpose: str) -> str:
        return self.sender if self.sender and self.dice.purposes[purpose].attackers else self.who

    def has(self, key: str) -> bool:
        purpose = key.rpartition(".")[2]
        return self.dice.key_for(self._thrower(purpose), purpose) in self.dice.given

    def asks(self, purpose: str) -> bool:
        asking = self.dice.asking
        asked = asking.get(self._thrower(purpose), False) if isinstance(asking, dict) else asking
        return asked if isinstance(asked, bool) else purpose in asked

    def claim(self, roll: Roll) -> str:
        """Gives the roll its key, and returns who throws it."""
        table, purpose = self.dice, roll.purpose
        who = roll.who = roll.who or (self._thrower(purpose) if self.sender else self.who)
        name = f"{purpose}.{roll.key.rpartition('.')[2]}" if table.purposes[purpose].numbered else purpose
        roll.key = key = table.key_for(who, name)
        table.met.add(key)
        return who

    def answer(self, roll: Roll, dice: Dice | None, choices: Sequence[str], sort: Sort | None, by_faces: bool) -> None:
        table, who = self.dice, self.claim(roll)
        table.ask = table.asking.get(who, False) if isinstance(table.asking, dict) else table.asking
        try:
            table.answer(roll, dice, choices, sort, by_faces)
        except NeedsAnswer as pause:
            pause.ask.who = who
            raise


def check_ask(game: Game, dicing: Dicing) -> None:
    asking = dicing.ask
    if isinstance(asking, bool):
        return
    lists = {f"ask.{who}": each for who, each in asking.items()} if isinstance(asking, dict) else {"ask": asking}
    for field, purposes in lists.items():
        for index, purpose in enumerate(purposes if isinstance(purposes, list) else ()):
            if purpose not in game.purposes:
                raise unknown(f"{field}[{index}]", "roll purpose", purpose, game.purposes)
