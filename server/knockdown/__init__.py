"""Knockdown tells a table what a wound does. The names here are its whole Python interface."""

from knockdown.api import call, odds, play, resolve
from knockdown.client import Client
from knockdown.engine.errors import KnockdownError
from knockdown.engine.wire import Done, Odds, Waiting
from knockdown.fight.wire import Played
from knockdown.saved_fight import SavedFight
from knockdown.shared_table import SharedTable
from knockdown.sheets import read_character

__all__ = [
    "Client",
    "Done",
    "KnockdownError",
    "Odds",
    "Played",
    "SavedFight",
    "SharedTable",
    "Waiting",
    "call",
    "odds",
    "play",
    "read_character",
    "resolve",
]
