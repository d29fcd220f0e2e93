"""Where an ant first lost the trail."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from antlab.arrays import Indices
from antlab.problems.ant.traces import Trace
from antlab.problems.ant.trail import Cell, Trail

_REACH = range(-6, 7)
_NEARBY = sorted(
    ((dx, dy) for dy in _REACH for dx in _REACH if abs(dx) + abs(dy) < _REACH.stop),
    key=lambda offset: abs(offset[0]) + abs(offset[1]),
)


class Miss(NamedTuple):
    pellet: Cell
    step: int  # of the nearest approach, once the pellet before it was eaten
    distance: int


def first_miss(trace: Trace) -> Miss | None:
    if not trace.score.remaining:
        return None
    meals, since = dict(zip(trace.trail.food, trace.meals.tolist(), strict=True)), 0
    for pellet in along(trace.trail):
        if not meals[pellet]:
            break
        since = meals[pellet]
    distances = _distances(trace.trail, pellet, trace.x[since:], trace.y[since:])
    return Miss(pellet, since + int(distances.argmin()), int(distances.min()))


def along(trail: Trail) -> Iterator[Cell]:
    """The pellets in the trail's order: from the start, always on to the nearest one left."""
    left = {pellet: index for index, pellet in enumerate(trail.food)}
    xs, ys = np.array(trail.food, np.int64).reshape(-1, 2).T
    passed, here = np.zeros(len(left), bool), trail.start
    while left:
        x, y = here
        nearby = (((x + dx) % trail.width, (y + dy) % trail.height) for dx, dy in _NEARBY)
        found = next((cell for cell in nearby if cell in left), None)
        if found is None:
            others = np.flatnonzero(~passed)
            found = trail.food[others[_distances(trail, here, xs[others], ys[others]).argmin()]]
        here = found
        passed[left.pop(here)] = True
        yield here


def _distances(trail: Trail, cell: Cell, xs: Indices, ys: Indices) -> Indices:
    dx, dy = np.abs(xs - cell[0]), np.abs(ys - cell[1])
    moves: Indices = np.minimum(dx, trail.width - dx) + np.minimum(dy, trail.height - dy)
    return moves
