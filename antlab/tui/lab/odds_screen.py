"""Live odds: fresh seeds run at the current settings for as long as this screen is open."""

import asyncio
import math
from collections.abc import Sequence
from itertools import cycle
from string import ascii_uppercase
from threading import Event
from typing import ClassVar

import numpy as np
from textual import work
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Grid, Horizontal, Vertical
from textual.widgets import Footer, Static

from antlab.errors import InputError, printable
from antlab.experiments.odds import Estimator, Odds, question
from antlab.settings import SETTINGS, Settings, percent
from antlab.tui.lab.controls import CONTROL_BINDINGS, Controls
from antlab.tui.lab.odds_map import OddsMap, Rates, map_rates
from antlab.tui.lab.session import Session
from antlab.tui.lab.view import RunView
from antlab.tui.terminal import key
from antlab.tui.widgets.chart import Chart, Curve, Plot
from antlab.tui.widgets.drawing import Caption, Lines, Row, fitted

_INKS = ("first", "second", "mark", "third")  # of the estimates on show, the newest first
_POINTS = 300
_SETTLING = 0.25  # seconds for which settings must stand, so that a dragged slider starts one
_PAINT_EVERY = 0.25


class OddsScreen(RunView):
    HELP = """
Fresh seeds run at the current settings while this screen is open, and the lab's own run waits. \
Change a setting to start a new estimate; the last three stay beside it. Ranges, and the dotted \
band, are 95% intervals. Effort is Koza's: the individuals needed for a 99% chance of a solution.

The map tries the paper's rates with the other settings as they are. • marks the rates in use. \
Dim figures rest on fewer than ten runs; so few flatter the effort. \
Choosing a cell applies its rates to the lab's run.
"""
    AUTO_FOCUS = "OddsMap"
    BINDINGS: ClassVar[list[BindingType]] = [
        *CONTROL_BINDINGS,
        key("x", "switch_map", "Map success or effort", "Success/effort"),
        key("escape,o", "back", "Back to the run", "Back"),
    ]

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        assert session.run
        self.estimator, self.map = Estimator(session.run.snapshot.seed + 1), OddsMap()
        self.shown: dict[Settings, str] = {}  # each with its letter, the newest last
        self._letters = cycle(ascii_uppercase)
        self._asked: Settings | None = None
        self._cells: dict[Rates, Settings] = {}
        self._refining = False
        self._chart, self._table, self._caption = Chart(), Lines(id="table"), Caption()
        self._state, self._controls = Lines(), Controls(session)

    def compose(self) -> ComposeResult:
        self._controls.border_title = "Controls"
        with Horizontal(id="header"):
            yield Static("Odds", id="name")
            yield self._state
        yield Grid(self._controls, self._chart, self._table, id="top")
        with Vertical(id="map"):
            yield self.map
            yield self._caption
        yield Footer(compact=True)

    def on_mount(self) -> None:
        self._timer = self.set_interval(_PAINT_EVERY, self.paint_soon, pause=True)

    def on_screen_suspend(self) -> None:
        self._asked = None
        self.workers.cancel_group(self, "odds")
        self._timer.pause()

    def on_resize(self) -> None:
        self.set_class(self.size.height >= 36, "roomy")
        self.set_class(self.size.height >= 54, "tall")
        self.set_class(self.size.height >= 36 and self.size.width >= 170, "wide")
        self.paint_soon()

    def on_odds_map_chosen(self, event: OddsMap.Chosen) -> None:
        self.session.change(crossover=event.rates[0], mutation=event.rates[1])

    def on_odds_map_moved(self) -> None:
        self.paint_soon()

    def action_switch_map(self) -> None:
        self.map.shows_effort = not self.map.shows_effort
        self.paint_soon()

    @work(exclusive=True, group="odds")
    async def _estimate(self, settings: Settings, delay: float) -> None:
        stop = Event()
        try:
            await asyncio.sleep(delay)
            self.shown[settings] = self.shown.pop(settings, "") or self._free_letter()
            self.shown = dict(list(self.shown.items())[-len(_INKS) :])
            self._cells = {
                (c, m): settings.replace(crossover=c, mutation=m) for c, m in map_rates(settings)
            }
            self._refining = True
            self._timer.resume()
            self.paint_soon()
            await asyncio.to_thread(self.estimator.refine, settings, [*self._cells.values()], stop)
        except (InputError, MemoryError) as error:
            self.notify(str(error) or "out of memory.", severity="error", timeout=10)
        finally:
            stop.set()
        self._refining = False
        self._timer.pause()
        self.paint_soon()

    def _free_letter(self) -> str:
        return next(letter for letter in self._letters if letter not in self.shown.values())

    def paint(self) -> None:
        self._controls.show()
        if not (afresh := self.session.afresh):
            return
        settings = question(afresh)
        if settings != self._asked and self.is_active:
            self._estimate(settings, _SETTLING if self._asked else 0)
            self._asked = settings
        estimates = [(name, self.estimator.odds(s)) for s, name in reversed(self.shown.items())]
        state = "▶ Running" if self._refining else "■ Finished"
        seeds = f" seeds from {self.estimator.first_seed} · ranges are 95% intervals"
        self._state.show([(state, "first"), (seeds, "muted")])
        self._chart.show(_success_plot(estimates))
        self._table.show(*_table(estimates, self._table.size.width))
        cells = {rates: self.estimator.odds(cell) for rates, cell in self._cells.items()}
        self.map.show(cells, (settings.crossover, settings.mutation))
        title = f"{'Effort' if self.map.shows_effort else 'Solved'}, by crossover ↓ and mutation →"
        if title != self.map.border_title:
            self.map.border_title = title
        self._caption.show(*(_captions(cells[self.map.cursor]) if self.map.cursor else []))


