"""Textual's command palette, made safe against keys and clicks that are already on their way."""

from typing import Any

from textual import events
from textual.app import ComposeResult
from textual.await_complete import AwaitComplete
from textual.command import CommandList

from antlab.tui.terminal import _Palette


class _Commands(CommandList):
    def on_click(self, event: events.Click) -> None:
        if event.style.meta.get("option", -1) >= self.option_count:  # it has been refilled since
            event.prevent_default().stop()


class Palette(_Palette):
    def compose(self) -> ComposeResult:
        for widget in super().compose():
            yield _Commands() if isinstance(widget, CommandList) else widget

    def dismiss(self, result: Any = None) -> AwaitComplete:
        """Closing a second time would take away the screen beneath."""
        return super().dismiss(result) if self.app.screen is self else AwaitComplete()
