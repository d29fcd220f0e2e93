"""The half of the replay that shows a walk and moves through it."""

import time
from typing import ClassVar

from textual import on
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Horizontal
from textual.content import Content
from textual.geometry import Size, clamp
from textual.screen import Screen
from textual.widget import Widget
from textual.widgets import Footer, Static

from antlab.tui.dialogs import plain
from antlab.tui.replay import wording
from antlab.tui.replay.debugger import Debugger
from antlab.tui.replay.missed import first_miss
from antlab.tui.replay.timeline import Timeline
from antlab.tui.terminal import key
from antlab.tui.widgets.grid import TrailGrid
from antlab.tui.widgets.tree import ProgramTree

SPEEDS = (1, 2, 5, 10, 20, 50, 100, 300, 1_000, 10_000, 100_000, 1_000_000)  # steps a second
_FRAME = 1 / 30
_LEAPS = 20  # from one end of the timeline to the other
_LEAST_TREE_WIDTH, _LEAST_GRID_WIDTH, _OTHER_ROWS = 40, 32, 6


class Player(Screen[None]):
    AUTO_FOCUS = ""
    BINDINGS: ClassVar[list[BindingType]] = [
        key("space", "toggle_play", "Play or pause", "Play/pause"),
        key("left", "step(-1)", "Step back"),
        key("right", "step(1)", "Step forward", "Step"),
        key("less_than_sign", "leap(-1)", "Scrub back"),
        key("greater_than_sign", "leap(1)", "Scrub forward"),
        key("home", f"leap(-{_LEAPS})", "Go to the start"),
        key("end", f"leap({_LEAPS})", "Go to the end"),
        key("plus,equals_sign", "speed(1)", "Faster"),
        key("minus", "speed(-1)", "Slower"),
        key("n", "pellet(True)", "Next pellet", "Pellet"),
        key("N", "pellet(False)", "Previous pellet"),
        key("m", "first_miss", "First pellet missed"),
        key("up", "cursor(-1)", "Choose the node above"),
        key("down", "cursor(1)", "Choose the node below"),
        key("pageup", "page(-1)", "A page of nodes up"),
        key("pagedown", "page(1)", "A page of nodes down"),
        key("b", "toggle_breakpoint", "Breakpoint on or off"),
        key("c", "continue", "Next breakpoint"),
    ]
    DEFAULT_CSS = """
    Player {
        overflow: hidden;
        .line { height: 1; padding: 0 1; text-wrap: nowrap; text-overflow: ellipsis; }
        #summary { background: $panel; }
        #legend { color: $text-muted; }
        Timeline { padding: 0 1; }
        TrailGrid, ProgramTree {
            border: round $primary 60%;
            border-title-color: $foreground;
            border-subtitle-color: $text-muted;
        }
    }
    """

    def __init__(self, debugger: Debugger, playing: bool) -> None:
        super().__init__()
        self.debugger, self.playing, self.speed = debugger, playing, 10
        self.grid, self.outline = TrailGrid(), ProgramTree(outline=True)
        self.outline.can_focus = False
        self.outcome = ""
        self._due = 0.0  # when the step on show was due

    def compose(self) -> ComposeResult:
        yield Static(id="summary", classes="line")
        with Horizontal():
            yield self.grid
            yield self.outline
        yield Static(id="legend", classes="line")
        yield Timeline()
        yield Static(id="action", classes="line")
        yield Footer(show_command_palette=False)

    def on_mount(self) -> None:
        self._timer = self.set_interval(_FRAME, self._advance, pause=True)
        self.outline.cursor = 0
        self.show_walk()
        self.play(self.playing)

    def on_screen_suspend(self) -> None:
        self.play(False)

    def on_resize(self) -> None:
        width, height = self.size
        room = Size(max(width // 2 - 8, width - _LEAST_TREE_WIDTH - 2), height - _OTHER_ROWS - 2)
        used = TrailGrid.best_size(self.debugger.trace.trail, room).width
        self.grid.styles.width = max(used, min(_LEAST_GRID_WIDTH, room.width), 1) + 2
        self._show_place()

    def tell(self, text: str) -> None:
        """Say something under the timeline, until the ant next moves."""
        self.query_one("#action", Static).update(plain(text), layout=False)

    def show_walk(self) -> None:
        """Draw a new trace."""
        trace = self.debugger.trace
        self.grid.show(trace, self.debugger.step)
        self.grid.border_title = plain(trace.trail.name)
        self.outline.show(trace.program, trace.visits)
        self.outline.breakpoints = self.debugger.breakpoints
        self.on_resize()
        self.seek(self.debugger.step)

    @on(TrailGrid.Rescaled)
    def _show_legend(self) -> None:
        self.query_one("#legend", Static).update(self.grid.legend(sensed=True), layout=False)

    def seek(self, step: int) -> None:
        debugger, outline = self.debugger, self.outline
        debugger.seek(step)
        self.grid.cursor, self.grid.step = None, debugger.step
        self.grid.sensing = debugger.senses
        outline.running, outline.route = debugger.running, debugger.route
        outline.counts, outline.food_ahead = debugger.visits, debugger.food_ahead
        self.query_one(Timeline).show(debugger.step, debugger.trace.steps, debugger.meal_steps)
        self.tell(wording.next_action(debugger))
        self._show_place()

    def _show_place(self) -> None:
        debugger = self.debugger
        pace = f"{'playing' if self.playing else 'paused'} at {self.speed:,}/s"
        place = f"step {debugger.step:,} · {pace}"
        gap = " " * max(2, self.size.width - 2 - len(self.outcome) - len(place))
        summary = Content.assemble((self.outcome, "bold"), gap, place)
        self.query_one("#summary", Static).update(summary, layout=False)
        _subtitle(self.grid, f"{debugger.eaten:,} eaten")
        _subtitle(self.outline, wording.node_visits(debugger, self.node))

    @property
    def node(self) -> int:
        """The node under the cursor."""
        return self.outline.cursor or 0

    def play(self, playing: bool) -> None:
        self.playing, self._due = playing and not self.debugger.at_end, time.monotonic()
        self._timer.resume() if self.playing else self._timer.pause()
        self._show_place()

    def _advance(self) -> None:
        steps = int((time.monotonic() - self._due) * self.speed)
        if self.playing and steps:
            self._due += steps / self.speed
            target = self.debugger.step + steps
            stop = self.debugger.next_break(target)
            self.seek(stop or target)
            if stop or self.debugger.at_end:
                self.play(False)

    def jump(self, step: int | None, otherwise: str = "") -> None:
        self.play(False)
        if step is None:
            self.tell(otherwise)
        else:
            self.seek(step)

    def action_toggle_play(self) -> None:
        if self.debugger.at_end:
            self.seek(0)
        self.play(not self.playing)

    def action_step(self, steps: int) -> None:
        self.jump(self.debugger.step + steps)

    def action_leap(self, leaps: int) -> None:
        self.action_step(leaps * -(-self.debugger.trace.steps // _LEAPS))

    def action_speed(self, change: int) -> None:
        self.speed = SPEEDS[clamp(SPEEDS.index(self.speed) + change, 0, len(SPEEDS) - 1)]
        self.play(self.playing)

    def action_pellet(self, forward: bool) -> None:
        if forward:
            self.jump(self.debugger.next_meal(), "It eats nothing after this step.")
        else:
            self.jump(self.debugger.previous_meal(), "It eats nothing before this step.")

    def action_first_miss(self) -> None:
        miss = first_miss(self.debugger.trace)
        self.jump(miss.step if miss else None, "It misses no pellet.")
        if miss:
            self.grid.cursor = miss.pellet
            self.tell(wording.miss(miss))

    def action_cursor(self, rows: int) -> None:
        if self.outline.max_scroll_y:  # the running node would pull the view away
            self.play(False)
        self.outline.move_cursor(rows)
        self._show_place()

    def action_page(self, pages: int) -> None:
        self.action_cursor(pages * self.outline.size.height)

    def action_toggle_breakpoint(self) -> None:
        self.debugger.breakpoints ^= {self.node}
        self.outline.breakpoints = self.debugger.breakpoints

    def action_continue(self) -> None:
        none = "No breakpoint runs after this step."
        if not self.debugger.breakpoints:
            none = "There is no breakpoint. Choose a node with ↑ and ↓, then press b."
        self.jump(self.debugger.next_break(self.debugger.trace.steps), none)

    def on_timeline_scrubbed(self, event: Timeline.Scrubbed) -> None:
        self.jump(event.step)

    def on_program_tree_pressed(self, event: ProgramTree.Pressed) -> None:
        self.outline.cursor = event.node
        self._show_place()
        if event.in_margin:
            self.action_toggle_breakpoint()

    def on_trail_grid_pressed(self, event: TrailGrid.Pressed) -> None:
        if not event.dragged:
            self.jump(self.debugger.arrival(event.cell), f"It never reaches {event.cell}.")


def _subtitle(panel: Widget, text: str) -> None:
    if panel.border_subtitle != text:  # setting it repaints the whole panel
        panel.border_subtitle = text
