"""The families of a run, rising and dying: each individual belongs to its first parent's.

A family begins with a founder, an injected program, or a child that beats all before it.
"""

from threading import Event
from typing import NamedTuple

import numpy as np

from antlab.arrays import Indices
from antlab.evolution.lineage.rerun import Rerun
from antlab.evolution.schedule import Change
from antlab.gp.generation import PARENT
from antlab.settings import Settings

_SAMPLED_GENERATIONS, _SAMPLED_INDIVIDUALS = 400, 200


class Families(NamedTuple):
    """A sample of the run. In each row a family stands together, next to the one that it left."""

    generations: Indices
    members: Indices  # by sampled generation and individual, its family's number


def trace_families(
    settings: Settings, changes: tuple[Change, ...], last: int, stop: Event | None = None
) -> Families:
    rerun, count = Rerun(settings, changes, stop), settings.population
    sampled = set(np.linspace(1, last, _SAMPLED_GENERATIONS).round().astype(int).tolist())
    evenly = (2 * np.arange(_SAMPLED_INDIVIDUALS) + 1) * count // (2 * _SAMPLED_INDIVIDUALS)
    # `family` holds places in `order`, the families' numbers from the bottom of the chart up.
    order, family, best, rows = np.arange(count), np.arange(count), np.inf, []
    for generation in range(1, last + 1):
        rerun.advance_to(generation)
        members = rerun.search.population
        if generation > 1:
            parents = members.origins[:, PARENT]
            family, beginners = family[parents], np.flatnonzero(parents < 0).tolist()
            family[beginners] = len(order) - 1
            if members.totals.min() < best and parents[members.totals.argmin()] >= 0:
                beginners.append(int(members.totals.argmin()))
            for beginner in beginners:
                above = family[beginner] + 1
                order = np.insert(order, above, len(order))
                family += family >= above
                family[beginner] = above
        best = min(best, members.totals.min())
        if generation in sampled:
            rows.append(order[np.sort(family)[evenly]])
    return Families(np.array(sorted(sampled)), np.array(rows))
