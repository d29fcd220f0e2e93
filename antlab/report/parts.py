"""What a report is made of, whether it goes to the page or to the terminal. All text is plain."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from matplotlib.figure import Figure
from rich import box
from rich.console import JustifyMethod, RenderableType
from rich.table import Table as RichTable
from rich.text import Text


class Table(NamedTuple):
    title: str
    caption: str
    header: list[str]
    rows: list[list[str]]
    labels: int = 1  # the leading columns that hold words, not figures

    def in_terminal(self, width: int) -> RichTable:
        """Where the table is too wide, each interval goes under its figure."""
        columns = zip(self.header, *self.rows, strict=True)
        is_cramped = sum(2 + max(map(len, column)) for column in columns) - 2 > width
        table = RichTable(
            box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, padding=(0, 1, 0, 0)
        )
        for index, heading in enumerate(self.header):
            side: JustifyMethod = "left" if index < self.labels else "right"
            table.add_column(Text(heading), justify=side, overflow="fold")
        for row in self.rows:
            figures = map(_stacked if is_cramped else Text, row[self.labels :])
            table.add_row(*map(Text, row[: self.labels]), *figures)
        return table


def _stacked(figure: str) -> Text:
    if parts := re.fullmatch(r"(\S+) \((\S+) to (\S+)\)", figure):
        return Text.assemble(parts[1], "\n", (f"{parts[2]}–{parts[3]}", "dim"))
    return Text(figure)


class Picture(NamedTuple):
    name: str  # of its files
    title: str
    caption: str
    draw: Callable[[], Figure]


class Section(NamedTuple):
    title: str
    parts: Sequence[Table | Picture]


class Report(NamedTuple):
    title: str
    description: str
    extent: str
    caveats: list[str]
    sections: list[Section]
    highlights: list[Table | str]  # what the terminal shows

    def pictures(self) -> list[Picture]:
        return [part for _, parts in self.sections for part in parts if isinstance(part, Picture)]

    def in_terminal(self, width: int) -> Iterator[RenderableType]:
        yield Text(f"{self.title}: {self.extent}", "bold")
        for part in self.highlights:
            if isinstance(part, Table):
                yield Text(f"\n{part.title}", "bold")
                yield part.in_terminal(width)
            else:
                yield Text(f"\n{part}")
