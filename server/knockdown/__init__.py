"""Knockdown tells a table what a wound does. The names here are its whole Python interface."""

from knockdown.api import call, odds, resolve
from knockdown.client import Client
from knockdown.engine.errors import KnockdownError
from knockdown.engine.wire import Done, Odds, Waiting
from knockdown.sheets import read_character

__all__ = ["Client", "Done", "KnockdownError", "Odds", "Waiting", "call", "odds", "read_character", "resolve"]
