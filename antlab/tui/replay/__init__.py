"""The replay, which is also the ant debugger. Importing it loads the engine."""

from antlab.tui.replay.screen import ReplayApp, ReplayScreen

__all__ = ["ReplayApp", "ReplayScreen"]
