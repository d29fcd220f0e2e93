"""The keys along the bottom of a screen."""

from textual import events
from textual.binding import Binding

from antlab.tui.widgets.drawing import Drawing
from antlab.tui.widgets.rows import Row, row_width


class Footer(Drawing):
    """Textual's own mounts a widget for each key whenever the focus moves, which takes 50 ms."""

    DEFAULT_CSS = "Footer { dock: bottom; height: 1; background: $footer-background; }"

    def on_mount(self) -> None:
        self.screen.bindings_updated_signal.subscribe(self, lambda _: self.redraw())

    def _labels(self, width: int) -> dict[str, Row]:
        """By key. Where not all fit, those before Help and Quit give way, the last first."""
        shown: dict[str, tuple[Binding, bool]] = {}
        for _, binding, enabled, _ in self.screen.active_bindings.values():
            if binding.show:
                shown.setdefault(binding.action, (binding, enabled))
        labels: dict[str, Row] = {
            binding.key: [
                (f" {self.app.get_key_display(binding)}", "key" if enabled else "faint"),
                (f" {binding.description} ", "plain" if enabled else "faint"),
            ]
            for binding, enabled in shown.values()
        }
        while len(labels) > 2 and sum(map(row_width, labels.values())) > width + 1:
            del labels[list(labels)[-3]]
        return labels

    def draw(self, width: int, height: int) -> list[Row]:
        return [[run for label in self._labels(width).values() for run in label]]

    def on_click(self, event: events.Click) -> None:
        edge = 0
        for key, label in self._labels(self.size.width).items():
            edge += row_width(label)
            if event.x < edge:
                self.app.simulate_key(key)
                return
