"""The caller's faults. Anything else that is raised is ours."""

import re
from collections.abc import Collection, Iterable
from math import inf
from typing import Self

from rapidfuzz.distance import OSA

# JSON-RPC's own codes, and then ours.
PARSE_ERROR, INVALID_REQUEST, METHOD_NOT_FOUND, INVALID_PARAMS, INTERNAL_ERROR = -32700, -32600, -32601, -32602, -32603
WRONG_PROTOCOL = -32001
UNAUTHORIZED = -32002
OVER_LIMIT = -32003
NEWER_MEMORY = -32004
BUSY = -32005
BAD_FILE = -32006
ILLEGAL = -32007
STALE = -32008
NOT_STORED = -32009
_WORDS = {
    PARSE_ERROR: "not_json",
    INVALID_REQUEST: "not_a_call",
    METHOD_NOT_FOUND: "unknown_method",
    INTERNAL_ERROR: "internal_error",
    WRONG_PROTOCOL: "wrong_protocol",
    UNAUTHORIZED: "unauthorized",
    OVER_LIMIT: "over_limit",
    NEWER_MEMORY: "newer_memory",
    BUSY: "busy",
    BAD_FILE: "bad_file",
    ILLEGAL: "illegal",
    STALE: "stale",
    NOT_STORED: "not_stored",
}
FEW = 12  # choices that an error may list
_WORD = re.compile(r"[^\W_]+|[+-](?=[+-]*$)")  # trailing signs count: `pi+` is not `pi-`
# Where a longer list is found, by a program and by a player.
_LISTED_IN = {
    **dict.fromkeys(
        ("location", "damage type", "condition", "trait", "role", "roll purpose", "roll that takes modifiers"),
        ("the game's `describe` and in its manual", "the game's manual"),
    ),
    **dict.fromkeys(("fighter", "name"), ("the order of turns", "the order of turns")),
    **dict.fromkeys(("weapon", "mode"), ("the combatant's `weapons`", "the fighter's weapons")),
    "injury": ("the last result's `notes`", "the notes on their injuries"),
    "roll": ("the fight's log", "the fight's log"),
}


class KnockdownError(Exception):
    """A request was refused. `code` is its JSON-RPC error code, and `data["field"]` the input at fault.

    `data["code"]` is a stable word for the kind of fault, and `data["plain"]` the message in a player's words.
    """

    is_worded = False  # `data["plain"]` has its labels already

    def __init__(self, code: int, message: str, data: dict[str, object] | None = None) -> None:
        super().__init__(message)
        self.code = code
        self.message = message
        self.data = {"code": _WORDS.get(code, "invalid"), "plain": message.replace("`", ""), **(data or {})}

    def __reduce__(self) -> tuple[type[Self], tuple[int, str, dict[str, object]]]:
        return type(self), (self.code, self.message, self.data)  # so that it can leave a process pool


def invalid(field: str, problem: str, code: int = INVALID_PARAMS, word: str = "", **data: object) -> KnockdownError:
    """`word` becomes `data["code"]`. `wording.reword` later puts the field's label before `data["plain"]`."""
    word = word or ("missing" if problem.startswith("missing.") else _WORDS.get(code, "invalid"))
    return KnockdownError(code, f"{field}: {problem}", {"field": field, "code": word, "plain": problem, **data})


def illegal(why: str) -> KnockdownError:
    """A move that is well formed, but against the rules. `why` is in a player's words."""
    return KnockdownError(ILLEGAL, why)


def quoted(text: object) -> str:
    """A user's text inside a message: on one line, and short."""
    shown = repr(text)
    return shown if len(shown) <= 62 else f"{shown[:60]}..."


def near_miss(text: object, valid: Iterable[str]) -> str | None:
    """The name that `text` misspells, cuts short or adds a word to. None if there is no such name."""
    typed = _WORD.findall(str(text)[:100].casefold())
    gaps = {name: _gap(typed, _WORD.findall(name[:100].casefold())) for name in valid}
    return min((name for name, gap in gaps.items() if gap < inf), key=gaps.__getitem__, default=None)


def _gap(typed: list[str], name: list[str]) -> float:
    """How many slips of a finger lie between two lists of words; infinite if too many to be slips."""
    whole, meant = "".join(typed), "".join(name)
    if not whole or not meant:
        return inf
    slips = OSA.distance(whole, meant)
    # A shared word is no evidence about the others: `left knee` is no nearer `left leg` than `knee` is to `leg`.
    odd = "".join(word for word in typed if word not in name)
    missing = "".join(word for word in name if word not in typed)
    one_slip = slips <= (max(len(whole), len(meant)) >= 3)
    few_slips = OSA.distance(odd, missing) <= min(3, max(len(odd), len(missing)) // 3)
    cut_short = len(odd) >= 3 and missing.startswith(odd)
    if not (one_slip or few_slips or cut_short or not odd or not missing):
        return inf
    return slips - 0.5 * (sorted(whole) == sorted(meant))  # swapped letters win a tie


def advice(guess: str | None, valid: Collection[str], listed_in: str = "the manual") -> str:
    """What follows a refusal: the guess, or else the choices, or where to find them."""
    if guess:
        return f"The nearest is {quoted(guess)}."
    if len(valid) > FEW:
        return f"The choices are listed in {listed_in}."
    return f"Choose from: {', '.join(map(quoted, valid))}." if valid else "There is none to choose from."


def unknown(field: str, what: str, text: object, valid: Iterable[str]) -> KnockdownError:
    names = dict.fromkeys(valid)
    guess = near_miss(text, names)
    for_programs, for_players = _LISTED_IN.get(what, ("the schema from `rpc.discover`", "the manual"))
    problem = f"unknown {what} {quoted(text)}."
    plain = f"{problem} {advice(guess, names, for_players).replace('_', ' ')}"
    return invalid(
        field, f"{problem} {advice(guess, names, for_programs)}", word="unknown_value", nearest=guess, plain=plain
    )
