"""A trail as plain data."""

from dataclasses import dataclass, field, replace

from antlab import limits
from antlab.errors import InputError, quoted, suggest

Cell = tuple[int, int]

# Clockwise, with the step that each takes. y grows downwards.
HEADINGS: dict[str, Cell] = {"east": (1, 0), "south": (0, 1), "west": (-1, 0), "north": (0, -1)}


def check_grid(width: int, height: int) -> None:
    if min(width, height) < 1:
        raise InputError("a grid needs at least one row and one column.")
    limits.check("the grid's width", width, limits.GRID_SIDE)
    limits.check("the grid's height", height, limits.GRID_SIDE)


@dataclass(frozen=True)
class Trail:
    """Pellets on a torus. `food` is kept in reading order, which is the order of the cases."""

    width: int
    height: int
    food: tuple[Cell, ...] = field(repr=False)
    start: Cell = (0, 0)
    heading: str = "east"
    steps: int = 600
    name: str = field(default="trail", compare=False)

    def __post_init__(self) -> None:
        check_grid(self.width, self.height)
        limits.check("the number of pellets", len(self.food), limits.PELLETS)
        limits.check("the number of steps", self.steps, limits.STEPS)
        if self.steps < 1:
            raise InputError("a trail needs at least 1 step.")
        if self.heading not in HEADINGS:
            advice = suggest(self.heading, HEADINGS)
            raise InputError(f"{quoted(self.heading)} is not a heading. {advice}")
        for x, y in (self.start, *self.food):
            if not (0 <= x < self.width and 0 <= y < self.height):
                raise InputError(f"({x}, {y}) lies outside the {self.width}×{self.height} grid.")
        rows_first = sorted({(int(y), int(x)) for x, y in self.food})
        object.__setattr__(self, "food", tuple((x, y) for y, x in rows_first))
        object.__setattr__(self, "start", tuple(self.start))

    def with_steps(self, steps: int | None) -> "Trail":
        """This trail with another step budget, if one is given."""
        return self if steps is None or steps == self.steps else replace(self, steps=steps)

    def ahead(self, cell: Cell, heading: str) -> Cell:
        dx, dy = HEADINGS[heading]
        return (cell[0] + dx) % self.width, (cell[1] + dy) % self.height
