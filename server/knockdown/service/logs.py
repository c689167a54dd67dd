"""One line for each connection and refusal, on standard error. Params, and so tokens, are never logged."""

import logging
import sys

import structlog


class _HttpFaults(logging.Handler):
    """aiohttp's own reports quote the offending header, which may be the token. Keep only the kind of fault."""

    def emit(self, record: logging.LogRecord) -> None:
        fault = type(record.exc_info[1]).__name__ if record.exc_info else None
        structlog.get_logger().warning("bad http request", fault=fault)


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
