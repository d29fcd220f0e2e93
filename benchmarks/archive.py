"""The archive search's effort, what each of its parts is worth, and the baselines."""

import time
from collections.abc import Iterator
from statistics import mean
from unittest.mock import patch

from antlab import Evolution, Result, Settings, generate_trail
from antlab.experiments.effort import describe_effort, effort
from antlab.problems.ant.archive import Tactics
from antlab.problems.ant.archive_search import ArchiveSearch
from antlab.threads import cores, in_order
from benchmarks.table import Row

FIRST_SEED = 1_000_000  # tuning used seeds and trails below 100,000
ARCHIVE = Settings(algorithm="archive", evaluations=20_000)
WITHOUT = {
    "simplest first": {"patience": 0},
    "must travel": {"must_travel": False},
    "must heed food": {"must_heed_food": False},
    "must not undo": {"must_not_undo": False},
    "smallest tree kept": {"keeps_smallest": False},
    "every score kept": {"keeps_every_score": False},
    "wrapping": {"wraps": False},
}


def runs(settings: Settings, count: int, generated: bool = False) -> list[tuple[Result, int]]:
    """Each run's result, and the candidates that it made."""

    def run(seed: int) -> tuple[Result, int]:
        trail = generate_trail(seed) if generated else settings.trail
        evolution = Evolution(settings.replace(seed=seed, trail=trail))
        return evolution.run(), getattr(evolution._search, "candidates", 0)

    return list(in_order(run, range(FIRST_SEED, FIRST_SEED + count), cores()))


def outcome(results: list[tuple[Result, int]]) -> str:
    costs = [result.cost for result, _ in results if result.solved]
    text = f"{len(costs):,} of {len(results):,} solved"
    if not costs:
        return f"{text}; {mean(result.remaining for result, _ in results):.1f} left on average"
    estimate = effort(costs, len(results), results[0][0].settings.budget)
    spent = sum(result.individuals for result, _ in results) / len(costs)
    return f"{text}; effort {describe_effort(estimate)}; {spent:,.0f} a solution"


def rows() -> Iterator[Row]:
    runs(ARCHIVE, 1)
    began = time.process_time()
    results = runs(ARCHIVE, 2_000)
    seconds, solved = time.process_time() - began, sum(result.solved for result, _ in results)
    candidates = sum(count for _, count in results)
    yield Row("archive, Santa Fe, budget 20,000", outcome(results), "effort 10,000")
    yield Row("candidates a solution", f"{candidates / solved:,.0f}")
    yield Row("CPU time a solution", f"{1000 * seconds / solved:.0f} ms")
    for part, change in WITHOUT.items():
        with patch.object(ArchiveSearch, "tactics", Tactics(**change)):
            yield Row(
                f"without {part}, budget 10,000",
                outcome(runs(ARCHIVE.replace(evaluations=10_000), 300)),
            )
    random = Settings(algorithm="random", evaluations=200_000)
    yield Row("random, Santa Fe, budget 200,000", outcome(runs(random, 300)))
    yield Row("gp, Santa Fe", outcome(runs(Settings(), 1_000)))
    short = {"archive": ARCHIVE.replace(evaluations=3_000), "gp": Settings(generations=20)}
    for name, settings in short.items():
        aim = "1.5 times the gp" * (name == "archive")
        yield Row(
            f"{name}, generated trails, budget 3,000", outcome(runs(settings, 500, True)), aim
        )
    for trail in ("los-altos", "john-muir"):
        for name, settings in {"archive": ARCHIVE, "gp": Settings(generations=134)}.items():
            what = f"{name}, {trail}, budget {settings.budget:,}"
            yield Row(what, outcome(runs(settings.replace(trail=trail), 50)))
