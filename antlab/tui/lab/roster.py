"""A population's individuals as a table, and the sortable list that shows it."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, ClassVar

import numpy as np
from numpy.typing import NDArray
from textual import events
from textual.binding import BindingType
from textual.geometry import clamp
from textual.message import Message

from antlab.tui.terminal import key
from antlab.tui.widgets.drawing import Drawing, Row, fitted

if TYPE_CHECKING:
    from antlab.arrays import Indices
    from antlab.evolution import Population

_MOST_ERRORS = 50_000_000  # individuals × pellets that are worth unpacking for a picture
_COLUMNS = {"Left": 6, "Size": 6, "Off": 6, "Copies": 8, "Cluster": 9}  # with their widths
_LARGEST_FIRST = ("Off", "Copies")
_WHEEL = 3


@dataclass(frozen=True, eq=False)
class Roster:
    """`eats` is individuals by pellets, or None if that is too large to show."""

    population: "Population"
    columns: "dict[str, NDArray[np.int64] | NDArray[np.float64]]"
    clusters: "Indices"  # from 1 for the one that eats most; 0 for those left out of the sample
    eats: NDArray[np.bool_] | None

    @classmethod
    def of(cls, population: "Population") -> "Roster":
        found, remaining = population.clusters, population.remaining
        means = np.bincount(found, remaining)[1:] / np.bincount(found)[1:]
        ranks = np.concatenate([[0], 1 + np.argsort(np.argsort(means, kind="stable"))])
        off = population.inactive_nodes / population.sizes
        values = remaining, population.sizes, off, population.copies, ranks[found]
        fits = len(population) * population.settings.case_count <= _MOST_ERRORS
        eats = population.errors == 0 if fits else None
        return cls(population, dict(zip(_COLUMNS, values, strict=True)), ranks[found], eats)


class RosterView(Drawing, can_focus=True):
    """Shows individuals in some `order`, with one of them chosen."""

    BINDINGS: ClassVar[list[BindingType]] = [
        key("up", "move(-1)", "Previous ant"),
        key("down", "move(1)", "Next ant"),
        key("pageup", "page(-1)", "A page up"),
        key("pagedown", "page(1)", "A page down"),
        key("home", "move(-1_000_000)", "First ant"),
        key("end", "move(1_000_000)", "Last ant"),
    ]

    @dataclass
    class Chosen(Message):
        individual: int

    def __init__(self) -> None:
        super().__init__(classes="panel")
        self.roster: Roster | None = None
        self.order: Indices = np.zeros(0, np.int64)
        self.individual = 0

    @property
    def place(self) -> int | None:
        """The chosen individual's, in the order."""
        places = np.flatnonzero(self.order == self.individual)
        return int(places[0]) if len(places) else None

    def point_at(self, individual: int) -> None:
        self.individual = individual
        self.redraw()

    def choose(self, place: int) -> None:
        if len(self.order):
            self.point_at(int(self.order[clamp(place, 0, len(self.order) - 1)]))
            self.post_message(self.Chosen(self.individual))

    def action_move(self, places: int) -> None:
        self.choose((self.place or 0) + places)

    def action_page(self, direction: int) -> None:
        self.action_move(direction * max(1, self.size.height - 1))

    def on_mouse_scroll_up(self) -> None:
        self.action_move(-_WHEEL)

    def on_mouse_scroll_down(self) -> None:
        self.action_move(_WHEEL)


class RosterList(RosterView):
    def __init__(self) -> None:
        super().__init__()
        self.column, self.descending = "Left", False
        self._top = 0

    def show(self, roster: Roster) -> None:
        self.roster = roster
        self.sort_by(self.column, self.descending)

    def sort_by(self, column: str, descending: bool | None = None) -> None:
        """Ties go to the least food remaining, and then to the smallest."""
        self.column = column
        self.descending = column in _LARGEST_FIRST if descending is None else descending
        if self.roster:
            columns = self.roster.columns
            values = -columns[column] if self.descending else columns[column]
            unknown = (self.roster.clusters == 0) & (column == "Cluster")
            self.order = np.lexsort((columns["Size"], columns["Left"], values, unknown))
            self.choose(0)

    def sort_by_next(self) -> None:
        names = list(_COLUMNS)
        self.sort_by(names[(names.index(self.column) + 1) % len(names)])

    def on_click(self, event: events.Click) -> None:
        if (offset := event.get_content_offset(self)) is None:
            return
        if offset.y:
            self.choose(self._top + offset.y - 1)
            return
        edges = zip(_COLUMNS, np.cumsum(list(_COLUMNS.values())), strict=True)
        if name := next((name for name, edge in edges if offset.x <= edge), None):
            self.sort_by(name, not self.descending if name == self.column else None)

    def draw(self, width: int, height: int) -> list[Row]:
        if not self.roster:
            return [[(" Reading the population…", "muted")]]
        heading: Row = [(" ", "muted")]
        for name, room in _COLUMNS.items():
            arrow = "↑↓"[self.descending] if name == self.column else ""
            heading.append((f"{arrow}{name}".rjust(room), "strong" if arrow else "muted"))
        rows, place, spare = [heading], self.place or 0, width - sum(_COLUMNS.values()) - 3
        top = clamp(self._top, place - height + 2, place)
        self._top = max(0, min(top, len(self.order) - height + 1))
        for individual in self.order[self._top : self._top + height - 1].tolist():
            left, size, off, copies, cluster = (c[individual] for c in self.roster.columns.values())
            cells = f"{left:,}", f"{size:,}", f"{off:.0%}", f"{copies:,}", f"{cluster or '–'}"
            line = "".join(c.rjust(room) for c, room in zip(cells, _COLUMNS.values(), strict=True))
            text = str(self.roster.population.program(individual)) if spare >= 12 else ""
            if individual == self.individual:
                rows.append([(fitted(f"›{line}  {text}".rstrip(), width), "lit")])
            else:
                rows.append([(f" {line}  ", "plain"), (fitted(text, spare), "muted")])
        return rows
