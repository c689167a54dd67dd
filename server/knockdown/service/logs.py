"""One line for each connection and refusal, on standard error. Params, and so tokens, are never logged."""

import logging
import sys
import traceback

import structlog
from aiohttp.http import HttpProcessingError


class _HttpFaults(logging.Handler):
    """aiohttp's own reports quote the offending header, which may be the token. Keep the kind of fault, and where."""

    def emit(self, record: logging.LogRecord) -> None:
        _, error, trace = record.exc_info or (None, None, None)
        if error is None or isinstance(error, HttpProcessingError | ConnectionError):
            structlog.get_logger().warning("bad http request", fault=type(error).__name__)
        else:
            structlog.get_logger().error("internal error", fault=type(error).__name__, at=traceback.format_tb(trace))


def configure(level: str) -> None:
    structlog.configure(
        processors=[
            structlog.processors.add_log_level,
            structlog.processors.TimeStamper(fmt="%Y-%m-%d %H:%M:%S", utc=False),
            structlog.processors.format_exc_info,
            # Values are written as Python literals, so a client's text cannot break a line or move the cursor.
            structlog.processors.KeyValueRenderer(key_order=["timestamp", "level", "event"]),
        ],
        wrapper_class=structlog.make_filtering_bound_logger(level),
        logger_factory=structlog.WriteLoggerFactory(sys.stderr),
    )
    http = logging.getLogger("aiohttp")
    http.handlers, http.propagate = [_HttpFaults(logging.WARNING)], False
