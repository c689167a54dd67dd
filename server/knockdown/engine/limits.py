"""What one request may hold. Each is far above real play; they keep one client from taking the service's time."""

from typing import Annotated

from msgspec import Meta

MAX_EVENTS = 1_000
MAX_TRAITS = 500
MAX_DICE = 100
MAX_NUMBER = 1_000_000
MAX_SECONDS = 366 * 24 * 3600
MAX_NAME = 500
MAX_NOTES = 20_000
MAX_LIST = 100  # any other list or table in a request
MAX_MODIFIERS = 10  # for one purpose; each is repeated in every such roll
MAX_REASON = 100
MAX_ROLLS = 5_000
MAX_ODDS_WORK = 100_000  # steps, as `budget` counts them: under a second, so that a refusal is too
MAX_ADVICE_WORK = 250_000  # for all its attacks together; it leaves the rest out, and refuses nothing
MAX_SAMPLE_RUNS = 10_000
MAX_SAMPLE_WORK = 100_000  # events and rolls
MAX_FIGHTERS = 250
MAX_COMMANDS = 1_000
MAX_COMMAND_EVENTS = 5_000  # counted once for each fighter that they reach
MAX_FIGHT_WORK = 50_000  # events and rolls in one request
MAX_RELAYS = 20  # an event that is answered by another, and so on
MAX_LOG = 50_000
MAX_RUNS = 10_000  # of a simulation, in one request
MAX_ROUNDS = 1_000  # of one run
MAX_SIMULATED_TURNS = 2_000_000  # past this, a request starts no further run

Name = Annotated[str, Meta(max_length=MAX_NAME)]
Count = Annotated[int, Meta(ge=0, le=MAX_NUMBER)]
Score = Annotated[int, Meta(ge=0, le=1_000)]
Tally = Annotated[int, Meta(ge=0, le=10**9)]  # a counter in `memory`
Seconds = Annotated[int, Meta(ge=0, le=MAX_SECONDS)]
SHORT_LIST = Meta(max_length=MAX_LIST)
