"""Pictures of the replay and the editors. `pytest --snapshot-update` accepts new ones."""

import pytest

from antlab import Settings, parse
from antlab.problems.ant.trail import load_trail
from antlab.tui.editors.settings import SettingsScreen
from antlab.tui.editors.trail import TrailEditorScreen
from antlab.tui.replay import ReplayScreen
from tests.tui.stage import Stage

ANT = (
    "(if-food-ahead move (progn3 left (neut-progn 1 (if-food-ahead move right) (progn2 left move))"
    " (progn3 right (if-food-ahead move (if-food-ahead right left)) move)))"
)
MIDWAY = [*">>>>>>>>", "down", "down", "b"]


@pytest.fixture(autouse=True)
def colour(monkeypatch):
    monkeypatch.delenv("NO_COLOR", raising=False)


def replay():
    return ReplayScreen(parse(ANT), load_trail("santa-fe").with_steps(300), playing=False)


@pytest.mark.parametrize(
    ("size", "theme"),
    [((80, 24), "textual-dark"), ((120, 40), "textual-light"), ((200, 60), "textual-dark")],
    ids=["small", "light", "large"],
)
def test_replay(snap_compare, size, theme):
    assert snap_compare(Stage(replay(), theme), press=MIDWAY, terminal_size=size)


def test_replay_without_colour(snap_compare, monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    assert snap_compare(Stage(replay()), press=MIDWAY)


@pytest.mark.parametrize("keys", [["?"], [*["down"] * 4, "enter"]], ids=["help", "edit"])
def test_replay_dialog(snap_compare, keys):
    assert snap_compare(Stage(replay()), press=keys)


def test_settings(snap_compare):
    assert snap_compare(Stage(SettingsScreen(Settings())), press=["down"])


def test_trail_editor(snap_compare):
    editor = TrailEditorScreen(load_trail("santa-fe"))
    assert snap_compare(Stage(editor), press=["down", "down", "D", "down"])
