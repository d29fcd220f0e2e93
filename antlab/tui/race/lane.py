"""One contender of a race: its best so far, on the problem."""

import numpy as np
from numpy.typing import NDArray
from textual.app import ComposeResult
from textual.containers import Vertical

from antlab.evolution import Snapshot
from antlab.problems.ant.traces import Trace, trace
from antlab.tui.widgets.drawing import Caption, Drawing
from antlab.tui.widgets.grid import TrailGrid
from antlab.tui.widgets.panels import entitle
from antlab.tui.widgets.rows import Row

Dots = NDArray[np.bool_]
_BRAILLE = 0x2800
_DOT_BITS = np.array([[0x01, 0x08], [0x02, 0x10], [0x04, 0x20], [0x40, 0x80]])


class Miniature(Drawing):
    """A dot for each case, eight to a character: lit where it is solved, and faint where not."""

    _solved: Dots = np.zeros((0, 0), bool)
    _unsolved = _solved

    def show(self, solved: Dots, unsolved: Dots) -> None:
        self._solved, self._unsolved = solved, unsolved
        self.redraw()

    def draw(self, width: int, height: int) -> list[Row]:
        rows, columns = self._solved.shape
        shrink = max(1, -(-columns // (2 * width)), -(-rows // (4 * height)))
        solved, unsolved = (_characters(dots, shrink) for dots in (self._solved, self._unsolved))
        if self.app.no_color:  # what is solved is then all that shows
            unsolved = np.zeros_like(unsolved)
        margin: Row = [(" " * ((width - solved.shape[1]) // 2), "plain")]
        lines: list[Row] = [[] for _ in range((height - len(solved)) // 2)]
        for lit_row, faint_row in zip(solved.tolist(), unsolved.tolist(), strict=True):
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
    """Shows the ant's path where the whole trail fits, and else a miniature."""

    DEFAULT_CSS = """
    Lane {
        &.chosen #frame { border-title-style: bold reverse; }
    }
    """

    def __init__(self) -> None:
        super().__init__()
        self.grid, self.miniature, self._caption = TrailGrid(), Miniature(), Caption()
        self._frame = Vertical(self.grid, self.miniature, id="frame", classes="panel captioned")
        self._shown: object = None
        self._title = ""

    def compose(self) -> ComposeResult:
        yield self._frame
        yield self._caption

    def on_resize(self) -> None:
        self.call_after_refresh(lambda: entitle(self._frame, self._title))

    def show(self, title: str, snapshot: Snapshot, whole: bool) -> None:
        self._title = title
        entitle(self._frame, title)
        self.grid.display, self.miniature.display = whole, not whole
        if self._shown != (shown := (snapshot.program, snapshot.settings.trails)):
            self._shown, walk = shown, trace(snapshot.program, snapshot.settings.trails[0])
            self.grid.show(walk, walk.steps)
            self.miniature.show(*_pellets(walk))
        self._caption.show(*_captions(snapshot))


def _captions(snapshot: Snapshot) -> list[Row]:
    if snapshot.solved:
        found = f"{snapshot.found_in:,}"
        texts = [f"✓ solved in generation {found}", f"✓ in gen. {found}", "✓ solved"]
        return [[(text, "first")] for text in texts]
    left: Row = [(f"{snapshot.remaining:,}", "strong"), (" left", "muted")]
    ending: Row = [(" at the end" * snapshot.finished, "muted")]
    return [left + ending, left, left[:1]]
