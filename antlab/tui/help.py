"""What `?` shows: the keys of the screen beneath, what that screen is for, and a glossary."""

from collections.abc import Iterable
from itertools import chain, zip_longest
from typing import ClassVar

from rich.table import Table
from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import VerticalScroll
from textual.content import Content
from textual.widgets import Static

from antlab.tui.dialogs import Dialog, plain

_WIDTH = 90
GLOSSARY = {
    "ant": "A program that steers with move, left and right, and can only sense food just ahead.",
    "case": "One thing that a program is marked on: a pellet, a trail or a table's row.",
    "chooser": "The digit in a neut-progn. 0 runs neither branch, 1 the first, 2 the second and "
    "3 both. One mutation of it can switch a whole branch on or off.",
    "cluster": "Programs that get much the same cases right.",
    "crossover": "A child takes one parent's tree, with a subtree of another parent put in.",
    "depth, size": "A tree's number of levels, and of nodes.",
    "effort": "The individuals needed, over as many runs as it takes, for a 99% chance of a "
    "solution.",
    "error": "How far a program is from the goal, such as the food that it leaves. 0 solves it.",
    "error diversity": "The number of different patterns of errors, as a share of the population.",
    "fork": "A run that was rewound and then changed, so that it goes another way.",
    "generation": "One round of selecting, breeding and scoring a whole population.",
    "individual": "One program of one generation. A run's cost is counted in these.",
    "lexicase": "Selection that goes through the cases in a random order, keeping the best on "
    "each, so that specialists get to breed.",
    "mutation": "A random change to a child, such as a left that becomes a move.",
    "neutral": "Said of a change that leaves the behaviour as it was, as in switched-off code.",
    "pellet": "One piece of food on the trail.",
    "progn": "Runs its branches in order: two for progn2, three for progn3.",
    "seed": "The number that decides a run's chances. The same seed and changes give the same run.",
    "selection": "How parents are picked. Better programs are picked more often.",
    "series": "Normal has no neut-progn. Simple adds it, and advanced also lets mutation swap it "
    "with progn3. The last two allow deeper trees.",
    "step": "One move or turn. An ant has a limited number.",
    "tournament": "Selection that draws a few programs at random and picks the best of them.",
}


class Help(Dialog[None]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("question_mark,enter", "cancel", "Close"),
        Binding("tab,left,right", "turn", "Keys or glossary", priority=True),
    ]
    DEFAULT_CSS = """
    Help {
        VerticalScroll { height: auto; max-height: 90vh; scrollbar-size-vertical: 1; }
        #about { margin-top: 1; }
        #glossary, &.glossary #keys, &.glossary #about { display: none; }
        &.glossary #glossary { display: block; }
    }
    """

    def __init__(self, about: str, keys: Iterable[tuple[str, str]]) -> None:
        super().__init__()
        self.about, self.keys = about, list(keys)

    def compose(self) -> ComposeResult:
        half = -(-len(self.keys) // 2)
        columns = [self.keys[:half], self.keys[half:]]
        widths = [max(map(len, cells)) + 2 for part in columns for cells in zip(*part, strict=True)]
        if sum(widths) > min(self.app.size.width, _WIDTH) - 3:
            columns = [self.keys]
        box = self.box("", "tab keys or glossary · ↑ ↓ scroll · esc close")
        box.styles.width = _WIDTH
        with box, VerticalScroll():
            yield Static(_table(columns), id="keys")
            yield Static(plain(self.about.strip()), id="about")
            yield Static(_table([list(GLOSSARY.items())]), id="glossary")

    def on_mount(self) -> None:
        self._name_page()

    def on_click(self, event: events.Click) -> None:
        if event.screen_y == self.query_one(".dialog").region.y:  # on the pages' names
            self.action_turn()

    def action_turn(self) -> None:
        self.toggle_class("glossary")
        self.query_one(VerticalScroll).scroll_home(animate=False)
        self._name_page()

    def _name_page(self) -> None:
        here, other = "[reverse] {} [/]", " {} "
        keys, glossary = (other, here) if self.has_class("glossary") else (here, other)
        title = keys.format("Keys") + glossary.format("Glossary")
        self.query_one(".dialog").border_title = Content.from_markup(title)


def _table(columns: list[list[tuple[str, str]]]) -> Table:
    table = Table.grid(padding=(0, 2))
    for _ in columns:
        table.add_column(justify="right", no_wrap=True, style="bold")
        table.add_column()
    for row in zip_longest(*columns, fillvalue=()):
        table.add_row(*map(Text, chain(*row)))
    return table
