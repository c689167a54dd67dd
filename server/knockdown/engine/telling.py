"""What happened to a combatant, in a sentence."""

from collections.abc import Container, Iterator, Sequence
from functools import lru_cache
from itertools import filterfalse, groupby
from typing import Any

from msgspec import Struct

from knockdown.engine.bout import Bout, Condition
from knockdown.engine.names import listed
from knockdown.engine.wire import Roll

MOST_FACTS = 12  # the steps have the rest
MOST_IN_A_SENTENCE = 5
_OWNED = "'s "


class _Change(Struct, frozen=True, gc=False):
    """Conditions that came and went, in words."""

    seen: tuple[str, ...] = ()  # by an onlooker
    lost: tuple[tuple[str, str], ...] = ()  # each phrase, with the words by which a fact may have told it already
    gained: tuple[str, ...] = ()


def tell(bout: Bout[Any], name: str, before: Sequence[str], rolls: Sequence[Roll]) -> tuple[str, str]:
    """The line for the GM, and the summary: what an onlooker would see, with no numbers. Either is empty if nothing.

    `before` are the conditions that the combatant came with.
    """
    after, change = bout.state.conditions, None
    if (after or before) and after != (before := tuple(before)):
        change = _change(type(bout), before, after, bout.outcome(), bout.already_told)
    elif not (bout.facts or bout.news or rolls or bout.wounds or bout.injury):
        return "", ""
    facts = _facts(bout, change, rolls)
    if not facts and len(after) < len(before) and not change:
        facts = [bout.looks() or f"is {bout.outcome()}"]
    news = _news(bout, change, bool(rolls))
    looks = bout.looks() if facts or news else None
    return _sentences(name, facts or news), _sentences(name, [looks] if looks else news)


@lru_cache(maxsize=1024)
def _change(
    game: type[Bout[Any]], before: tuple[str, ...], after: tuple[str, ...], outcome: str, told: tuple[str, ...]
) -> _Change | None:
    gained: list[Condition] = []
    lost: list[Condition] = []
    # In the ruleset's order: stunned, and then prone. What ends with a death or a knockout is no recovery.
    for key, condition in game.CONDITIONS.items():
        if key in told or (key in before) == (key in after):
            continue
        if key in after:
            gained.append(condition)
        elif outcome != "dead" and not (outcome == "unconscious" and condition.ends_with_knockout):
            lost.append(condition)
    if not (gained or lost):
        return None
    return _Change(
        tuple(filter(None, [*(each.lost for each in lost), *(each.gained for each in gained)])),
        tuple((_losing(each), f"(was {_state(each)}") for each in lost),
        tuple(map(_gaining, gained)),
    )


def _news(bout: Bout[Any], change: _Change | None, rolled: bool) -> list[str]:
    phrases = [*filter(None, bout.news)] if bout.news else []
    if change:
        phrases += change.seen
    if bout.wounds or bout.injury:
        painless = _among(phrases, bout.PAINLESS) if phrases and bout.PAINLESS else ()
        if len(phrases) == bout.lead_ups + len(painless):
            phrases.insert(painless[0] if painless else len(phrases), "is hurt" if bout.injury else "is not hurt")
    if phrases:
        return phrases if len(phrases) == 1 else list(dict.fromkeys(phrases))
    if rolled:
        return ["holds on" if bout.outcome() == "up" else f"is still {bout.outcome()}"]
    # What follows ", so" is the GM's: "does nothing, so needs no roll" would tell players how badly hurt they are.
    seen = (fact.partition(", so ")[0] for fact in bout.facts if not any(map(str.isdigit, fact)))
    return list(dict.fromkeys(seen))[:MOST_FACTS]


def _among(phrases: list[str], some: Container[str]) -> Sequence[int]:
    return [at for at, phrase in enumerate(phrases) if phrase in some]


