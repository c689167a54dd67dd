"""What one client may take of the service. The limits on a message are in `rpc.limits`."""

from math import ceil

from knockdown.rpc.limits import MAX_BATCH as MAX_BATCH
from knockdown.rpc.limits import MAX_BATCH_REPLY_BYTES as MAX_BATCH_REPLY_BYTES
from knockdown.rpc.limits import MAX_FILE_BYTES as MAX_FILE_BYTES
from knockdown.rpc.limits import MAX_MESSAGE_BYTES as MAX_MESSAGE_BYTES
from knockdown.rpc.limits import MAX_NESTING as MAX_NESTING

MAX_FRAME_BYTES = 4 * MAX_MESSAGE_BYTES  # up to here the refusal is a reply; past it, the socket is closed
MAX_CONNECTIONS = 2_000
MAX_WAITING_JOBS = 32  # odds, or files, queued behind the one being worked on
MAX_LOGGED_REFUSALS = 20  # for each connection, so that a flood cannot fill the log
MAX_UNREAD_LOG_BYTES = 1024 * 1024
MAX_READ_AHEAD = 1_000  # messages taken in during a long call, in case a closing frame is behind them

TOKEN_DEADLINE_SECONDS = 10.0
BODY_DEADLINE_SECONDS = 30.0
HEARTBEAT_SECONDS = 30.0  # of silence before a ping; aiohttp then waits half as long for the answer
SEND_DEADLINE_SECONDS = 30.0  # for a client that has stopped reading
IDLE_HTTP_SECONDS = 75.0
CLOSE_SECONDS = 2.0  # for the other side's closing frame
SHUTDOWN_SECONDS = 10.0
LAST_LOG_SECONDS = 1.0  # for the last lines to be written, on stopping
LONG_CALL_SECONDS = 0.05  # after this, the socket is watched in case its client leaves
GARBAGE_SECONDS = 1.0  # between looks at how memory has grown
YOUNG_SWEEPS = 20  # in that time, of the newest objects only, so that each is a short stop


def most_silent_seconds() -> int:
    """The wait before a ping and the wait for its answer. aiohttp rounds the end of each up to a whole second."""
    return ceil(HEARTBEAT_SECONDS * 1.5) + 2
