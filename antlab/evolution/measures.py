"""What can be measured in a generation. None of it changes the run."""

import math
from collections.abc import Callable
from hashlib import blake2b
from typing import NamedTuple, SupportsFloat

import numpy as np

from antlab.errors import InputError, quoted, suggest
from antlab.evolution.population import Population
from antlab.problems.task import Words
from antlab.settings.kinds import plain_name


class Measure(NamedTuple):
    label: str  # a template, for `titled`
    of: Callable[[Population], SupportsFloat]
    is_share: bool = True

    def titled(self, words: Words) -> str:
        return self.label.format(error=words.error)


def _behavioural_diversity(population: Population) -> float:
    # A long vector stands as its 512-bit digest, which keeps the memory to the population's size.
    seen: set[bytes] = set()
    for part in population.behaviours_in_parts():
        whole, width = part.tobytes(), part[0].nbytes
        rows = {whole[row * width : (row + 1) * width] for row in range(len(part))}
        seen |= rows if width <= 1024 else {blake2b(row).digest() for row in rows}
    return len(seen) / len(population)


def _children(sign: int) -> Callable[[Population], float]:
    return lambda p: float(np.mean(np.sign(p.gains) == sign)) if len(p.gains) else math.nan


MEASURES = {
    "best": Measure("Best {error}", lambda p: p.total_errors.min(), is_share=False),
    "mean": Measure("Mean {error}", lambda p: p.total_errors.mean(), is_share=False),
    "size": Measure("Mean size", lambda p: p.sizes.mean(), is_share=False),
    "error_diversity": Measure("Error diversity", lambda p: p.distinct_errors / len(p)),
    "behavioural_diversity": Measure("Behavioural diversity", _behavioural_diversity),
    "cluster_count": Measure("Cluster count", lambda p: p.clusters.max(), is_share=False),
    "inactive": Measure("Nodes switched off", lambda p: p.inactive_nodes.sum() / p.sizes.sum()),
    "never_run": Measure("Nodes never run", lambda p: p.never_run_nodes.sum() / p.sizes.sum()),
    "better_children": Measure("Changed children that are better", _children(1)),
    "equal_children": Measure("Changed children that are equal", _children(0)),
    "worse_children": Measure("Changed children that are worse", _children(-1)),
}


def measure_named(word: str) -> str:
    """The name in MEASURES that a user means."""
    for name in MEASURES:
        if plain_name(word).replace("behavioral", "behavioural") == plain_name(name):
            return name
    raise InputError(f"unknown measure {quoted(word)}. {suggest(word, MEASURES)}")
