"""One method of the protocol."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import msgspec

from knockdown.engine.ruleset import Job, SteppedJob


@dataclass(frozen=True)
class Method:
    summary: str
    params: type[Any]
    result: Any
    run: Callable[[Any], SteppedJob[Any]]
    example: dict[str, Any]
    heavy: bool = False  # it may take seconds, so a service queues it
    blocking: bool = False  # it cannot pause, so a service gives it a thread

    @cached_property
    def decoder(self) -> msgspec.json.Decoder[Any]:
        return msgspec.json.Decoder(self.params)


def at_once(function: Callable[[Any], Any]) -> Callable[[Any], Job[Any]]:
    def job(params: Any) -> Job[Any]:
        yield from ()
        return function(params)

    return job
