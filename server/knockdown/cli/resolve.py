"""knockdown resolve, and asking for real dice."""

import re
from typing import Any, BinaryIO

import click

from knockdown.api import call
from knockdown.cli import show
from knockdown.cli.files import contents, json_option
from knockdown.engine.errors import KnockdownError
from knockdown.engine.names import fold
from knockdown.engine.wire import Answer
from knockdown.rules import RULESETS
from knockdown.sheets.own import rulesets_fitting
from knockdown.sheets.text import bad_file, decode, parse_json


def read_answer(text: str) -> Answer:
    """`12`, `4 5 3`, `4,5,3`, or a choice."""
    parts = re.split(r"[\s,+]+", text.strip())
    if not all(re.fullmatch(r"-?[0-9]{1,7}", part) for part in parts):
        return "_".join(text.lower().split())
    return int(parts[0]) if len(parts) == 1 else [int(part) for part in parts]


def _prompt(text: str) -> str:
    try:
        return str(click.prompt(show.printable(text), default="", show_default=False, err=True))
    except click.Abort:
        click.echo(err=True)  # no Enter was pressed, and the reason needs a line of its own
        raise


def run_asking(method: str, params: dict[str, Any]) -> dict[str, Any]:
    """Prompts go to standard error, so that --json stays clean."""
    result = call(method, params)
    while result.get("status") == "waiting":
        ask, given = result["ask"], result["given"]
        choices = "".join(f", or {choice.replace('_', ' ')}" for choice in ask["choices"])
        hint = f"total or faces{choices}; Enter rolls" if "dice" in ask else choices.removeprefix(", or ")
        typed = _prompt(f"{ask['text']} ({hint})")
        params = {**params, "seed": result["seed"]}
        try:
            # Rolled for you: the same request, not asking, throws this roll from its seed.
            answer = (
                read_answer(typed)
                if fold(typed)
                else call(method, {**params, "given": given, "ask": False})["given"][ask["key"]]
            )
            result = call(method, {**params, "given": {**given, ask["key"]: answer}})
        except KnockdownError as error:
            if error.data.get("key") != ask["key"]:
                raise
            show.say(str(error.data["plain"]), err=True)
    return result


@click.command()
@click.argument("file", type=click.File("rb"))
@click.option("--ruleset", type=click.Choice(list(RULESETS)), help="If it cannot be told from the file.")
@json_option
def resolve(file: BinaryIO, ruleset: str | None, json_out: bool) -> None:
    """Run a request FILE, for any ruleset.

    FILE (- for standard input) is a JSON-RPC call, or just the params of a resolve. If it asks for rolls, you are
    prompted; with --json the waiting result is printed instead.
    """
    request = parse_json(decode(contents(file)))
    if not isinstance(request, dict):
        raise bad_file("a request is one JSON object.")
    method, params = (
        (str(request["method"]), request.get("params") or {})
        if "method" in request
        else (f"{ruleset or _ruleset_of(request)}.resolve", request)
    )
    try:
        result = call(method, params) if json_out else run_asking(method, params)
    except KnockdownError as error:
        raise click.ClickException(error.message) from None  # whoever wrote the file needs the field's path
    (show.as_json if json_out else show.result)(result)


def _ruleset_of(params: dict[str, Any]) -> str:
    fitting = rulesets_fitting(params.get("combatant"))
    if len(fitting) != 1:
        raise bad_file("it has no `method`, and no `combatant` that shows its ruleset. Name one with --ruleset.")
    return fitting[0]