def _success_plot(estimates: Sequence[tuple[str, Odds]]) -> Plot:
    budget = max((odds.settings.budget for _, odds in estimates), default=1)
    budgets, band, curves = np.linspace(0, budget, _POINTS), list[Curve](), list[Curve]()
    for (letter, odds), ink in zip(estimates, _INKS, strict=False):
        if odds.runs:
            share, *limits = odds.curve(budgets)
            curves.insert(0, Curve(share, ink, letter))
            band += [Curve(limit, "muted", dotted=True) for limit in limits if ink == _INKS[0]]
    counts_evaluations = estimates and estimates[0][1].settings.applies("evaluations")
    titles = [f"Runs solved, by {'evaluations' if counts_evaluations else 'individuals'} used"]
    return Plot(titles, [], band + curves, _POINTS, ("0", f"{budget:,}"), top=1, is_share=True)


def _rate(odds: Odds) -> str:
    value, low, high = odds.rate
    return f"{value:.0%} ({100 * low:.0f}–{high:.0%})"


def _effort(odds: Odds) -> str:
    value, low, high = odds.effort
    return f"over {low:,.0f}" if math.isinf(value) else f"{value:,.0f} ({low:,.0f}–{high:,.0f})"


def _table(estimates: Sequence[tuple[str, Odds]], width: int) -> list[Row]:
    figures = [
        (f"{o.runs:,}", _rate(o), _effort(o)) if o.runs else ("0", "", "") for _, o in estimates
    ]
    room = max(12, min(70, width - 25 - max([24, *(len(effort) for *_, effort in figures)])))
    rows: list[Row] = [[(f"  {'Settings':<{room}}{'Runs':>6}  {'Solved':<15}Effort", "muted")]]
    compared = [odds.settings for _, odds in estimates]
    for (letter, odds), ink, (runs, rate, effort) in zip(estimates, _INKS, figures, strict=False):
        label = _label(odds.settings, compared, brief=room < 40)
        line = f"{fitted(label, room)}{runs:>6}  {rate:<15}{effort}"
        rows.append([(f"{letter} ", ink), (line, "strong" if ink == _INKS[0] else "plain")])
    return rows


def _label(settings: Settings, compared: Sequence[Settings], brief: bool) -> str:
    """The rates, and whatever else tells these settings from the others."""
    words = [] if settings.applies("mutation") else [settings.algorithm]
    for name, setting in SETTINGS.items():
        value = getattr(settings, name)
        if name in ("mutation", "crossover") and settings.applies(name):
            words.insert(0, f"{name[0] if brief else name} {percent(value)}")
        elif settings.applies(name) and any(getattr(other, name) != value for other in compared):
            speaks_for_itself = name in ("selection", "series", "trail", "algorithm")
            shown = setting.show(value) or "unset"
            words.append(shown if speaks_for_itself else f"{setting.key} {shown}")
    return printable((" " if brief else ", ").join(dict.fromkeys(words)))


def _captions(odds: Odds) -> list[Row]:
    if not odds.runs:
        return []
    solved: Row = [(f"{odds.runs:,} runs · solved ", "muted"), (_rate(odds), "strong")]
    return [[*solved, (" · effort ", "muted"), (_effort(odds), "strong")], solved]