def _facts(bout: Bout[Any], change: _Change | None, rolls: Sequence[Roll]) -> list[str]:
    """What the rules told, and then each change of condition that they did not."""
    facts = bout.facts or bout.news or ([] if change else _outcomes(rolls))
    if len(facts) > 1 and _may_repeat(facts):
        facts = list(_gathered(facts))
    if len(facts) > MOST_FACTS:
        half = MOST_FACTS // 2
        facts = [*facts[:half], f"goes through {len(facts) - MOST_FACTS + 1} more changes", *facts[1 - half :]]
    return _with_untold(facts, change) if change else facts


def _may_repeat(facts: list[str]) -> bool:
    heads = set()
    for fact in facts:
        heads.add(fact.partition(" (")[0])
    return len(heads) < len(facts)


def _with_untold(facts: list[str], change: _Change) -> list[str]:
    untold = change.gained
    if change.lost:
        untold = (*(phrase for phrase, hint in change.lost if not any(hint in fact for fact in facts)), *untold)
    for fact in facts:
        if fact.startswith(untold):
            untold = tuple(filterfalse(fact.startswith, untold))
    # With no blow or roll to lead up to it, a change of condition is the main news.
    return [*untold, *facts] if all(map(_is_owned, facts)) else [*facts, *untold]


def _outcomes(rolls: Sequence[Roll]) -> list[str]:
    """For rolls of which the rules said nothing."""
    return [
        f"{'makes' if roll.success else 'fails'} the roll ({roll.label}: {roll.total} against {roll.target})"
        for roll in rolls
        if roll.success is not None
    ]


def _gathered(facts: Sequence[str]) -> Iterator[str]:
    """A fact that repeats is told once: `stays alive 4 times (last: 9 against 4)`."""
    for head, same in groupby(facts, lambda fact: fact.partition(" (")[0]):
        run = list(same)
        details = [fact[len(head) + 2 : -1] for fact in run if fact.endswith(")")]
        if len(run) == 1 or len(details) < len(run):
            yield from dict.fromkeys(run)
        elif len(run) == 2:
            yield f"{head} twice ({', then '.join(details)})"
        else:
            yield f"{head} {len(run)} times (last: {details[-1]})"


def _gaining(condition: Condition) -> str:
    label = condition.label.lower()
    return condition.gained or (label if label.startswith("seems ") else f"is {label}")


def _state(condition: Condition) -> str:
    """What goes after `was`."""
    phrase = _gaining(condition)
    return phrase.removeprefix("is ") if phrase.startswith("is ") else condition.label.lower()


def _losing(condition: Condition) -> str:
    phrase = _gaining(condition)
    if condition.lost:
        return condition.lost
    return f"no longer {phrase}" if phrase.startswith(("has ", "seems ")) else f"is no longer {_state(condition)}"


def _is_owned(phrase: str) -> bool:
    """`'s shock ends` has another subject, so it needs a sentence of its own."""
    return phrase.startswith(_OWNED)


def _sentences(name: str, phrases: list[str]) -> str:
    if not phrases:
        return ""
    sentence = phrases[0] if len(phrases) == 1 else listed(phrases)
    if len(phrases) <= MOST_IN_A_SENTENCE and _OWNED not in sentence:
        return f"{name} {sentence}."
    return _several_sentences(name, phrases)


def _several_sentences(name: str, phrases: list[str]) -> str:
    sentences = []
    for owned, same in groupby(phrases, _is_owned):
        run = list(same)
        if owned:
            sentences += [f"{name}{phrase}." for phrase in run]
        else:
            size = MOST_IN_A_SENTENCE - 1 if len(run) % MOST_IN_A_SENTENCE == 1 else MOST_IN_A_SENTENCE
            sentences += [f"{name} {listed(run[start : start + size])}." for start in range(0, len(run), size)]
    return " ".join(sentences)


def against(roll: Roll) -> str:
    """`(9 against 13)`, to follow a fact."""
    return f"({roll.total} against {roll.target})"
