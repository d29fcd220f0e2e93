"""Live odds: the estimates, and the screen that shows them."""

import threading

import numpy as np
import pytest

import antlab
from antlab import Settings, Trail
from antlab.experiments import odds as odds_module
from antlab.experiments.odds import Estimator, Odds, question
from tests.tui.lab_stage import LARGE, SMALL, opened, settled, until, until_shown
from tests.tui.stage import piloted

# Some of these runs are solved and some are not.
QUICK = Settings(
    trail=Trail(8, 8, ((1, 0), (2, 0), (2, 1), (2, 3), (3, 3)), steps=30),
    population=20,
    generations=6,
    seed=1,
)


@pytest.fixture(autouse=True)
def few_runs(monkeypatch):
    for name, runs in (("MOST_RUNS", 20), ("MOST_RUNS_OF_OTHERS", 1), ("_HEAD_START", 5)):
        monkeypatch.setattr(odds_module, name, runs)


def costs(settings, seeds):
    results = [antlab.run(settings, seed=seed) for seed in seeds]
    return tuple(result.cost for result in results if result.solved)


def test_odds_are_those_of_consecutive_seeds_however_often_they_are_stopped(monkeypatch):
    chief, other, estimator = question(QUICK), question(QUICK.replace(mutation=0)), Estimator(7)
    stopped = threading.Event()
    stopped.set()
    estimator.refine(chief, [other], stopped)
    assert estimator.odds(chief).runs == 0
    estimator.refine(chief, [chief, other], threading.Event())
    monkeypatch.setattr(odds_module, "MOST_RUNS", 40)
    monkeypatch.setattr(odds_module, "MOST_RUNS_OF_OTHERS", 30)
    estimator.refine(chief, [chief, other], threading.Event())
    for settings, runs in ((chief, 40), (other, 30)):
        odds = estimator.odds(settings)
        assert (odds.runs, odds.costs) == (runs, costs(settings, range(7, 7 + runs)))
        assert 0 < len(odds.costs) < runs


def test_42_of_50_in_the_last_generation_give_the_published_effort():
    odds = Odds(Settings(), 50, (49_950,) * 42)
    assert odds.effort == (149_850, 99_900, 199_800)
    shares, lows, highs = odds.curve(np.array([49_949.0, 49_950, 49_951]))
    assert shares[:2].tolist() == [0, 0.84]
    assert (lows[1], highs[1]) == pytest.approx((0.715, 0.917), abs=5e-4)
    assert np.isnan(shares[2])


async def finished(pilot, estimates):
    await until(lambda: len(pilot.app.screen.shown) == estimates)
    return await until_shown(pilot, "Finished")


@pytest.mark.parametrize("size", [SMALL, LARGE], ids=["small", "large"])
@piloted
async def test_a_moved_slider_starts_an_estimate_beside_the_last(size):
    async with opened(QUICK, size) as pilot:
        await pilot.press("o")
        await finished(pilot, 1)
        await pilot.press("C")
        lines = (await finished(pilot, 2)).splitlines()
        for letter, crossover in (("A", 0.6), ("B", 0.55)):
            share = len(costs(QUICK.replace(crossover=crossover), range(2, 22))) / 20
            line = next(line for line in lines if line.startswith(f" {letter} m"))
            assert f"{crossover:.0%}" in line
            assert f" 20  {share:.0%} (" in line


@piloted
async def test_choosing_a_cell_of_the_map_applies_it_to_the_run():
    async with opened(QUICK) as pilot:
        await pilot.press("o")
        await finished(pilot, 1)
        cells = pilot.app.screen.map.cells
        assert len(cells) == 72
        assert cells[0.2, 0.11].costs == costs(QUICK.replace(crossover=0.2, mutation=0.11), [2])
        await pilot.press("up", "right", "right", "enter")
        await settled(pilot)
        current = pilot.app.session.current
        assert (current.crossover, current.mutation) == (0.45, 0.07)
        await pilot.click("OddsMap", offset=(7, 7))
        await settled(pilot)
        current = pilot.app.session.current
        assert (current.crossover, current.mutation) == (1, 0)


@piloted
async def test_closing_the_screen_stops_the_runs_and_keeps_the_estimates(monkeypatch):
    monkeypatch.setattr(odds_module, "MOST_RUNS", 10**9)
    async with opened(QUICK) as pilot:
        await pilot.press("o")
        estimator = pilot.app.screen.estimator
        await until(lambda: estimator.odds(question(QUICK)).runs)
        await pilot.press("escape")
        await until(lambda: not estimator._lock.locked())
        runs = estimator.odds(question(QUICK)).runs
        await pilot.press("o")
        assert pilot.app.screen.estimator is estimator
        await until(lambda: estimator.odds(question(QUICK)).runs > runs)
