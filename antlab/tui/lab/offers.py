"""What can be done with a run that has ended."""

from textual import events

from antlab.tui.widgets.drawing import Drawing, Row

_OFFERS = (
    ("v", "Replay", "replay"),
    ("s", "Save", "save"),
    ("g", "Go on", "go_on"),
    ("r", "Start again", "restart"),
)


class Offers(Drawing):
    DEFAULT_CSS = "Offers { width: 42; pointer: pointer; }"

    def draw(self, width: int, height: int) -> list[Row]:
        return [
            [
                run
                for key, title, _ in _OFFERS
                for run in ((f" {key}", "key"), (f" {title} ", "plain"))
            ]
        ]

    async def on_click(self, event: events.Click) -> None:
        edge = 0
        for key, title, action in _OFFERS:
            edge += len(f" {key} {title} ")
            if event.x < edge:
                await self.run_action(f"screen.{action}")
                return
