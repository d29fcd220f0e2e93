"""A program's errors case by case, for problems that have no grid to walk on."""

import numpy as np
from numpy.typing import NDArray

from antlab.error import printable
from antlab.problems.truth_table.table import TruthTable
from antlab.tui.widgets.drawing import Drawing
from antlab.tui.widgets.rows import Row, figure, row_width, shortened

_RIGHT, _WRONG, _MIXED = ("■", "first"), ("×", "third"), ("▒", "mark")
_ALWAYS_APART = 256  # cases that each get a character of the map, even at 80×24
_GAP = 3  # between columns of cases


class CasePanel(Drawing):
    """Lists every case if all fit. If not, it maps them all and lists the worst."""

    def __init__(self, *, classes: str | None = None) -> None:
        super().__init__(classes=classes)
        self.errors: NDArray[np.float64] = np.zeros(0)
        self._table: TruthTable | None = None
        self._worst_first: NDArray[np.intp] = np.zeros(0, np.intp)

    def show(self, errors: NDArray[np.float64], table: TruthTable | None) -> None:
        self.errors, self._table = errors, table
        wrong = np.flatnonzero(errors)
        self._worst_first = wrong[np.argsort(-errors[wrong], kind="stable")]
        self.redraw()

    def entries(self) -> list[Row]:
        """For a `Legend`."""
        names = {_RIGHT: "right", _WRONG: "wrong"}
        if len(self.errors) > _ALWAYS_APART:
            names[_MIXED] = "some of each"
        return [[mark, (f" {name}", "muted")] for mark, name in names.items()]

    def draw(self, width: int, height: int) -> list[Row]:
        count, heading = len(self.errors), self._heading(width - 1)
        if not count:
            return []
        columns = max(1, (width - 1 + _GAP) // (row_width(heading) + _GAP))
        if count <= columns * (height - 1):
            return self._listed(list(range(count)), heading, -(-count // max(1, height - 1)))
        rows = [*_mapped(self.errors != 0, width, max(1, height // 2)), []]
        room = columns * max(0, height - len(rows) - 2)
        worst = self._worst_first[:room].tolist()
        if worst:
            rows += self._listed(worst, heading, min(columns, len(worst)))
        if worst and (more := len(self._worst_first) - len(worst)):
            rows.append([(f" and {more:,} more wrong", "muted")])
        return rows

    def _listed(self, cases: list[int], heading: Row, columns: int) -> list[Row]:
        length, width = -(-len(cases) // columns), row_width(heading)
        lines = [[heading] * columns]
        lines += [[self._line(case, width) for case in cases[y::length]] for y in range(length)]
        gaps = [" ", *[" " * _GAP] * columns]
        return [
            [run for gap, cell in zip(gaps, line, strict=False) for run in [(gap, "plain"), *cell]]
            for line in lines
        ]

    def _heading(self, width: int) -> Row:
        if not (table := self._table):
            return [(f"{'case':>{self._number_width}} {'error':>10}  ", "muted")]
        names = [printable(name) for name in table.inputs]
        inputs = " ".join(names)
        if len(inputs) + 6 > width:  # the bits close up, under the first name and the last
            room = min(len(names), width - 6)
            inputs = shortened(f"{names[0]} to {names[-1]}", room).ljust(room)
        return [(f"{inputs} out  ", "muted")]

    @property
    def _number_width(self) -> int:
        return max(4, len(f"{len(self.errors):,}"))

    def _line(self, case: int, width: int) -> Row:
        mark = _WRONG if self.errors[case] else _RIGHT
        ink = "strong" if self.errors[case] else "plain"
        if not (table := self._table):
            return [
                (f"{case + 1:>{self._number_width},} {figure(self.errors[case]):>10} ", ink),
                mark,
            ]
        bits = [str(column >> case & 1) for column in table.columns]
        inputs = " ".join(b.rjust(len(n)) for b, n in zip(bits, table.inputs, strict=True))
        if len(inputs) + 6 > width:
            inputs = "".join(bits) if len(bits) + 6 <= width else f"row {case + 1:,}"
        return [(f"{inputs:<{width - 6}}   {table.outputs >> case & 1} ", ink), mark]


def _mapped(wrong: NDArray[np.bool_], width: int, height: int) -> list[Row]:
    """The cases in reading order. A row has a power of two, which shows a table's patterns."""
    width = 2 ** (width.bit_length() - 1)
    spaced = len(wrong) <= width // 2 * height
    width //= 1 + (spaced and width > 1)
    starts = np.arange(0, len(wrong), -(-len(wrong) // (width * height)))
    some, every = np.logical_or.reduceat(wrong, starts), np.logical_and.reduceat(wrong, starts)
    marks = [(_RIGHT, _MIXED, _WRONG)[level] for level in (some.astype(int) + every).tolist()]
    return [
        [(" " * spaced + glyph, ink) for glyph, ink in marks[start : start + width]]
        for start in range(0, len(marks), width)
    ]
