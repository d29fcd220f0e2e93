"""A study as rows of text, and the panel that scrolls through them."""

from collections.abc import Callable
from typing import TYPE_CHECKING, ClassVar

from rich.cells import cell_len
from rich.console import Console, Group
from rich.style import Style
from textual.binding import BindingType
from textual.geometry import clamp

from antlab.experiments.plan import Plan
from antlab.experiments.results import VARIANT, describe_values
from antlab.experiments.sweep import Sweep
from antlab.tui.terminal import key
from antlab.tui.widgets.drawing import Drawing
from antlab.tui.widgets.panels import entitle
from antlab.tui.widgets.rows import Row, fitted, wrapped

if TYPE_CHECKING:
    from antlab.report.parts import Report

_LEAST_BAR, _WHEEL = 10, 3


def progress_rows(sweep: Sweep, width: int) -> list[Row]:
    """A bar for each cell: its solved runs, its other runs, and those to come."""
    runs, names = sweep.plan.runs, _cell_names(sweep.plan)
    digits = len(f"{runs:,}")
    spare = width - len(" of  solved ") - 2 * digits - 1
    room = max(0, min(max(map(cell_len, names)), spare - _LEAST_BAR))
    bar = spare - room
    key: Row = [("█", "first"), (" solved  ", "muted"), ("▒", "second"), (" not solved  ", "muted")]
    rows: list[Row] = [[*key, ("·", "faint"), (" to come", "muted")]]
    for name, (made, solved) in zip(names, sweep.counts, strict=True):
        lit, done = (bar * min(count, runs) // runs for count in (solved, made))
        rows.append(
            [
                (f"{fitted(name, room)} ", "plain"),
                ("█" * lit, "first"),
                ("▒" * (done - lit), "second"),
                ("·" * (bar - done), "faint"),
                (f" {solved:>{digits},} of {made:>{digits},} solved", "muted"),
            ]
        )
    return rows


def _cell_names(plan: Plan) -> list[str]:
    """Without the settings that a cell's variant decides."""
    cells = [cell.varied for cell in plan.cells]
    variants = len({cell.get(VARIANT) for cell in cells})
    told = [
        name
        for name in cells[0]
        if name == VARIANT or len({(cell.get(VARIANT), cell[name]) for cell in cells}) > variants
    ]
    return [describe_values({name: cell[name] for name in told}) for cell in cells]


def summary_rows(report: "Report", width: int) -> list[Row]:
    """What `antlab report` prints."""
    console = Console(width=max(20, width))
    lines = console.render_lines(Group(*report.in_terminal(console.width)), pad=False)
    rows: list[Row] = [[(part.text, _ink(part.style)) for part in line] for line in lines]
    for caveat in report.caveats:
        rows += [[], *wrapped([(caveat, "mark")], width)]
    return rows


def _ink(style: Style | None) -> str:
    return "strong" if style and style.bold else "muted" if style and style.dim else "plain"


class Page(Drawing, can_focus=True):
    BINDINGS: ClassVar[list[BindingType]] = [
        key("up", "move(-1)", "Scroll up"),
        key("down", "move(1)", "Scroll down"),
        key("pageup", "page(-1)", "A page up"),
        key("pagedown", "page(1)", "A page down"),
        key("home", "move(-1_000_000)", "To the top"),
        key("end", "move(1_000_000)", "To the end"),
    ]

    def __init__(self) -> None:
        super().__init__(classes="panel")
        self._write: Callable[[int], list[Row]] = lambda width: []
        self._written: tuple[int, list[Row]] | None = None
        self._heading, self._top = "", 0

    def show(self, heading: str, write: Callable[[int], list[Row]]) -> None:
        """`write` gives the rows for a width. Under another heading they start at the top."""
        self._top *= heading == self._heading
        self._heading, self._write, self._written = heading, write, None
        self.redraw()

    def draw(self, width: int, height: int) -> list[Row]:
        if not self._written or self._written[0] != width:
            self._written = width, self._write(width)
        rows = self._written[1]
        self._top = clamp(self._top, 0, max(0, len(rows) - height))
        below = len(rows) - height - self._top
        more = f"↓ {below:,} more line{'s' * (below > 1)}" if below > 0 else "↑" * bool(self._top)
        entitle(self, self._heading, more)
        return rows[self._top : self._top + height]

    def action_move(self, rows: int) -> None:
        self._top += rows
        self.redraw()

    def action_page(self, pages: int) -> None:
        self.action_move(pages * max(1, self.size.height - 1))

    def on_mouse_scroll_up(self) -> None:
        self.action_move(-_WHEEL)

    def on_mouse_scroll_down(self) -> None:
        self.action_move(_WHEEL)
