import pytest

from antlab.experiments import odds


@pytest.fixture
def few_odds(monkeypatch):
    """Left alone, the odds and the race keep every core busy for minutes."""
    for name, runs in (("MOST_RUNS", 30), ("MOST_RUNS_OF_OTHERS", 1), ("_HEAD_START", 1)):
        monkeypatch.setattr(odds, name, runs)
