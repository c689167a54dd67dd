"""A new table, from nothing or from a saved fight."""

from knockdown.engine.errors import invalid
from knockdown.fight.log import Log
from knockdown.rpc.tables import TableOpen
from knockdown.sheets.text import as_text, parse_json
from knockdown.tables.moves import check_size, names_in
from knockdown.tables.table import GM, Change, Head, News, Seat, Table


def _log_of(params: TableOpen, file: bytes | None) -> Log:
    if params.log is not None and file is not None:
        raise invalid("upload", "give `log` or `upload`, not both.")
    if params.log is None and file is None:
        if params.ruleset is None:
            raise invalid("ruleset", "missing. Give `ruleset` for a new fight, or a saved one as `log` or `upload`.")
        return Log.new(params.ruleset, params.options)
    log = Log.open(params.log if file is None else parse_json(as_text(file)))
    if params.ruleset not in (None, log.saved.game):
        raise invalid("ruleset", f"this is a {log.game.description.label} fight.")
    if params.options is not None:
        log.saved.options = params.options
        return Log(log.saved)
    return log


def opened(table_id: str, gms_digest: str, params: TableOpen, file: bytes | None) -> Change:
    log = _log_of(params, file)
    check_size(log)
    head = Head(
        ruleset=log.saved.game,
        options=log.saved.options,
        revision=log.fight.revision,
        seats=(Seat(GM, gms_digest),),
        news=News(log.view().line),
        names=names_in(log),
    )
    return Change(Table.of(table_id, head, log), 0, log.saved.entries, log.saved)
