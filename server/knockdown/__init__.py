"""Knockdown tells a table what a wound does. The names here are its whole Python interface."""

from knockdown.api import call, odds, resolve
from knockdown.engine.errors import KnockdownError
from knockdown.engine.wire import Done, Odds, Waiting

__all__ = ["Done", "KnockdownError", "Odds", "Waiting", "call", "odds", "resolve"]
