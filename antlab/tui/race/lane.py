"""One contender of a race: its best so far, on the problem."""

import numpy as np
from numpy.typing import NDArray
from textual.app import ComposeResult
from textual.containers import Vertical

from antlab.evolution import Snapshot
from antlab.problems.ant.traces import Trace
from antlab.problems.truth_table.task import TableTask
from antlab.tui.race.heat import Standing
from antlab.tui.widgets.cases import CasePanel
from antlab.tui.widgets.drawing import Caption, Drawing
from antlab.tui.widgets.grid import TrailGrid
from antlab.tui.widgets.panels import entitle
from antlab.tui.widgets.rows import Row, figure

Dots = NDArray[np.bool_]
_BRAILLE = 0x2800
_DOT_BITS = np.array([[0x01, 0x08], [0x02, 0x10], [0x04, 0x20], [0x40, 0x80]])


class Miniature(Drawing):
    """A dot for each pellet, eight to a character: lit where most of those are eaten."""

    _eaten: Dots = np.zeros((0, 0), bool)
    _missed = _eaten

    def show(self, eaten: Dots, missed: Dots) -> None:
        self._eaten, self._missed = eaten, missed
        self.redraw()

    def draw(self, width: int, height: int) -> list[Row]:
        rows, columns = self._eaten.shape
        shrink = max(1, -(-columns // (2 * width)), -(-rows // (4 * height)))
        eaten, missed = (_characters(dots, shrink) for dots in (self._eaten, self._missed))
        if self.app.no_color:  # what is eaten is then all that shows
            missed = np.zeros_like(missed)
        margin: Row = [(" " * ((width - eaten.shape[1]) // 2), "plain")]
        lines: list[Row] = [[] for _ in range((height - len(eaten)) // 2)]
        for lit_row, faint_row in zip(eaten.tolist(), missed.tolist(), strict=True):
            lines.append(margin + list(map(_character, lit_row, faint_row)))
        return lines


def _character(lit: int, faint: int) -> tuple[str, str]:
    ink = "first" if lit.bit_count() > faint.bit_count() else "faint"
    return chr(_BRAILLE + (lit | faint)) if lit | faint else " ", ink


def _characters(dots: Dots, shrink: int) -> NDArray[np.int64]:
    """Braille's bits, where a dot stands for `shrink` × `shrink` of `dots`."""
    lines, columns = -(-dots.shape[0] // (4 * shrink)), -(-dots.shape[1] // (2 * shrink))
    bits = np.zeros((lines, columns), np.int64)
    ys, xs = (place // shrink for place in np.nonzero(dots))
    np.bitwise_or.at(bits, (ys // 4, xs // 2), _DOT_BITS[ys % 4, xs % 2])
    return bits


def _pellets(walk: Trace) -> tuple[Dots, Dots]:
    """Where the eaten ones lie, and the others."""
    grids = np.zeros((2, walk.trail.height, walk.trail.width), bool)
    xs, ys = np.array(walk.trail.food, np.int64).reshape(-1, 2).T
    grids[(walk.meals == 0).astype(np.int64), ys, xs] = True
    return grids[0], grids[1]


class Lane(Vertical):
    """Shows the ant's path where the whole trail fits, and else a miniature, or the cases."""

    DEFAULT_CSS = """
    Lane {
        &.chosen #frame { border-title-style: bold reverse; }
    }
    """

    def __init__(self) -> None:
        super().__init__()
        self.grid, self.miniature, self._caption = TrailGrid(), Miniature(), Caption()
        self.cases = CasePanel()
        views = self.grid, self.miniature, self.cases
        self._frame = Vertical(*views, id="frame", classes="panel captioned")
        self._shown: object = None
        self._title = ""

    def compose(self) -> ComposeResult:
        yield self._frame
        yield self._caption

    def on_resize(self) -> None:
        self.call_after_refresh(lambda: entitle(self._frame, self._title))

    def show(self, title: str, standing: Standing, path_fits: bool) -> None:
        self._title, (snapshot, conduct) = title, standing
        entitle(self._frame, title)
        is_walk, task = isinstance(conduct, Trace), snapshot.settings.task
        self.grid.display, self.cases.display = is_walk and path_fits, not is_walk
        self.miniature.display = is_walk and not path_fits
        if conduct is not self._shown and isinstance(conduct, Trace):
            self.grid.show(conduct, conduct.steps)
            self.miniature.show(*_pellets(conduct))
        elif conduct is not self._shown and not isinstance(conduct, Trace):
            self.cases.show(conduct, task.table if isinstance(task, TableTask) else None)
        self._shown = conduct
        self._caption.show(*_captions(snapshot))


def _captions(snapshot: Snapshot) -> list[Row]:
    if snapshot.solved:
        found = f"{snapshot.found_in:,}"
        texts = [f"✓ solved in generation {found}", f"✓ in gen. {found}", "✓ solved"]
        return [[(text, "first")] for text in texts]
    short = snapshot.settings.task.words.short
    error: Row = [(figure(snapshot.error), "strong"), (f" {short}", "muted")]
    ending: Row = [(" at the end" * snapshot.finished, "muted")]
    return [error + ending, error, error[:1]]
