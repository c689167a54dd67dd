"""knockdown serve"""

import errno
import os
import ssl
from pathlib import Path
from urllib.parse import quote

import click

from knockdown.cli.tables import data_option
from knockdown.engine.limits import MAX_NAME
from knockdown.rpc.methods import VERSION
from knockdown.service import lan
from knockdown.service.access import Access, is_loopback

_PEM = click.Path(exists=True, dir_okay=False)


@click.command()
@click.option("--host", help="The address to listen on. Any but loopback needs a token.  [default: 127.0.0.1]")
@click.option("--port", type=click.IntRange(0, 65535), default=3420, show_default=True, help="0 takes any free port.")
@click.option(
    "--lan", "on_lan", is_flag=True, help="Serve phones and other computers on this network, with a kept token."
)
@click.option("--token", envvar="KNOCKDOWN_TOKEN", show_envvar=True, help="A secret that every client must give.")
@click.option(
    "--allow-origin", "origins", multiple=True, metavar="URL", help="Admit only these web origins. Repeatable."
)
@data_option
@click.option("--no-tables", is_flag=True, help="Keep no shared tables, as a replica should.")
@click.option("--cert", type=_PEM, help="A PEM certificate chain, to serve https and wss.")
@click.option("--key", type=_PEM, help="Its private key, unless it is in the same file.")
@click.option(
    "--log-level", type=click.Choice(["debug", "info", "warning", "error"]), default="info", show_default=True
)
def serve(
    host: str | None, port: int, on_lan: bool, token: str | None, origins: tuple[str, ...], cert: str | None,
    key: str | None, log_level: str, data: Path, no_tables: bool,
) -> None:  # fmt: skip
    """Run the service for Foundry, the table page and bots."""
    from knockdown.service import logs, output, server  # aiohttp is slow to load, and other commands do without it

    address = host or ("0.0.0.0" if on_lan else "127.0.0.1")
    token = (token or "").strip()  # `set KNOCKDOWN_TOKEN=x && ...` on Windows leaves a space
    if len(token) > MAX_NAME:
        raise click.ClickException(f"a token has at most {MAX_NAME} characters.")
    kept = lan.kept_token() if on_lan and not token else None
    access = Access(token or kept, origins, address)
    if not access.token and not is_loopback(address):
        raise click.ClickException(f"listening on {address} needs a token. Use --lan, --token or KNOCKDOWN_TOKEN.")
    for origin in origins:
        if "://" not in origin or "/" in origin.partition("://")[2].rstrip("/"):
            raise click.ClickException(
                f"--allow-origin takes a scheme and host, like https://example.com, not {origin!r}."
            )
    tls = _tls(cert, key)
    try:
        with output.unblocked():
            logs.configure(log_level)
            server.serve(
                address,
                port,
                access,
                tls,
                lambda real: _announce(address, real, bool(tls), on_lan, kept),
                None if no_tables else data,
            )
    except OSError as error:
        if error.errno in (errno.EADDRINUSE, 10048):
            problem = f"port {port} is in use. Is Knockdown running already? If not, choose another with --port."
        else:
            reason = os.strerror(error.errno) if error.errno and error.errno > 0 else error.strerror or error
            problem = f"cannot listen on {address} port {port}: {reason}."
        raise click.ClickException(problem) from None


def _tls(cert: str | None, key: str | None) -> ssl.SSLContext | None:
    if not cert:
        if key:
            raise click.ClickException("--key needs --cert.")
        return None
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    try:
        context.load_cert_chain(cert, key)
    except ssl.SSLError:
        raise click.ClickException("--cert and --key must be a PEM certificate and its own private key.") from None
    return context


def _announce(host: str, port: int, secure: bool, on_lan: bool, kept_token: str | None) -> None:
    def url(scheme: str, address: str) -> str:
        return f"{scheme}{'s' * secure}://{f'[{address}]' if ':' in address else address}:{port}"

    everywhere = host in ("0.0.0.0", "::")
    here = "127.0.0.1" if everywhere else host
    lines = [
        f"Knockdown {VERSION} is listening on {url('http', host)}",
        f"  At the table  open {url('http', here)}/",
        f"  In Foundry    run `knockdown install-module` once and switch the module on. Address: {url('ws', here)}/ws",
        f"  For programs  POST JSON-RPC to {url('http', here)}/rpc",
    ]
    reachable = (lan.addresses() if everywhere else [host]) if on_lan else []
    secret = f"#token={quote(kept_token)}" if kept_token else ""  # a fragment never travels, so no proxy logs it
    if kept_token:
        lines.append(f"  Token         {kept_token}  (for Foundry's settings; kept in {lan.token_file()})")
    lines += [f"  On a phone    {url('http', address)}/{secret}" for address in reachable]
    if reachable and not kept_token:
        lines.append("  The link leaves out your own token, so the page will ask for it.")
    if on_lan and not reachable:
        lines.append("  This machine has no network address, so no phone can reach it.")
    click.echo("\n".join(lines))
    if reachable:
        import segno

        segno.make_qr(f"{url('http', reachable[0])}/{secret}").terminal(compact=True)
    click.echo("Leave this window open while you play. Ctrl-C stops it.")
