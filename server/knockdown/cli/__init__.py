"""The `knockdown` command."""

import sys
from contextlib import suppress

import click

from knockdown.cli import streams
from knockdown.cli.attack import attack
from knockdown.cli.fight import fight
from knockdown.cli.hit import hit, odds
from knockdown.cli.install import install_module
from knockdown.cli.resolve import resolve
from knockdown.cli.serve import serve
from knockdown.cli.sheet import import_file
from knockdown.cli.shortcut import shortcut
from knockdown.cli.show import printable
from knockdown.cli.simulate import simulate
from knockdown.cli.tables import tables
from knockdown.engine.errors import KnockdownError
from knockdown.rpc.methods import VERSION


@click.group(
    commands=[serve, tables, install_module, shortcut, fight, attack, hit, odds, simulate, resolve, import_file],
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(VERSION, prog_name="knockdown")
def knockdown() -> None:
    """Runs a fight, and tells a table what a wound does."""


def main() -> None:
    """Every failure is one line on standard error, and a non-zero exit."""
    streams.prepare()
    try:
        _run()
    except click.ClickException as error:
        _fail(error.format_message(), error.exit_code)
    except click.Abort as error:
        ended = isinstance(error.__context__, EOFError)
        _fail("stopped, as the input ended before an answer." if ended else "stopped before it was finished.", 130)
    except KnockdownError as error:
        _fail(str(error.data["plain"]), 1)
    except BrokenPipeError:
        sys.exit(1)  # the reader has all it wants
    except OSError as error:
        _fail(f"{error.filename}: {error.strerror}." if error.filename else f"{error.strerror or error}.", 1)
    finally:
        streams.settle()


def _run() -> None:
    try:
        knockdown(prog_name="knockdown", standalone_mode=False)
    except click.exceptions.NoArgsIsHelpError as error:
        click.echo(error.format_message())


def _fail(message: str, code: int) -> None:
    with suppress(OSError):  # standard error may be what failed
        click.echo(f"knockdown: {printable(' '.join(message.split()))}", err=True)
    sys.exit(code)
