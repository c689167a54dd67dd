"""knockdown fight: completion and history at the prompt."""

import os
from pathlib import Path

import pytest
from prompt_toolkit.application import create_app_session
from prompt_toolkit.document import Document
from prompt_toolkit.input import create_pipe_input
from prompt_toolkit.output import DummyOutput

from knockdown.cli.fight import terminal
from knockdown.cli.fight.desk import Desk
from knockdown.cli.fight.store import FightFile
from tests.cli.test_fight import FILE, ORC, saved, script


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def a_desk(console=None):
    script(ORC, "hit orc 7 injury")
    return Desk(FightFile(FILE), saved(), console, None)


@pytest.mark.parametrize(
    ("line", "whole"),
    [
        ("und", "undo"),
        ("add my f", f"add my foes{os.sep}"),
        ("add my foes/big o", "add my foes/big one.gcs"),
        ("show o", "show Orc"),
        ("correct orc acro", "correct orc acrobatics"),
        ("amend 2 kno", "amend 2 knockdown"),
        ("amend 2 hit orc 4 at sku", "amend 2 hit orc 4 at skull"),
    ],
)
def test_the_terminals_own_commands_are_completed(line, whole):
    Path("my foes").mkdir()
    Path("my foes/big one.gcs").touch()
    found = terminal.FightCompleter(a_desk()).get_completions(Document(line), None)
    assert [line[: len(line) + each.start_position] + each.text for each in found] == [whole]


def test_tab_and_the_up_arrow_at_the_prompt():
    with create_pipe_input() as keys, create_app_session(input=keys, output=DummyOutput()):
        console = terminal.Terminal()
        desk = a_desk(console)

        def typed(first, then=""):
            """As a person does, it waits for the line to change before it presses on."""

            def press_on(buffer):
                if pending and buffer.text != first.strip("\t") and len(buffer.text) >= len(first):
                    keys.send_text(pending.pop())

            pending = [then]
            console._commands.default_buffer.on_text_changed += press_on
            keys.send_text(first)
            return console.command(desk)

        keys.send_text("show\r")
        assert console.command(desk) == "show"
        assert typed("hit orc 5 at sku\t", "\r") == "hit orc 5 at skull"
        assert list(console._commands.history.get_strings()) == [ORC, "hit orc 7 injury", "show", "hit orc 5 at skull"]
        console._commands.app.after_render += lambda _: keys.send_text(arrows.pop()) if arrows else None
        arrows = ["\x1b[A\r"]
        assert console.command(desk) == "hit orc 5 at skull"
        keys.send_text("\x04")
        assert console.command(desk) is None
