"""One generation, frozen, as NumPy arrays. Each array is computed when first asked for."""

from collections.abc import Iterator
from functools import cached_property
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from antlab.arrays import Indices
from antlab.gp.comparison import count_differences, mark_changed
from antlab.gp.population import Brood
from antlab.gp.trees import ONE_SPAN, OPCODE
from antlab.problems.ant.observation import observe
from antlab.program import Program
from antlab.program.tree import switched_off
from antlab.settings import Settings

CLUSTER_SAMPLE = 2_000
CLUSTER_THRESHOLD = 0.1  # of the cases
_MEALS_AT_ONCE = 10_000_000


class Population:
    def __init__(self, settings: Settings, generation: int, brood: Brood, elders: Brood) -> None:
        self.settings, self.generation = settings, generation
        self._brood, self._elders = brood, elders

    def __len__(self) -> int:
        return len(self.remaining)

    def program(self, individual: int) -> Program:
        return self._brood.program(range(len(self))[individual])

    @property
    def remaining(self) -> Indices:
        return self._brood.remaining

    @property
    def sizes(self) -> Indices:
        return np.diff(self._brood.starts)

    @cached_property
    def errors(self) -> NDArray[np.int32]:
        """Individuals by cases: 0 where the pellet was eaten, 1 where not."""
        return self._brood.error_table(self.settings.case_count)

    @cached_property
    def behaviours(self) -> NDArray[np.int32]:
        """Individuals by cases: the step on which the pellet was eaten, or 0."""
        return np.concatenate(list(self.behaviours_in_parts()))

    def behaviours_in_parts(self) -> Iterator[NDArray[np.int32]]:
        nodes, starts = self._brood.nodes, self._brood.starts
        portion = max(1, _MEALS_AT_ONCE // (self.settings.case_count + 1))
        for first in range(0, len(self), portion):
            part = starts[first : first + portion + 1]
            trails = self.settings.trails
            yield np.hstack([observe(trail, nodes, part, meals=True).meals for trail in trails])

    @cached_property
    def distinct_errors(self) -> int:
        return len({row.tobytes() for row in self._brood.errors})

    @cached_property
    def copies(self) -> Indices:
        """For each individual, how many have its very tree, itself included."""
        genes, starts = self._genes.tobytes(), self._brood.starts.tolist()
        numbers: dict[bytes, int] = {}
        kinds = [numbers.setdefault(genes[a:b], len(numbers)) for a, b in pairwise(starts)]
        return np.bincount(kinds)[kinds]

    @cached_property
    def inactive_nodes(self) -> Indices:
        """For each individual, the nodes that choosers switch off."""
        spans = self._brood.nodes[: self._brood.starts[-1]] // ONE_SPAN
        return self._by_individual(switched_off(self._genes, np.arange(len(spans)) + spans, 8))

    @cached_property
    def never_run_nodes(self) -> Indices:
        """For each individual, the nodes that ran on no training trail, switched-off ones too."""
        nodes, starts = self._brood.nodes, self._brood.starts
        visits = sum(observe(t, nodes, starts, visits=True).visits for t in self.settings.trails)
        return self._by_individual(np.equal(visits, 0))

    @cached_property
    def gains(self) -> Indices:
        """For each child that differs from its first parent, how many more pellets it eats."""
        changed = np.zeros(len(self), np.uint8)
        mark_changed(self._brood, self._elders, changed)
        children = np.flatnonzero(changed)
        return self._elders.remaining[self._brood.parents[children]] - self.remaining[children]

    @cached_property
    def clusters(self) -> Indices:
        """Each individual's cluster, from 1. Above 2,000 only a sample has one; the rest have 0."""
        sample = np.arange(len(self))
        if len(self) > CLUSTER_SAMPLE:
            rng = np.random.default_rng([self.settings.seed or 0, self.generation])
            sample = rng.choice(sample, CLUSTER_SAMPLE, replace=False)
        part = self._brood._replace(errors=self._brood.errors[sample])
        clusters = np.zeros(len(self), np.int64)
        clusters[sample] = cluster(part.error_table(self.settings.case_count))
        return clusters

    @cached_property
    def _genes(self) -> NDArray[np.uint8]:
        return (self._brood.nodes[: self._brood.starts[-1]] & OPCODE).astype(np.uint8)

    def _by_individual(self, marks: NDArray[np.bool_]) -> Indices:
        return np.add.reduceat(marks, self._brood.starts[:-1], dtype=np.int64)


def cluster(errors: NDArray[np.int32]) -> Indices:
    """Number each row's cluster, by average linkage on which cases it is best at."""
    from scipy.cluster.hierarchy import fcluster, linkage

    not_best = errors > errors.min(axis=0)
    if not not_best.any():
        return np.ones(len(errors), np.int64)
    rows = np.packbits(np.pad(not_best, [(0, 0), (0, -errors.shape[1] % 64)]), axis=1)
    order = np.lexsort(rows.T[::-1])  # so that ties fall the same way
    distances = np.empty(len(errors) * (len(errors) - 1) // 2)
    count_differences(rows[order].view(np.uint64), distances)
    tree = linkage(distances, "average")
    clusters = np.empty(len(errors), np.int64)
    clusters[order] = fcluster(tree, CLUSTER_THRESHOLD * errors.shape[1] + 1e-9, "distance")
    return clusters
