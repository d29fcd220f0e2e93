"""What lies on each cell at any step of a walk. The terminal's grid and the GIF both draw this."""

from enum import IntEnum
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from antlab.problems.ant.trail import Cell, Trail

if TYPE_CHECKING:
    from antlab.problems.ant.traces import Trace

Codes = NDArray[np.int32]
_NEVER = np.iinfo(np.int32).max


class Mark(IntEnum):
    EMPTY = 0
    AHEAD = 1  # on the path, but not reached yet
    WALKED = 2
    EATEN = 3
    FOOD = 4
    MISSED = 5  # food that the whole walk leaves


class Ground:
    """Keeps the step at which each thing first happens, so that any step is equally quick."""

    def __init__(self, trail: Trail, trace: "Trace | None" = None) -> None:
        self.trail, self.trace = trail, trace
        shape = trail.height, trail.width
        self.pellets = np.full(shape, -1, np.int32)  # each cell's index in `trail.food`
        food_x, food_y = np.array(trail.food, np.int64).reshape(-1, 2).T
        self.pellets[food_y, food_x] = np.arange(len(food_x))
        self._eaten, self._reached = np.full((2, *shape), _NEVER, np.int32)
        self._crossed = np.full((2, *shape), _NEVER, np.int32)  # a cell's east and south borders
        if trace:
            self._eaten[food_y, food_x] = np.where(trace.meals > 0, trace.meals, _NEVER)
            cells = trace.y * trail.width + trace.x
            steps = np.arange(len(cells), dtype=np.int32)
            np.minimum.at(self._reached.reshape(-1), cells, steps)
            moves = steps[1:][cells[1:] != cells[:-1]]
            backwards, axis = np.divmod(trace.heading[moves], 2)
            borders = axis * self.pellets.size + cells[moves - 1 + backwards]
            np.minimum.at(self._crossed.reshape(-1), borders, moves)

    def window(self, corner: Cell, width: int, height: int) -> tuple[Codes, Codes]:
        """The index of a rectangle of cells, which may wrap round the torus."""
        columns = (corner[0] + np.arange(width, dtype=np.int32)) % self.trail.width
        rows = (corner[1] + np.arange(height, dtype=np.int32)) % self.trail.height
        return rows[:, None], columns[None, :]

    def marks(self, window: tuple[Codes, Codes], step: int) -> Codes:
        marks, eaten = _path(self._reached[window], step), self._eaten[window]
        food = self.pellets[window] >= 0
        marks[food] = Mark.FOOD
        if self.trace:
            marks[food & (eaten == _NEVER)] = Mark.MISSED
            marks[eaten <= step] = Mark.EATEN
        return marks

    def links(self, window: tuple[Codes, Codes], step: int) -> list[Codes]:
        """Whether the path is EMPTY, AHEAD or WALKED to the east, south, west and north."""
        (rows, columns), (east, south) = window, self._crossed
        sides = east[window], south[window], east[rows, columns - 1], south[rows - 1, columns]
        return [_path(side, step) for side in sides]


def _path(first: Codes, step: int) -> Codes:
    marks: Codes = (first != _NEVER).astype(np.int32) + (first <= step)
    return marks
