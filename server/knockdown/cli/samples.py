"""The characters that come with Knockdown. `sample:orc` stands where a character file would."""

from io import BytesIO
from typing import Any

import click

from knockdown.cli.files import character_in
from knockdown.engine.names import listed
from knockdown.sheets.samples import sample_file, sample_names

PREFIX = "sample:"


def samples() -> list[str]:
    return [PREFIX + name for name in sample_names()]


def is_sample(name: str) -> bool:
    return name.lower().startswith(PREFIX)


def character_called(name: str, ruleset: str = "gurps", or_else: str = "") -> dict[str, Any]:
    """From a sample, a file, or `-` for standard input."""
    if not is_sample(name):
        with click.open_file(name, "rb") as file:
            return character_in(file, ruleset, or_else)  # type: ignore[arg-type]
    if name.lower() not in samples():
        raise click.ClickException(f"There is no {name!r}. The samples are {listed(samples())}.")
    return character_in(BytesIO(sample_file(name.lower().removeprefix(PREFIX))), ruleset)
