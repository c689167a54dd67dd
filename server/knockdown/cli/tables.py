"""knockdown tables"""

from datetime import datetime
from pathlib import Path
from typing import BinaryIO

import click
from msgspec import to_builtins

from knockdown.cli.files import json_option
from knockdown.cli.show import as_json, printable, say
from knockdown.engine.names import counted
from knockdown.rpc.tables import TableOpen
from knockdown.tables import keys, limits, opening
from knockdown.tables.store import Listed, Store, Write, default_file

data_option = click.option(
    "--data",
    type=click.Path(dir_okay=False, path_type=Path),
    default=default_file,
    envvar="KNOCKDOWN_DATA",
    show_envvar=True,
    help="The file for shared tables, made when the first is opened.  [default: in your data folder]",
)


@click.group()
def tables() -> None:
    """List, export, import and delete shared tables. The service may be running."""


@tables.command("list")
@data_option
@json_option
def list_tables(data: Path, json_out: bool) -> None:
    """Every table, the last played first."""
    with Store(data) as store:
        found = store.listing()
    if json_out:
        as_json(to_builtins(found))
    elif not found:
        say(f"There are no tables in {data}.")
    else:
        say(f"{'Table':12}  {'Game':9}  {'Last played':16}  {'Moves':>6}  {'Size':>10}  Fighters", bold=True)
        for each in found:
            played, size = datetime.fromtimestamp(each.changed), f"{-(-each.size // 1024):,} KiB"
            say(
                f"{each.table:12}  {each.ruleset:9}  {played:%Y-%m-%d %H:%M}  {each.entries:6,}  {size:>10}  "
                + ", ".join(each.fighters)
            )


@tables.command()
@click.argument("table")
@click.argument("file", type=click.Path(dir_okay=False, allow_dash=True, path_type=Path), default="-")
@data_option
def export(table: str, file: Path, data: Path) -> None:
    """Write a table's saved fight to a new FILE, or to standard output. It holds no keys."""
    with Store(data) as store:
        saved = store.export(_find(store, table).table)
    if str(file) == "-":
        click.echo(saved)
        return
    output = file.open("xb")
    try:
        with output:
            output.write(saved)
    except OSError:
        file.unlink()  # half a fight would pass for a backup
        raise


@tables.command("import")
@click.argument("file", type=click.File("rb"))
@data_option
@json_option
def import_table(file: BinaryIO, data: Path, json_out: bool) -> None:
    """Open a new table from a saved fight, and print the GM's key."""
    saved = file.read(limits.MAX_TABLE_BYTES + 1)
    if len(saved) > limits.MAX_TABLE_BYTES:
        raise click.ClickException(f"the file is over the limit of {limits.MAX_TABLE_BYTES // limits.MIB} MiB.")
    key = keys.new_key(table := keys.new_table_id())
    change = opening.opened(table, keys.digest_of(key), TableOpen(), saved)
    with Store(data) as store:
        store.write([Write(change, None)])
    if json_out:
        as_json({"table": table, "key": key})
    else:
        say(f"Opened table {table}. The GM's key, which is shown only now, is {key}")
        say(f"To run it in the page, add this to the page's address: #table={table}&key={key}")


@tables.command()
@click.argument("table")
@click.option("--yes", is_flag=True, help="Do not ask first.")
@data_option
def delete(table: str, yes: bool, data: Path) -> None:
    """Delete a table, its log and its keys for good."""
    with Store(data) as store:
        found = _find(store, table)
        what = f"table {found.table} ({', '.join((counted(found.entries, 'move'), *found.fighters))})"
        if not (yes or click.confirm(printable(f"Delete {what} for good?"), err=True)):
            raise click.ClickException("nothing was deleted.")
        store.delete(found.table)
    say(f"Deleted {what}.")


def _find(store: Store, table: str) -> Listed:
    for each in store.listing():
        if each.table == table.strip().lower():
            return each
    raise click.ClickException(f"there is no table {table!r} in {store.path}. See `knockdown tables list`.")
